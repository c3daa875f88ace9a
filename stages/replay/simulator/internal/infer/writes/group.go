package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// isGroup reports whether a column is an object that stores the members sent for it beside others, as the attributes
// of a JSON:API resource do.
func isGroup(h *solve.Problem, member string) bool {
	hasMore := false
	return h.Table.Column(h.Column).Embeds == nil && h.AllOfKind(jsonview.Object) && pick.Every(h.Cases, func(i int) bool {
		env := h.Examples[i].Env
		sent, stored := env.Sent.Get(member), env.Row.Get(h.Column)
		hasMore = hasMore || stored.Len() > sent.Len()
		return sent.Kind() == jsonview.Object && layout.SharedNames(sent, stored) == sent.Len()
	}) && hasMore
}

// learnGroup returns the expression that merges what was sent into a group: into its defaults for a new row, and into
// what it held, with any stamps, for an old one.
func learnGroup(app *facts.App, t *facts.Table, member, column string, touches []*facts.Mutation) model.Expr {
	touches = pick.Filter(touches, func(w *facts.Mutation) bool { return w.After.Sure(column) })
	s := writeScope(app, t, touches)
	s.Column, s.Allows = column, func(a *solve.Operand) bool { return a.Column == "" && a.FromRequest }
	var names pick.Ballot[string]
	for _, held := range t.Values(model.Path{column}) {
		for name := range held.Members() {
			names.Add(name)
		}
	}
	defaults, stamps := model.Object{}, model.Object{}
	for _, name := range names.Choices {
		at, changed := model.Path{column, name}, false
		unsent := func(did facts.Effect) *solve.Problem {
			return solve.Ask(app, s, at, func(i int) (jsonview.Value, bool) {
				w := touches[i]
				counts := w.Effect == did && !w.Sent.Get(member).Get(name).Exists()
				changed = changed || counts && did == facts.Updated && !jsonview.Equal(w.Before.Row.At(at), w.After.Row.At(at))
				return w.After.Row.At(at), counts
			})
		}
		var initial model.Expr = model.Const{Value: blankOf(t.Values(at))}
		if h := unsent(facts.Created); len(h.Cases) > 0 {
			initial = h.Solve().Expr
		}
		defaults = append(defaults, model.Property{Name: name, Value: initial})
		if h := unsent(facts.Updated); changed {
			if found := h.Solve(); found.Exact {
				stamps = append(stamps, model.Property{Name: name, Value: found.Expr})
			}
		}
	}
	old := model.Field{Source: model.FromOld, Path: model.Path{column}}
	x := model.Merge{
		Under: model.If{Test: model.Absent(old), Then: defaults, Else: model.Merge{Under: old, Over: stamps}},
		Over:  model.Field{Source: model.FromSent, Path: model.Path{member}},
	}
	var support []*facts.Call
	for _, w := range touches {
		support = append(support, w.Call)
	}
	if !decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "merge", Text: "a write merges what it sends into " + column, Support: support, Settle: "send only some of " + member + ", then read the entity"}) {
		return nil
	}
	return x
}
