package replies

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// listExamples caps the calls that a list's envelope is learned from.
const listExamples = 40

var listRule = readRule{
	Rule: decide.Rule{
		Name:    "read-list",
		Doc:     "a read that shows an array of a table's rows shows those that its path and query select",
		Example: `GET /books?limit=1 answers {"total":2,"items":[{"id":7}]}`,
	},
	learn: learnList,
}

func learnList(l *learner, r *facts.Route, by decide.Rule) bool {
	if r.Table == nil || !r.Lists || len(r.ListCalls) == 0 {
		return false
	}
	examples := examplesOfList(r)
	support := make([]*facts.Call, len(examples))
	for i, e := range examples {
		support[i] = e.Call
	}
	if !decide.Structure(l.app, decide.Decision{
		About: decide.Route(r), Question: "shows", By: by, Text: "shows a page of " + r.Table.Name, Support: support,
	}) {
		return false
	}
	r.Handler.Table = r.Table.Table
	r.Handler.Target = model.Listed
	learnVariants(l.app, r, examples, func(group []solve.Example) *solve.Scope {
		s := solve.NewScope(group, func(s *solve.Scope, env *model.Env) { s.AddRow(model.FromParent, env.Parent) })
		hasEnvelope := len(group[0].Call.At) > 0
		if hasEnvelope || pick.Some(group, func(e solve.Example) bool { return len(e.Call.Headers) > 0 }) {
			addPage(s, r, l.pageMembers)
			addIncluded(l.app, s, r.Table)
		}
		return s
	})
	l.notePageMembers(r.Handler.Replies[""])
	return true
}

// examplesOfList prefers the calls whose rows the list's rules explain, since only their pages are computed rightly.
func examplesOfList(r *facts.Route) (examples []solve.Example) {
	calls := pick.Filter(r.ListCalls, func(c *facts.ListCall) bool { return c.PinnedKeys == nil })
	if len(calls) == 0 {
		calls = r.ListCalls
	}
	for _, c := range pick.Sample(calls, listExamples) {
		env := &model.Env{State: c.State, Request: c.Sent, Page: c.State.Page(r.Handler.List, c.Sent, c.Found)}
		env.Rows = env.Page.Rows
		_, env.Parent = c.State.Subject(r.Handler, c.Sent, c.Found)
		examples = append(examples, withRows(solve.Example{Env: env, Call: c.Call}, true))
	}
	return examples
}

// wasPaged reports whether a route is a list that was read past its first page.
func wasPaged(r *facts.Route) bool {
	return pick.Some(r.ListCalls, func(c *facts.ListCall) bool { return c.State.Page(r.Handler.List, c.Sent, c.Found).Offset > 0 })
}

// notePageMembers keeps those members and headers of a reply that would mean the same for any table.
func (l *learner) notePageMembers(reply *model.Reply) {
	model.Walk(model.Array{model.Object(reply.Headers), reply.Body}, func(x model.Expr) {
		object, _ := x.(model.Object)
		for _, member := range object {
			known := pick.Some(l.pageMembers, func(p model.Property) bool { return p.Name == member.Name })
			member.Value = whenSent(member.Value)
			if tellsOfPage(member.Value) && !known {
				l.pageMembers = append(l.pageMembers, member)
			}
		}
	})
}

func tellsOfPage(x model.Expr) bool {
	switch x.(type) {
	case model.PageFigure, model.PageURL, model.PageLinks:
		return true
	}
	return false
}
