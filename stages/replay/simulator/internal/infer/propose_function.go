package infer

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeFunction suggests a named function of one value.
func proposeFunction(h *hole, try func(model.Expr) bool) {
	pivot := h.pivot()
	want, values, name := h.wants[pivot], len(h.support()), h.word()
	for _, a := range h.usable() {
		v := h.value(a, h.cases[pivot])
		related := a.telling || a.suits(name) || len(a.stem) > 2 && strings.Contains(name.folded, a.stem)
		if some(functionsFor(v, want, related, values), func(f *model.Function) bool {
			return (v.Kind() <= jsonview.Null || jsonview.Equal(f.Call(v), want)) && try(model.Apply{Function: f, To: a.Expr})
		}) {
			return
		}
		if v.Kind() == jsonview.Object && a.telling && h.column != "" && try(model.Merge{Under: model.Field{Source: model.FromOld, Path: h.at}, Over: a.Expr}) {
			return
		}
		if _, isQuery := a.Expr.(model.Query); isQuery && a.suits(name) {
			fallback := h.wants[max(slices.IndexFunc(h.cases, func(i int) bool { return !h.value(a, i).Exists() }), 0)]
			if try(model.Or{a.Expr, model.Const{Value: fallback}}) || try(model.Or{model.Apply{Function: model.AsNumber, To: a.Expr}, model.Const{Value: fallback}}) {
				return
			}
		}
	}
}

// functionsFor returns the functions that might turn one value into another. Those that could fit by chance need
// related names, or several different values.
func functionsFor(from, to value, related bool, values int) []*model.Function {
	likely := related || values > 2
	switch kind := from.Kind(); {
	case kind == jsonview.Array && to.Kind() == kind && from.First().Exists():
		return []*model.Function{model.Sorted}
	case kind == jsonview.String && to.Kind() == jsonview.Array && to.First().Exists():
		return []*model.Function{model.Split}
	case kind == jsonview.String && to.Kind() == kind && !isClock(to):
		if prefix, suffix, inside := strings.Cut(from.Text(), to.Text()); inside && isDistinctive(to) {
			return []*model.Function{model.Trim, model.Between(prefix, suffix)}
		}
	case isClock(from) && isClock(to):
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
func proposeEncoding(h *hole, try func(model.Expr) bool) {
	if want := h.wants[0]; want.Kind() == jsonview.String && isDistinctive(want) && len(want.Text())%4 == 0 {
		for _, a := range filter(h.usable(), func(a *atom) bool { return usesSource(a.Expr, model.FromSent) }) {
			if try(model.Apply{Function: model.Base64, To: a.Expr}) {
				return
			}
		}
	}
}
