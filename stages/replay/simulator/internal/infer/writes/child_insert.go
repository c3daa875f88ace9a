package writes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var childInsertRule = decide.Rule{
	Name:    "update-adds-child",
	Doc:     "where updates were each followed by one new child, every update adds one",
	Example: `each PATCH /posts/7 makes GET /posts/7/revisions one longer`,
}

// fewestSideEffects is the evidence for an effect on other rows. One change may have had another cause.
const fewestSideEffects = 2

// bornElsewhere returns the changes that made rows of other tables during a write.
func bornElsewhere(w *facts.Mutation) []model.Change {
	return pick.Filter(w.Call.Changes, func(c model.Change) bool { return c.Created && c.Table != w.Entity.Table.Table })
}

func entityOf(app *facts.App, c *facts.Call, change model.Change) *facts.Entity {
	return app.TableOf[change.Table].ByKey[facts.EntityKey{Capture: c.Capture, Key: change.Key}]
}

// learnChildInsert finds a child row that updates add, and what the updated row then shows of it. It may return nil.
func learnChildInsert(app *facts.App, t *facts.Table, r *facts.Route, updates []*facts.Mutation) *model.ChildInsert {
	var births, causes []*facts.Mutation
	var support []*facts.Call
	for _, w := range updates {
		for _, change := range bornElsewhere(w) {
			child := entityOf(app, w.Call, change)
			if !slices.Contains(child.Under, w.Entity) || births != nil && births[0].Entity.Table != child.Table {
				continue
			}
			births = append(births, &facts.Mutation{Call: w.Call, Entity: child, Effect: facts.Created, After: child.Versions[0]})
			causes = append(causes, w)
			support = pick.AppendNew(support, w.Call)
		}
	}
	if len(support) < fewestSideEffects || len(support) < len(births) {
		return nil // Too few, or some call added several.
	}
	child := births[0].Entity.Table
	if !decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "adds " + child.Type, By: childInsertRule, Hypothesis: "side effect",
		Text: "each update adds one of " + child.Name, Support: support,
	}) {
		return nil
	}
	plan := createPlan(app, child, r, births)
	return &model.ChildInsert{Table: child.Table, Plan: plan, After: mentionsOfChild(app, t, births, causes)}
}

// mentionsOfChild explains by the new child the parts of formulas that nothing else did, such as a link to the latest
// revision.
func mentionsOfChild(app *facts.App, t *facts.Table, births, causes []*facts.Mutation) (sets []model.Set) {
	examples := solve.WriteExamples(app, causes)
	for i, e := range examples {
		e.Env.Child = births[i].After.Row
	}
	scope := solve.NewScope(examples, func(s *solve.Scope, env *model.Env) {
		s.AddRow(model.FromChild, env.Child)
		s.AddRow(model.FromRow, env.Row)
	})
	scope.Table, scope.Fresh = t, true
	scope.Allows = func(a *solve.Operand) bool { return a.Column == "" && a.FromRequest || a.Column == t.Key }
	for _, column := range t.Derived {
		name := column.Name
		if !t.Main.Shows(name) || !solve.Uses(column.Formula, solve.IsUnexplained) {
			continue
		}
		scope.Column = name
		problem := solve.Ask(app, scope, model.Path{name}, func(i int) (jsonview.Value, bool) {
			return causes[i].After.Row.Get(name), causes[i].After.Sure(name)
		})
		if len(problem.Cases) == 0 {
			continue
		}
		if found := problem.Solve(); found.Exact {
			sets = append(sets, model.Set{Column: name, Value: patch(column.Formula, found.Expr)})
		}
	}
	return sets
}

// changesUnexplained reports whether a write changed a column in a way that its formula does not give.
func changesUnexplained(w *facts.Mutation) bool {
	t := w.Entity.Table
	return pick.Some(t.Derived, func(c *model.Column) bool {
		isKnown := solve.Uses(c.Formula, solve.IsUnexplained) && w.After.Sure(c.Name)
		return isKnown && !t.Same(c.Name, w.Before.Row.Get(c.Name), w.After.Row.Get(c.Name))
	})
}
