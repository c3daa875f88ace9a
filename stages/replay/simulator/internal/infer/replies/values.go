package replies

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of looking for the table that some values come from.
const (
	tablesTriedForValues = 32
	// hugeTable is the number of entities from which a table is not read whole.
	hugeTable = 10000
)

var valuesRule = readRule{
	Rule: decide.Rule{
		Name:    "read-values",
		Doc:     "a read that answers an array of plain values lists a table's keys, or all that its rows have in an array",
		Example: `posts have "tags":["sea"] and "tags":["sea","sky"], and GET /tags answers ["sea","sky"]`,
	},
	learn: learnValues,
}

func learnValues(l *learner, r *facts.Route, by decide.Rule) bool {
	if r.Intent != protocol.Read || showsOneRow(r) {
		return false
	}
	calls := pick.Sample(pick.Filter(r.Successes, isBareReadOfArray), aggregateExamples)
	if !pick.Some(calls, func(c *facts.Call) bool { return c.Response.JSON.First().IsScalar() }) {
		return false
	}
	d := solveReply(l.app, valuesScope(l.app, calls))
	values, ok := d.body.Expr.(model.Values)
	if !ok {
		return false
	}
	if !decide.Accept(l.app, decide.Decision{
		About: decide.Route(r), Question: "shows", By: by, Hypothesis: "values",
		Text: "answers " + values.String(), Support: calls, Settle: "read it again after a write",
	}) {
		return false
	}
	r.Handler.Replies = map[string]*model.Reply{"": d.settle("reply")}
	r.Handler.ReplayReason = ""
	return true
}

// isBareReadOfArray reports whether a call had no key and no query, and was answered with an array.
func isBareReadOfArray(c *facts.Call) bool {
	return len(c.Args) == 0 && len(c.Sent.Pairs) == 0 && c.Response.JSON.Kind() == jsonview.Array
}

// valuesScope offers the values of the tables that were written. For any other, replaying does as well.
func valuesScope(app *facts.App, calls []*facts.Call) *solve.Scope {
	s := &solve.Scope{}
	for _, c := range calls {
		s.Examples = append(s.Examples, solve.Example{Env: &model.Env{State: app.StateBefore(c), Request: c.Sent}, Call: c})
	}
	listed := model.Elements(calls[0].Response.JSON)
	written := pick.Filter(app.Tables, func(t *facts.Table) bool {
		return !t.Document && len(t.Log) > 0 && len(t.Entities) < hugeTable
	})
	for _, t := range pick.Sample(written, tablesTriedForValues) {
		addDistinct(s, t)
		// A list of keys may also have some whose rows were never seen. Those stay in it.
		unseen := pick.Filter(listed, func(v jsonview.Value) bool { return len(t.Having(t.Key, v.Text())) == 0 })
		if len(unseen) < len(listed) {
			s.Add(solve.Operand{Expr: model.Values{Table: t.Table, Path: model.Path{t.Key}, Fixed: unseen}, FromRequest: true})
		}
	}
	return s
}

// addDistinct adds, for each column of arrays in a table, all the different values in them.
func addDistinct(s *solve.Scope, t *facts.Table) {
	if len(t.Entities) >= hugeTable {
		return
	}
	for _, at := range t.Paths {
		if len(at) == 1 && t.KindOf(at[0]) == jsonview.Array {
			s.Add(solve.Operand{Expr: model.Values{Table: t.Table, Path: at, Distinct: true}, Name: at[0], FromRequest: true})
		}
	}
}
