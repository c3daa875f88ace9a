package writes

import (
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var unexplainedChangeRule = decide.Rule{
	Name:    "unexplained-change",
	Doc:     "a value that updates change in a way that no rule gives stays as it was",
	Example: `updates of the title turn "score":17 into 4, and then into 9`,
}

// updatesTried caps the examples of a table's plain updates.
const updatesTried = 16

// stampSlack is how far from its call a timestamp may be, and still be that call's: it may be cut to whole seconds.
const stampSlack = 2 * time.Second

// fewestForFixedChange is the evidence that every plain update sets a constant. One update may have met another cause.
const fewestForFixedChange = 2

// updatePlan learns what an update changes besides what it sends. An action has its own examples, and a table's plain
// updates share theirs.
func updatePlan(app *facts.App, t *facts.Table, r *facts.Route, own []*facts.Mutation) *model.Plan {
	plain := pick.Sample(pick.Filter(t.Mutations, isPlainUpdate), updatesTried)
	plan, examples := &model.Plan{}, plain
	if r.Write.Action {
		examples = own
		plan.Takes = membersSent(r)
		plan.ChildUpdates = learnChildUpdates(app, t, r, own)
	}
	if mayReplace(t, r, own) {
		learnReplace(app, t, r, plan, own)
	}
	u := updater{app: app, table: t, route: r, updates: examples, scope: writeScope(app, t, examples)}
	for _, column := range t.Columns {
		isDerived := column.Live || column.Formula != nil || t.Aggregated[column.Name]
		if isDerived || column.Name == t.Key || model.IsHidden(column.Name) {
			continue
		}
		if x := u.changeOf(column.Name); x != nil {
			plan.Sets = append(plan.Sets, model.Set{Column: column.Name, Value: x})
		}
	}
	plan.ChildInsert = learnChildInsert(app, t, r, examples)
	// An action may add the child that plain updates do, though its own calls were too few to show it.
	if plan.ChildInsert == nil && r.Write.Action && pick.Some(own, changesUnexplained) {
		plan.ChildInsert = learnChildInsert(app, t, r, plain)
	}
	return plan
}

// membersSent returns the members that some call of a route succeeded with. It is not nil, even with none.
func membersSent(r *facts.Route) []string {
	var members pick.Ballot[string]
	for _, c := range r.Successes {
		for _, m := range pick.Sample(c.Mutations, mutationsPerCall) {
			for name := range m.Sent.Members() {
				members.Add(name)
			}
		}
	}
	return append([]string{}, members.Choices...)
}

// isPlainUpdate reports whether a write set the fields that it sent, and was no action.
func isPlainUpdate(w *facts.Mutation) bool {
	target := w.Call.Route.Write
	if w.Effect != facts.Updated || target == nil {
		return false
	}
	return !target.Action && !target.Delete && target.Members == nil && target.Target != model.RowsContaining
}

// An updater holds the examples of one route's updates.
type updater struct {
	app     *facts.App
	table   *facts.Table
	route   *facts.Route
	updates []*facts.Mutation
	scope   *solve.Scope
}

// changeOf returns what an update that does not send a column sets it to, or nil if it stays as it is.
//
//	"updated_at" becomes the time of the call, and POST /posts/7/publish makes "state" "published"
func (u updater) changeOf(name string) model.Expr {
	t, isAction := u.table, u.route.Write.Action
	problem := solve.Ask(u.app, u.scope, model.Path{name}, func(i int) (jsonview.Value, bool) {
		return u.updates[i].After.Row.Get(name), u.showsEffectOn(u.updates[i], name)
	})
	changed := pick.Some(problem.Cases, func(i int) bool {
		return !t.Same(name, u.updates[i].Before.Row.Get(name), u.updates[i].After.Row.Get(name))
	})
	isStamp := u.isStamp(problem, changed)
	if !changed && !isStamp {
		return nil
	}
	u.scope.Column = name
	u.scope.Allows = func(a *solve.Operand) bool {
		field, _ := a.Expr.(model.Field)
		switch {
		case field.Source != model.FromOld:
			return a.Column == "" || mayReadOwn(problem, a)
		case isStamp:
			return false
		}
		return field.Path[0] == name || isAction && !layout.IsTime(problem.Value(a, problem.Cases[0]))
	}
	found := problem.SolveColumn()
	d := decide.Decision{About: decide.Route(u.route), Question: "change/" + name}
	seenOnce := solve.IsLiteral(found.Expr) && !isAction && len(problem.Cases) < fewestForFixedChange
	if !found.Exact || seenOnce {
		d.By, d.Hypothesis = unexplainedChangeRule, "unexplained"
		d.Text, d.Settle = "no rule gives the change in "+name+", so it stays as it was", "update more, varying one field at a time"
		decide.Accept(u.app, d) // There is nothing better to serve.
		return nil
	}
	d.By, d.Hypothesis, d.Support = found.By, found.Hypothesis, problem.Support()
	d.Text, d.Settle = name+" becomes "+found.String(), "update another, then read it"
	if !decide.Accept(u.app, d) {
		return nil
	}
	return found.Expr
}

// showsEffectOn reports whether an update shows what becomes of a column that is not sent.
func (u updater) showsEffectOn(w *facts.Mutation, name string) bool {
	before, known := w.Before.Row.Lookup(name)
	if !known || !w.After.Sure(name) || setsColumn(u.table, w.Sent, name) {
		return false
	}
	if w.Call.Intent != protocol.Replace || u.route.Write.Action {
		return true
	}
	wasCleared := !model.IsBlank(before) && model.IsBlank(w.After.Row.Get(name))
	return !wasCleared // That is learnReplace's to explain.
}

// isStamp reports whether a column holds the time of the last update. It may seem not to change, if the row was made in
// the same second.
func (u updater) isStamp(problem *solve.Problem, changed bool) bool {
	name := problem.At[0]
	if !words.Update.Inside(name) || len(problem.Cases) == 0 || !pick.Every(problem.Expected, layout.IsTime) {
		return false
	}
	return changed || pick.Every(problem.Cases, func(i int) bool {
		instant, _, _ := model.ParseTime(u.updates[i].After.Row.Get(name))
		return instant.Sub(u.updates[i].Call.Start).Abs() < stampSlack
	})
}
