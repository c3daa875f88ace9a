// Package writes is the phase that learns what a write does to the rows.
//
// It needs each entity's versions, the relations and the lists. In order, it gives:
//
//  1. Child aggregates: the values that count, sum or list other rows ([model.Table.Aggregates]).
//  2. Columns: what each member that is sent sets ([model.Table.Inputs]), and the formulas of columns that follow from
//     others.
//  3. Plans: for each route that writes, what a new row gets, what an update changes unasked, and the reply
//     ([model.Handler.Writes]). A write that no read bears out is replayed or withheld.
//  4. Conventions: what holds across routes, such as a counter in every receipt.
//
// [AssumeRoutes] runs later, once errors are learned.
//
// The values of fields are found by package solve. To add a convention, write a value in a file of its own, list it in
// conventions, and give it a case in writes_test.go.
package writes

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A convention amends the writes once every route has its own.
type convention struct {
	decide.Rule
	apply func(app *facts.App, by decide.Rule)
}

// conventions are applied in order.
var conventions = []convention{sharedHabits, serialReceipts, describedRows, signedMembers}

// Learn runs the phase.
func Learn(app *facts.App) {
	for _, t := range app.Tables {
		learnAggregates(app, t)
	}
	for _, t := range app.Tables {
		if app.Ctx.Err() != nil {
			return
		}
		learnColumns(app, t)
	}
	for _, t := range app.Tables {
		learnImplied(app, t)
	}
	for _, r := range app.Routes {
		if app.Ctx.Err() != nil {
			return
		}
		if !r.Handler.Reads {
			learnRoute(app, r)
		}
	}
	for _, c := range conventions {
		c.apply(app, c.Rule)
	}
}

// Rules returns the phase's rules, besides those of package solve.
func Rules() []decide.Rule {
	rules := []decide.Rule{
		aggregateRule, tallyRule, firstOfRule, usualChoiceRule, numberedSlugRule, mostlyStoredRule, groupRule, openWriteRule,
		writeRule, replayedWriteRule, upsertRule, noKeysRule, unexplainedValueRule, unexplainedChangeRule, replaceRule,
		childInsertRule, childUpdateRule, impliedRowRule, assumedRouteRule,
	}
	for _, c := range conventions {
		rules = append(rules, c.Rule)
	}
	return rules
}

// mutationsTried caps the writes that are looked at to tell how a table is written as a rule.
const mutationsTried = 64

func someMutations(t *facts.Table) []*facts.Mutation { return pick.Sample(t.Mutations, mutationsTried) }

func having(effect facts.Effect, mutations []*facts.Mutation) []*facts.Mutation {
	return pick.Filter(mutations, func(w *facts.Mutation) bool { return w.Effect == effect })
}

func callsOf(mutations []*facts.Mutation) (calls []*facts.Call) {
	for _, w := range mutations {
		calls = append(calls, w.Call)
	}
	return calls
}

// isPlainColumn reports whether answers show a column under its own name.
func isPlainColumn(name string) bool { return name == words.Label(name) && !model.IsHidden(name) }

// writeScope returns what a rule about some writes may read: the row before and after, its parent, and the request.
func writeScope(app *facts.App, t *facts.Table, mutations []*facts.Mutation) *solve.Scope {
	s := solve.NewScope(solve.WriteExamples(app, mutations), func(s *solve.Scope, env *model.Env) {
		s.AddRow(model.FromOld, env.Old)
		s.AddRequest(env.Request)
		s.AddRow(model.FromParent, env.Parent)
		s.AddRow(model.FromRow, env.Row)
		s.AddValue(model.FromSent, env.Sent)
		s.AddReferents(env)
	})
	s.Table, s.Fresh = t, true
	return s
}
