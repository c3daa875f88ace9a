package replies

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func learnReads(app *facts.App) {
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			noteIssued(app, words.Label(column.Name), column.Formula)
		}
	}
	reads := pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Handler.Reads })
	// The lists that were paged say most about the envelope.
	reads = pick.Preferring(reads, func(r *facts.Route) bool {
		return pick.Some(r.ListCalls, func(ln *facts.ListCall) bool { return ln.State.Page(r.Handler.List, ln.Sent, ln.Found).Offset > 0 })
	})
	var pageMembers model.Object
	for _, r := range reads {
		switch h := r.Handler; {
		case app.Ctx.Err() != nil:
		case r.Intent != protocol.Read && r.Intent != protocol.Submit:
			h.Why = "method-replay"
		case r.Table != nil && r.Lists && len(r.ListCalls) > 0:
			learnListReplies(app, r, pageMembers)
			for _, fact := range pageFacts(h.Replies[""]) {
				if !pick.Some(pageMembers, func(p model.Property) bool { return p.Name == fact.Name }) {
					pageMembers = append(pageMembers, fact)
				}
			}
		case learnCount(app, r):
		case r.Table != nil && !r.Lists && r.Intent == protocol.Read:
			learnRowReplies(app, r)
		case !learnValues(app, r):
			h.Why = "no-identity"
		}
	}
	shareEnvelopes(pick.Filter(reads, func(r *facts.Route) bool { return r.Handler.Target == model.Listed && len(r.ListCalls) > 0 }))
}

func byVariant(r *facts.Route, examples []solve.Example, learn func([]solve.Example) *model.Reply) {
	h := r.Handler
	h.Replies, h.Why = map[string]*model.Reply{}, ""
	groups := map[string][]solve.Example{}
	var variants pick.Ballot[string]
	for _, e := range examples {
		variant := model.Variant(h.Shapers, e.Call.Sent.Pairs)
		variants.Add(variant)
		groups[variant] = append(groups[variant], e)
	}
	for _, variant := range variants.Choices {
		group := groups[variant]
		if len(h.Shapers) > 0 && r.Lists {
			group = pick.Preferring(examples, func(e solve.Example) bool { return model.Variant(h.Shapers, e.Call.Sent.Pairs) == variant })
			group = pick.Filter(group, func(e solve.Example) bool { return e.Call.At.Pointer() == group[0].Call.At.Pointer() })
		}
		reply := learn(group)
		reply.View, reply.Entities = viewOf(r, group[0].Call), group[0].Call.At.Pointer()
		h.Replies[variant] = reply
	}
	if h.Replies[""] == nil {
		h.Replies[""] = h.Replies[variants.Choices[0]]
	}
}

func learnRowReplies(app *facts.App, r *facts.Route) {
	h, t := r.Handler, r.Table
	calls := pick.Sample(pick.Filter(r.Successes, func(c *facts.Call) bool { return len(c.Shown) == 1 }), 12)
	switch {
	case len(calls) == 0:
		return
	case t.Document:
		h.Target = model.DocumentRow
	case r.LastParam() != nil && r.LastParam().Table == t:
		h.Target = model.PathRow
	case len(r.Params) == 0 && pick.Every(calls, func(c *facts.Call) bool { return c.Shown[0].Entity == calls[0].Shown[0].Entity || c.Capture > 0 }):
		h.Target, h.Fixed = model.FixedRow, calls[0].Shown[0].Entity.Key
	case len(r.Params) > 0 && pick.Every(calls, func(c *facts.Call) bool { return c.Shown[0].Entity == c.Named[len(c.Named)-1] }):
		h.Target = model.PathRow
	default:
		return
	}
	h.Table = t.Table
	var examples []solve.Example
	for _, c := range calls {
		env := &model.Env{State: app.StateBefore(c), Request: c.Sent}
		env.Row = env.State.Row(t.Table, c.Shown[0].Entity.Key)
		examples = append(examples, withRows(solve.Example{Env: env, Call: c}, false))
	}
	byVariant(r, examples, func(group []solve.Example) *model.Reply {
		return LearnReply(app, solve.NewScope(group, func(s *solve.Scope, env *model.Env) {
			if len(group[0].Call.At) > 0 {
				s.AddRow(model.FromRow, env.Row)
				s.AddRequest(env.Request)
			}
		}))
	})
	for _, name := range pick.Filter(r.Tool.Query, func(name string) bool { return words.RoleOf(name) >= model.KeepRole }) {
		if h.List == nil {
			h.List = &model.List{Table: t.Table, Params: map[string]*model.Param{}}
		}
		if h.List.Params[name] == nil || pick.Some(pick.Sample(r.Successes, 64), func(c *facts.Call) bool { _, sent := c.Sent.Param(name); return sent }) {
			h.List.Params[name] = r.Shaper(name)
		}
	}
	learnReadEffect(app, r)
}

// learnReadEffect finds a flag that reading a row sets.
func learnReadEffect(app *facts.App, r *facts.Route) {
	var support []*facts.Call
	var set model.Set
	for _, c := range pick.Filter(r.Successes, func(c *facts.Call) bool {
		return len(c.Changes) == 1 && len(c.Changes[0].Columns) == 1 && !c.Changes[0].Born
	}) {
		column := c.Changes[0].Columns[0]
		if v := c.Changes[0].Row.Get(column); v.Kind() == jsonview.Bool && c.Shown != nil && c.Shown[0].Source.Column[column] == "" {
			if set.Value != nil && (set.Column != column || !jsonview.Equal(set.Value.Eval(nil), v)) {
				return
			}
			set, support = model.Set{Column: column, Value: model.Const{Value: v}}, append(support, c)
		}
	}
	if len(support) > 1 && decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "side effect", Text: "reading sets " + set.Column + " to " + set.Value.String(), Support: support, Settle: ""}) {
		r.Handler.Writes = map[string]*model.Write{"": {Update: &model.Plan{Sets: []model.Set{set}}}}
	}
}

func learnListReplies(app *facts.App, r *facts.Route, known model.Object) {
	h := r.Handler
	h.Table, h.Target = r.Table.Table, model.Listed
	lines := pick.Filter(r.ListCalls, func(ln *facts.ListCall) bool { return ln.Members == nil })
	if len(lines) == 0 {
		lines = r.ListCalls
	}
	var examples []solve.Example
	for _, ln := range pick.Sample(lines, 40) {
		env := &model.Env{State: ln.State, Request: ln.Sent, Page: ln.State.Page(h.List, ln.Sent, ln.Found)}
		_, env.Parent = ln.State.Subject(h, ln.Sent, ln.Found)
		examples = append(examples, withRows(solve.Example{Env: env, Call: ln.Call}, true))
	}
	byVariant(r, examples, func(group []solve.Example) *model.Reply {
		s := solve.NewScope(group, func(s *solve.Scope, env *model.Env) { s.AddRow(model.FromParent, env.Parent) })
		if len(group[0].Call.At) > 0 || pick.Some(group, func(e solve.Example) bool { return len(e.Call.Headers) > 0 }) {
			addPage(s, r, known)
		}
		return LearnReply(app, s)
	})
}

// learnCount recognises a route that counts what its list would show, such as /users/count.
func learnCount(app *facts.App, r *facts.Route) bool {
	above, counts := strings.CutSuffix(r.Path, "/count")
	lister := app.Sibling(above, protocol.Read)
	if !counts || r.Intent != protocol.Read || len(r.Successes) == 0 || lister == nil || len(lister.ListCalls) == 0 {
		return false
	}
	list, s := lister.Handler.List, &solve.Scope{}
	for _, c := range pick.Sample(r.Successes, 24) {
		state := app.StateBefore(c)
		found, _ := state.Resolve(r.Handler, c.Sent)
		s.Examples = append(s.Examples, solve.Example{Env: &model.Env{State: state, Request: c.Sent, Page: state.Page(list, c.Sent, found)}, Call: c})
	}
	s.Add(solve.Operand{Expr: model.Matches, Hints: words.Counts, FromRequest: true})
	reply := LearnReply(app, s)
	if !solve.Uses(reply.Body, func(x model.Expr) bool { _, ok := x.(model.Figure); return ok }) ||
		!decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "count", Text: "counts what " + lister.String() + " would list", Support: r.Successes, Settle: "read it again after a write"}) {
		return false
	}
	h := r.Handler
	h.Table, h.Target, h.List, h.Replies, h.Why = list.Table, model.Listed, list, map[string]*model.Reply{"": reply}, ""
	r.Tool.Query = append(r.Tool.Query, lister.Tool.Query...)
	return true
}

// learnValues recognises an answer that lists what a table's rows hold, such as every tag.
func learnValues(app *facts.App, r *facts.Route) bool {
	calls := pick.Sample(pick.Filter(r.Successes, func(c *facts.Call) bool {
		return c.Response.JSON.Kind() == jsonview.Array && len(c.Sent.Pairs)+len(c.Args) == 0
	}), 24)
	if len(calls) == 0 || r.Intent != protocol.Read || !pick.Some(calls, func(c *facts.Call) bool { return c.Response.JSON.First().IsScalar() }) {
		return false
	}
	s := &solve.Scope{}
	for _, c := range calls {
		s.Examples = append(s.Examples, solve.Example{Env: &model.Env{State: app.StateBefore(c), Request: c.Sent}, Call: c})
	}
	listed := model.Elements(calls[0].Response.JSON)
	for _, t := range pick.Sample(pick.Filter(app.Tables, func(t *facts.Table) bool { return !t.Document && len(t.Log) > 0 && len(t.Entities) < 10000 }), 32) {
		addDistinct(s, t)
		fixed := pick.Filter(listed, func(v jsonview.Value) bool { return len(t.Having(t.Key, v.Text())) == 0 })
		if len(fixed) < len(listed) {
			s.Add(solve.Operand{Expr: model.Values{Table: t.Table, Path: model.Path{t.Key}, Fixed: fixed}, FromRequest: true})
		}
	}
	reply := LearnReply(app, s)
	if _, ok := reply.Body.(model.Values); !ok || !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "values", Text: "answers " + reply.Body.String(), Support: calls, Settle: "read it again after a write"}) {
		return false
	}
	r.Handler.Replies, r.Handler.Why = map[string]*model.Reply{"": reply}, ""
	return true
}
