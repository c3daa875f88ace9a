package writes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnSpawn finds a child row that updates add, such as a revision, and what the updated row then shows of it.
func learnSpawn(app *facts.App, t *facts.Table, r *facts.Route, updates []*facts.Mutation) *model.Spawn {
	var births, causes []*facts.Mutation
	for _, w := range updates {
		for _, change := range pick.Filter(w.Call.Changes, func(c model.Change) bool { return c.Born && c.Table != t.Table }) {
			child := app.TableOf[change.Table].ByKey[facts.EntityKey{Capture: w.Call.Capture, Key: change.Key}]
			if slices.Contains(child.Under, w.Entity) && (births == nil || births[0].Entity.Table == child.Table) {
				births, causes = append(births, &facts.Mutation{Call: w.Call, Entity: child, Effect: facts.Created, After: child.Versions[0]}), append(causes, w)
			}
		}
	}
	var support []*facts.Call
	for _, w := range causes {
		support = pick.AppendNew(support, w.Call)
	}
	if len(support) < 2 || len(support) < len(births) || !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "side effect", Text: "each update adds one of " + births[0].Entity.Table.Name, Support: support, Settle: ""}) {
		return nil
	}
	child := births[0].Entity.Table
	spawn := &model.Spawn{Table: child.Table, Plan: createPlan(app, child, r, births)}
	examples := solve.WriteExamples(app, causes)
	for i, e := range examples {
		e.Env.Child = births[i].After.Row
	}
	s := solve.NewScope(examples, func(s *solve.Scope, env *model.Env) {
		s.AddRow(model.FromChild, env.Child)
		s.AddRow(model.FromRow, env.Row)
	})
	s.Table, s.Fresh = t, true
	for _, column := range pick.Filter(t.Derived, func(c *model.Column) bool { return t.Main.Shows(c.Name) && solve.Uses(c.Formula, solve.IsUnexplained) }) {
		s.Column, s.Allows = column.Name, func(a *solve.Operand) bool { return a.Column == "" && a.FromRequest || a.Column == t.Key }
		h := solve.Ask(app, s, model.Path{column.Name}, func(i int) (jsonview.Value, bool) {
			return causes[i].After.Row.Get(column.Name), causes[i].After.Sure(column.Name)
		})
		if len(h.Cases) == 0 {
			continue
		}
		if found := h.Solve(); found.Exact {
			spawn.After = append(spawn.After, model.Set{Column: column.Name, Value: patch(column.Formula, found.Expr)})
		}
	}
	return spawn
}

// changesUnexplained reports whether a write changed a column in a way that its formula does not give.
func changesUnexplained(t *facts.Table, w *facts.Mutation) bool {
	return pick.Some(t.Derived, func(c *model.Column) bool {
		return solve.Uses(c.Formula, solve.IsUnexplained) && w.After.Sure(c.Name) && !t.Same(c.Name, w.Before.Row.Get(c.Name), w.After.Row.Get(c.Name))
	})
}

// learnBelow finds a value that an action sets in all of its row's children, as marking a folder read does.
func learnBelow(app *facts.App, t *facts.Table, r *facts.Route, actions []*facts.Mutation) (below []model.Below) {
	for _, relation := range t.Children {
		var set model.Set
		var support []*facts.Call
		fits := pick.Every(actions, func(w *facts.Mutation) bool {
			mine := []model.Term{model.Equals(relation.From, w.After.Row.Texts(relation.To)...)}
			return pick.Every(pick.Filter(w.Call.Changes, func(c model.Change) bool { return c.Table == relation.Child && c.Row != nil && !c.Born }), func(c model.Change) bool {
				column := pick.First(c.Columns, func(name string) bool { return c.Row.Get(name).IsScalar() && !layout.IsClock(c.Row.Get(name)) })
				if column == "" {
					return true
				}
				if set.Value == nil {
					set = model.Set{Column: column, Value: model.Const{Value: c.Row.Get(column)}}
				}
				support = append(support, w.Call)
				return model.Match(c.Row, mine) && jsonview.Equal(c.Row.Get(set.Column), set.Value.Eval(nil))
			})
		})
		if !fits || len(support) < 2 {
			continue
		}
		text := "sets " + set.Column + " to " + set.Value.String() + " in its " + relation.Child.Name
		if decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "side effect", Text: text, Support: support, Settle: "make the call for another, then list those"}) {
			below = append(below, model.Below{Relation: relation, Set: set})
		}
	}
	return below
}

// learnImplied finds an array of names that makes a row of another table for each new one, as tags often do.
func learnImplied(app *facts.App, t *facts.Table) {
	var implied model.Implied
	var births []*facts.Mutation
	var support []*facts.Call
	for _, w := range pick.Sample(t.Mutations, 64) {
		for _, change := range pick.Filter(w.Call.Changes, func(c model.Change) bool { return c.Born && c.Table != t.Table }) {
			e := app.TableOf[change.Table].ByKey[facts.EntityKey{Capture: w.Call.Capture, Key: change.Key}]
			by := pick.First(words.Names, func(name string) bool { return name != "slug" && layout.IsKey(change.Row.Get(name)) })
			member := sendsName(w.Sent, change.Row.Get(by))
			if member == "" || e.LastMutation(w.Call.Time) != nil || births != nil && (implied.Table != change.Table || implied.Member != member) {
				continue
			}
			implied = model.Implied{Member: member, Table: change.Table, By: by}
			sent := model.Object{{Name: by, Value: model.Const{Value: change.Row.Get(by)}}}.Eval(&model.Env{})
			births, support = append(births, &facts.Mutation{Call: w.Call, Entity: e, Effect: facts.Created, Sent: sent, After: e.Versions[0]}), append(support, w.Call)
		}
	}
	if births == nil {
		return
	}
	text := "a new name in " + implied.Member + " makes one of " + implied.Table.Name
	if !decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "side effect", Text: text, Support: support, Settle: "send another new name, then list those"}) {
		return
	}
	other := app.TableOf[implied.Table]
	if len(other.Inputs[implied.By]) == 0 {
		other.Inputs[implied.By] = []model.Set{{Column: implied.By, Value: model.Field{Source: model.FromSent, Path: model.Path{implied.By}}}}
	}
	implied.Plan = createPlan(app, other, support[0].Route, births)
	t.Implied = append(t.Implied, implied)
}

// sendsName returns the array in what was sent that has a name, or "".
func sendsName(sent, name jsonview.Value) string {
	for member, v := range sent.Members() {
		if v.Kind() == jsonview.Array && name.Kind() == jsonview.String && model.Path(nil).Any(v, func(held jsonview.Value) bool { return jsonview.Equal(held, name) }) {
			return member
		}
	}
	return ""
}
