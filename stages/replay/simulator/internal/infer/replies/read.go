package replies

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A readRule recognises one kind of read.
type readRule struct {
	decide.Rule
	// learn fills in the handler of a route of this kind, under the rule's name, and reports whether it did.
	learn func(l *learner, r *facts.Route, by decide.Rule) bool
}

// readRules is tried in order, and the first that explains a route is taken.
var readRules = []readRule{listRule, countRule, documentRule, rowByKeyRule, fixedRowRule, namedRowRule, valuesRule}

// A learner learns one read after another.
type learner struct {
	app *facts.App
	// pageMembers holds what the members and headers of earlier envelopes were found to say of their page.
	pageMembers model.Object
}

// learnRead explains a read, or says why it is only replayed.
func (l *learner) learnRead(r *facts.Route) {
	if r.Intent != protocol.Read && r.Intent != protocol.Submit {
		r.Handler.ReplayReason = "method-replay"
		return
	}
	for _, rule := range readRules {
		if rule.learn(l, r, rule.Rule) {
			return
		}
	}
	if !showsOneRow(r) {
		r.Handler.ReplayReason = "no-identity"
	}
}

// learnVariants learns a reply for each variant of the query that a route was called with. gather gives the scope for
// a variant's examples.
func learnVariants(app *facts.App, r *facts.Route, examples []solve.Example, gather func([]solve.Example) *solve.Scope) {
	h := r.Handler
	h.Replies = map[string]*model.Reply{}
	h.ReplayReason = ""
	var variants pick.Ballot[string]
	for _, e := range examples {
		variants.Add(variantOf(e.Call))
	}
	for _, variant := range variants.Choices {
		group := examplesFor(r, variant, examples)
		first := group[0].Call
		reply := solveReply(app, gather(group)).settle("reply")
		reply.View = viewOf(r, first)
		reply.Entities = first.At.Pointer()
		h.Replies[variant] = reply
	}
	if h.Replies[""] == nil {
		h.Replies[""] = h.Replies[variants.Choices[0]]
	}
}

// examplesFor returns the examples that a variant's reply is learned from, its own first. The variants of a list often
// differ only in their rows, so all that have their rows in the same place are evidence for the envelope.
func examplesFor(r *facts.Route, variant string, examples []solve.Example) []solve.Example {
	isOwn := func(e solve.Example) bool { return variantOf(e.Call) == variant }
	if len(r.Handler.VariantParams) == 0 || !r.Lists {
		return pick.Filter(examples, isOwn)
	}
	examples = pick.Preferring(examples, isOwn)
	place := examples[0].Call.At.Pointer()
	return pick.Filter(examples, func(e solve.Example) bool { return e.Call.At.Pointer() == place })
}

// variantOf returns the part of a call's query that chooses among its route's replies.
func variantOf(c *facts.Call) string {
	return model.Variant(c.Route.Handler.VariantParams, c.Sent.Pairs)
}

// viewOf returns the view that a call's rows are shown in.
func viewOf(r *facts.Route, c *facts.Call) *model.View {
	variant := model.Variant(r.Handler.VariantParams, c.Sent.Pairs)
	for _, s := range r.Sources {
		if s.Variant == variant && s.View != nil {
			return s.View
		}
	}
	return r.Table.Main
}
