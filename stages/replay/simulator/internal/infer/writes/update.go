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

// updatePlan learns what an update changes besides what it sends. A table's plain updates share their examples.
func updatePlan(app *facts.App, t *facts.Table, r *facts.Route, own []*facts.Mutation) *model.Plan {
	plain := pick.Sample(pick.Filter(t.Mutations, func(w *facts.Mutation) bool {
		other := w.Call.Route.Write
		return w.Effect == facts.Updated && other != nil && !other.Action && !other.Delete && other.Members == nil && other.Target != model.Holders
	}), 16)
	plan, touches := &model.Plan{}, plain
	if r.Write.Action {
		touches, plan.Below = own, learnBelow(app, t, r, own)
	}
	puts := r.Intent == protocol.Replace && !r.Write.Action && r.Write.Target != model.NamedRows
	postsWhole := r.Intent == protocol.Submit && r.Write.Target == model.BodyRows && t.Open && len(own) > 0
	if puts || postsWhole {
		learnReplace(app, t, r, plan, own)
	}
	s := writeScope(app, t, touches)
	for _, column := range pick.Filter(t.Columns, func(c *model.Column) bool {
		return c.Name != t.Key && !t.Tallied[c.Name] && !c.Live && !model.IsHidden(c.Name) && c.Formula == nil
	}) {
		if x := updateRule(app, s, r, column.Name, touches); x != nil {
			plan.Sets = append(plan.Sets, model.Set{Column: column.Name, Value: x})
		}
	}
	if plan.Spawn = learnSpawn(app, t, r, touches); plan.Spawn == nil && r.Write.Action && pick.Some(own, func(w *facts.Mutation) bool { return changesUnexplained(t, w) }) {
		plan.Spawn = learnSpawn(app, t, r, plain)
	}
	return plan
}

func updateRule(app *facts.App, s *solve.Scope, r *facts.Route, name string, touches []*facts.Mutation) model.Expr {
	t, changed := s.Table, false
	h := solve.Ask(app, s, model.Path{name}, func(i int) (jsonview.Value, bool) {
		w := touches[i]
		_, known := w.Before.Row.Lookup(name)
		cleared := w.Call.Intent == protocol.Replace && !r.Write.Action && model.IsBlank(w.After.Row.Get(name)) && !model.IsBlank(w.Before.Row.Get(name))
		counts := known && w.After.Sure(name) && !sets(t, w.Sent, name) && !cleared
		changed = changed || counts && !t.Same(name, w.Before.Row.Get(name), w.After.Row.Get(name))
		return w.After.Row.Get(name), counts
	})
	stamped := words.Update.Inside(name) && len(h.Cases) > 0 && pick.Every(h.Expected, layout.IsClock) && pick.Every(h.Cases, func(i int) bool {
		instant, _, _ := model.ParseClock(touches[i].After.Row.Get(name))
		return changed || instant.Sub(touches[i].Call.Start).Abs() < 2*time.Second
	})
	if !changed && !stamped {
		return nil
	}
	s.Column, s.Allows = name, func(a *solve.Operand) bool {
		field, _ := a.Expr.(model.Field)
		if field.Source == model.FromOld {
			return !stamped && (field.Path[0] == name || r.Write.Action && !layout.IsClock(s.Value(a, h.Cases[0])))
		}
		return a.Column == "" || !t.DependsOn(a.Column, name) && isKept(t, a.Column) && !layout.IsClock(s.Value(a, h.Cases[0]))
	}
	found := h.SolveColumn()
	if !found.Exact || solve.IsLiteral(found.Expr) && !r.Write.Action && len(h.Cases) < 2 {
		decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "unexplained", Text: "no rule gives the change in " + name + ", so it stays as it was", Support: nil, Settle: "update more, varying one field at a time"})
		return nil
	}
	if !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: found.Hypothesis, Text: name + " becomes " + found.String(), Support: h.Support(), Settle: "update another, then read it"}) {
		return nil
	}
	return found.Expr
}

// learnReplace decides whether an update clears what it does not send.
func learnReplace(app *facts.App, t *facts.Table, r *facts.Route, plan *model.Plan, touches []*facts.Mutation) {
	var writable []*model.Column
	for _, column := range pick.Filter(t.Columns, func(c *model.Column) bool {
		return c.Name != t.Key && c.Formula == nil && !c.Live && !comesFromPath(t, c.Name)
	}) {
		isRevision := pick.Some(t.Values(model.Path{column.Name}), func(v jsonview.Value) bool { return solve.RevisionPattern.MatchString(v.Text()) })
		for _, sets := range t.Inputs {
			if !isRevision && pick.Some(sets, func(set model.Set) bool { return set.Column == column.Name }) {
				writable = pick.AppendNew(writable, column)
			}
		}
	}
	var support []*facts.Call
	for _, w := range touches {
		for _, column := range writable {
			if before := w.Before.Row.Get(column.Name); !model.IsBlank(before) && !sets(t, w.Sent, column.Name) && w.After.Sure(column.Name) && !layout.IsClock(before) {
				if t.Same(column.Name, before, w.After.Row.Get(column.Name)) {
					return
				}
				support = append(support, w.Call)
			}
		}
	}
	if len(support) == 0 && !t.Open || !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "write", Text: "what is not sent is cleared", Support: support, Settle: "send only some fields, then read the entity"}) {
		return
	}
	plan.Replace = true
	for _, column := range writable {
		if cleared := (model.Const{}); t.Open {
			plan.Cleared = append(plan.Cleared, model.Set{Column: column.Name, Value: cleared})
		} else if cleared.Value = blankOf(t.Values(model.Path{column.Name})); !t.Linked[column.Name] {
			plan.Cleared = append(plan.Cleared, model.Set{Column: column.Name, Value: cleared})
		}
	}
}

// comesFromPath reports whether a column places or names a row, and no write sent it.
func comesFromPath(t *facts.Table, column string) bool {
	return (t.Linked[column] || pick.Some(t.IDs, func(id model.Path) bool { return id[0] == column })) &&
		!pick.Some(pick.Sample(t.Mutations, 32), func(w *facts.Mutation) bool { return w.Sent.Get(column).Exists() })
}
