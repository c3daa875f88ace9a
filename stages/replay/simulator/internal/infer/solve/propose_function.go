package solve

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeFunction suggests a named function of one value.
func proposeFunction(h *Problem, try func(model.Expr) bool) {
	pivot := h.Pivot()
	want, values, name := h.Expected[pivot], len(h.Support()), h.word()
	for _, a := range h.usable() {
		v := h.Value(a, h.Cases[pivot])
		related := a.FromRequest || a.suits(name) || len(a.stem) > 2 && strings.Contains(name.folded, a.stem)
		if pick.Some(functionsFor(v, want, related, values), func(f *model.Function) bool {
			return (v.Kind() <= jsonview.Null || jsonview.Equal(f.Call(v), want)) && try(model.Apply{Function: f, To: a.Expr})
		}) {
			return
		}
		if v.Kind() == jsonview.Object && a.FromRequest && h.Column != "" && try(model.Merge{Under: model.Field{Source: model.FromOld, Path: h.At}, Over: a.Expr}) {
			return
		}
		if _, isQuery := a.Expr.(model.Query); isQuery && a.suits(name) {
			fallback := h.Expected[max(slices.IndexFunc(h.Cases, func(i int) bool { return !h.Value(a, i).Exists() }), 0)]
			if try(model.Or{a.Expr, model.Const{Value: fallback}}) || try(model.Or{model.Apply{Function: model.AsNumber, To: a.Expr}, model.Const{Value: fallback}}) {
				return
			}
		}
	}
}

// functionsFor returns the functions that might turn one value into another. Those that could fit by chance need
// related names, or several different values.
func functionsFor(from, to jsonview.Value, related bool, values int) []*model.Function {
	likely := related || values > 2
	switch kind := from.Kind(); {
	case kind == jsonview.Array && to.Kind() == kind && from.First().Exists():
		return []*model.Function{model.Sorted}
	case kind == jsonview.String && to.Kind() == jsonview.Array && to.First().Exists():
		return []*model.Function{model.Split}
	case kind == jsonview.String && to.Kind() == kind && !layout.IsClock(to):
		if prefix, suffix, inside := strings.Cut(from.Text(), to.Text()); inside && layout.IsDistinctive(to) {
			return []*model.Function{model.Trim, model.Between(prefix, suffix)}
		}
	case layout.IsClock(from) && layout.IsClock(to):
		_, format, _ := model.ParseClock(to)
		return []*model.Function{model.Respelled(format)}
	case kind == jsonview.Number && to.Kind() == kind && likely:
		return []*model.Function{model.PlusOne}
	case kind >= jsonview.String && to.Kind() == jsonview.Number && likely:
		return []*model.Function{model.Length, model.WordCount}
	case to.Kind() == jsonview.Bool && related:
		return []*model.Function{model.Negate, model.IsFilled}
	}
	return nil
}

// proposeEncoding suggests that what was sent is stored in base64, which even one example cannot show by chance.
func proposeEncoding(h *Problem, try func(model.Expr) bool) {
	if want := h.Expected[0]; want.Kind() == jsonview.String && layout.IsDistinctive(want) && len(want.Text())%4 == 0 {
		for _, a := range pick.Filter(h.usable(), func(a *Operand) bool { return UsesSource(a.Expr, model.FromSent) }) {
			if try(model.Apply{Function: model.Base64, To: a.Expr}) {
				return
			}
		}
	}
}
