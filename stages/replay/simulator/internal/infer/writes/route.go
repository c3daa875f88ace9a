package writes

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var writeRule = decide.Rule{
	Name:    "write",
	Doc:     "a route writes the rows that its target names, as far as later reads bear that out",
	Example: `POST /notes {"title":"Rain"}, and then GET /notes/3 has "title":"Rain"`,
}

var replayedWriteRule = decide.Rule{
	Name:    "replayed-write",
	Doc:     "a write that changes nothing which is read afterwards is answered only for the requests that were recorded",
	Example: `POST /ping {"to":"ann"} answers {"ok":true}, and no later read differs`,
}

var upsertRule = decide.Rule{
	Name:    "upsert",
	Doc:     "a call that creates the row which its path names updates one that is there",
	Example: `PUT /pages/home made a page, so a second PUT /pages/home changes it`,
}

var noKeysRule = decide.Rule{
	Name:    "no-keys-means-all",
	Doc:     "a call that takes a list of keys is about every row if it is given none",
	Example: `DELETE /mails {"ids":[1]} was recorded, so DELETE /mails {} empties the table`,
}

// Caps on the examples of a write: the calls of each variant, and the rows of each call.
const (
	callsTried       = 16
	mutationsPerCall = 3
)

// learnRoute decides how a route that is no read is answered.
func learnRoute(app *facts.App, r *facts.Route) {
	if r.Write == nil {
		replayOrWithhold(app, r)
		return
	}
	learnWrite(app, r)
	if !decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "write", By: writeRule, Hypothesis: "write",
		Text: r.Handler.Describe(), Support: confirmedCalls(r), Settle: "make the call, then read what it wrote",
	}) {
		r.Handler.Withheld = "dropped: the rules file drops the write"
	}
}

// replayOrWithhold decides on a write whose effect the capture does not show.
func replayOrWithhold(app *facts.App, r *facts.Route) {
	h := r.Handler
	h.ReplayReason = "no-state-target"
	if len(r.Successes) == 0 {
		if pick.Some(r.Calls, func(c *facts.Call) bool { return c.Outcome.Failed() }) {
			h.ReplayReason = "no-call" // Its errors can still be replayed.
		} else {
			h.Withheld = "no-call: the capture has no answer to learn from"
		}
		return
	}
	// With no read after it, nothing could have shown a change.
	isRead := func(c *facts.Call) bool { return c.Route.Handler.Reads }
	wasChecked := r.IsRPC() || r.Binding != nil || pick.Some(app.Calls[r.Successes[0].Time:], isRead)
	if !wasChecked || !decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "write", By: replayedWriteRule, Hypothesis: "write",
		Text:   "changes nothing that is read, so a recorded request gets its recorded answer",
		Settle: "read what it changes, before and after",
	}) {
		h.Withheld = "no-state-target: nothing that the capture reads shows what it changes"
	}
}

// confirmedCalls returns the writes whose effect was shown.
func confirmedCalls(r *facts.Route) []*facts.Call {
	wasShown := func(w *facts.Mutation) bool {
		return w.Effect == facts.Deleted || w.After.ShownAt != nil || len(w.After.Seen) > 0
	}
	return pick.Filter(pick.Sample(r.Successes, callsTried), func(c *facts.Call) bool { return pick.Some(c.Mutations, wasShown) })
}

// learnWrite gives a handler one write for each variant of its query, such as ?force=true.
func learnWrite(app *facts.App, r *facts.Route) {
	h, target := r.Handler, r.Write
	h.Table, h.Target = target.Table.Table, target.Target
	h.Writes = map[string]*model.Write{}
	h.ReplayReason = ""
	usesList := target.Target == model.Listed || target.Members != nil && r.Lists
	if list := app.Sibling(r.Collection, protocol.Read); list != nil && usesList {
		h.List = list.Handler.List
		r.Tool.Query = append(r.Tool.Query, list.Tool.Query...)
	}
	if m := target.Members; m != nil {
		m.Order = target.Table.OrderOf(target.Table.AddColumn(m.Column))
	}
	var variants pick.Ballot[string]
	calls := map[string][]*facts.Call{}
	for _, c := range r.Successes {
		variant := model.Variant(h.VariantParams, c.Sent.Pairs)
		variants.Add(variant)
		calls[variant] = append(calls[variant], c)
	}
	for _, variant := range variants.Choices {
		h.Writes[variant] = learnVariant(app, r, pick.Sample(calls[variant], callsTried))
	}
	if h.Writes[""] == nil {
		h.Writes[""] = h.Writes[variants.Choices[0]]
	}
	if target.Target == model.NamedRows {
		h.Bodies.Object = true
	}
}

func learnVariant(app *facts.App, r *facts.Route, calls []*facts.Call) *model.Write {
	w, t := r.Write.Write, r.Write.Table
	var mutations []*facts.Mutation
	for _, c := range calls {
		for _, m := range pick.Sample(c.Mutations, mutationsPerCall) {
			if m.Entity.Table == t {
				mutations = append(mutations, m)
			}
		}
	}
	creates, updates := having(facts.Created, mutations), having(facts.Updated, mutations)
	writesHeldValue := r.Write.Target == model.RowsContaining
	rowsOutlivedIt := len(updates) > 0 && len(having(facts.Deleted, mutations)) == 0
	if w.Delete && rowsOutlivedIt && !writesHeldValue {
		// It moves them to a bin, and is an action like any other.
		w.Delete = false
		r.Write.Action = true
	}
	if len(creates) > 0 {
		w.Create = createPlan(app, t, r, creates)
		keepChosenKey(r, w.Create)
	}
	mayUpdate := len(creates) == 0 || len(updates) > 0 || assumeUpsert(app, r)
	changesFields := w.Members == nil && !writesHeldValue && !w.Delete
	if mayUpdate && changesFields {
		w.Update = updatePlan(app, t, r, updates)
	}
	w.All = r.Write.Target == model.NamedRows && decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "no keys", By: noKeysRule, Hypothesis: "write",
		Text: "a call that names no rows is about all of them", Settle: "make it with no keys, then list",
	})

	created := func(c *facts.Call) bool { return len(having(facts.Created, c.Mutations)) > 0 }
	w.Created = replies.WriteReply(app, r, pick.Filter(calls, created), w.Create)
	w.Reply = replies.WriteReply(app, r, pick.Filter(calls, func(c *facts.Call) bool { return !created(c) }), w.Update)
	if w.Reply == nil {
		w.Reply = w.Created
	}
	return &w
}

// assumeUpsert reports whether a route that was only seen to create may also update.
func assumeUpsert(app *facts.App, r *facts.Route) bool {
	return r.Write.Target == model.PathRow && decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "upsert", By: upsertRule, Hypothesis: "write",
		Text: "a call for an entity that exists updates it", Settle: "make the call twice, with other values",
	})
}
