package infer

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// isGroup reports whether a column is an object that stores the members sent for it beside others, as the attributes
// of a JSON:API resource do.
func (h *hole) isGroup(member string) bool {
	hasMore := false
	return h.table.Column(h.column).Embeds == nil && h.allOfKind(jsonview.Object) && every(h.cases, func(i int) bool {
		env := h.examples[i].env
		sent, stored := env.Sent.Get(member), env.Row.Get(h.column)
		hasMore = hasMore || stored.Len() > sent.Len()
		return sent.Kind() == jsonview.Object && sharedNames(sent, stored) == sent.Len()
	}) && hasMore
}

// learnGroup returns the expression that merges what was sent into a group: into its defaults for a new row, and into
// what it held, with any stamps, for an old one.
func (l *learner) learnGroup(t *table, member, column string, touches []*touch) model.Expr {
	touches = filter(touches, func(w *touch) bool { return w.after.sure(column) })
	s := l.writeScope(t, touches)
	s.column, s.allows = column, func(a *atom) bool { return a.column == "" && a.telling }
	var names ballot[string]
	for _, held := range t.values(path{column}) {
		for name := range held.Members() {
			names.add(name)
		}
	}
	defaults, stamps := model.Object{}, model.Object{}
	for _, name := range names.choices {
		at, changed := path{column, name}, false
		unsent := func(did effect) *hole {
			return l.ask(s, at, func(i int) (value, bool) {
				w := touches[i]
				counts := w.effect == did && !w.sent.Get(member).Get(name).Exists()
				changed = changed || counts && did == updated && !jsonview.Equal(w.before.row.At(at), w.after.row.At(at))
				return w.after.row.At(at), counts
			})
		}
		var initial model.Expr = model.Const{Value: blankOf(t.values(at))}
		if h := unsent(created); len(h.cases) > 0 {
			initial = h.solve().Expr
		}
		defaults = append(defaults, model.Property{Name: name, Value: initial})
		if h := unsent(updated); changed {
			if found := h.solve(); found.exact {
				stamps = append(stamps, model.Property{Name: name, Value: found.Expr})
			}
		}
	}
	old := model.Field{Source: model.FromOld, Path: path{column}}
	x := model.Merge{
		Under: model.If{Test: model.Absent(old), Then: defaults, Else: model.Merge{Under: old, Over: stamps}},
		Over:  model.Field{Source: model.FromSent, Path: path{member}},
	}
	var support []*call
	for _, w := range touches {
		support = append(support, w.call)
	}
	if !l.admit(claim{t.Name, "merge", "a write merges what it sends into " + column, support, "send only some of " + member + ", then read the entity"}) {
		return nil
	}
	return x
}
