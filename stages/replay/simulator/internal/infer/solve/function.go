package solve

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// shortestNamePart is how long a name must be to be inside another on purpose, as "text" is in "text_length".
	shortestNamePart = 3
	// base64Block is the number of characters that base64 pads its text to a multiple of.
	base64Block = 4
)

var functionRule = decide.Rule{
	Name:    "function",
	Doc:     "the value is a known function of one other value",
	Example: `{"text":"High tide"} has the "text_length" 9`,
}

func proposeFunction(p *Problem, try func(model.Expr) bool) {
	pivot := p.Pivot()
	want := p.Expected[pivot]
	variedEnough := len(p.Support()) >= fewestUnrelated
	for _, a := range p.usable() {
		v := p.Value(a, p.Cases[pivot])
		related := a.FromRequest || p.suggests(a) || p.isNamedAfter(a)
		for _, f := range functionsFor(v, want, related, variedEnough) {
			fitsPivot := model.IsNullOrAbsent(v) || jsonview.Equal(f.Call(v), want)
			if fitsPivot && try(model.Apply{Function: f, To: a.Expr}) {
				return
			}
		}
		// An object that is sent may be merged into the one that was stored.
		mayMerge := v.Kind() == jsonview.Object && a.FromRequest && p.Column != ""
		if mayMerge && try(model.Merge{Under: model.Field{Source: model.FromOld, Path: p.At}, Over: a.Expr}) {
			return
		}
		if is[model.Query](a.Expr) && p.suggests(a) && p.tryWithDefault(a, try) {
			return
		}
	}
}

// isNamedAfter reports whether the value's name has an operand's inside it.
func (p *Problem) isNamedAfter(a *Operand) bool {
	return len(a.nameStem()) >= shortestNamePart && p.nameForms().phrases.Has(a.nameStem())
}

// tryWithDefault tries a query's value with a default, which is what a call without it was answered.
//
//	?depth=3 is answered with {"depth": 3}, and no query with {"depth": 1}
func (p *Problem) tryWithDefault(query *Operand, try func(model.Expr) bool) bool {
	lacking := slices.IndexFunc(p.Cases, func(at int) bool { return !p.Value(query, at).Exists() })
	fallback := model.Const{Value: p.Expected[max(lacking, 0)]}
	return try(model.Or{query.Expr, fallback}) || try(model.Or{model.Apply{Function: model.AsNumber, To: query.Expr}, fallback})
}

// functionsFor returns the functions that might turn one value into another. Those that give a number could fit by
// chance, so they need related names or varied results. Those that give a flag need related names.
func functionsFor(from, to jsonview.Value, related, variedEnough bool) []*model.Function {
	turns := func(a, b jsonview.Kind) bool { return from.Kind() == a && to.Kind() == b }
	likely := related || variedEnough
	switch {
	case turns(jsonview.Array, jsonview.Array) && isFilledContainer(from):
		return []*model.Function{model.Sorted}
	case turns(jsonview.String, jsonview.Array) && isFilledContainer(to):
		return []*model.Function{model.Split}
	case turns(jsonview.String, jsonview.String) && !layout.IsTime(to):
		prefix, suffix, inside := strings.Cut(from.Text(), to.Text())
		if !inside || !layout.IsDistinctive(to) {
			return nil
		}
		return []*model.Function{model.Trim, model.Between(prefix, suffix)}
	case layout.IsTime(from) && layout.IsTime(to):
		_, format, _ := model.ParseTime(to)
		return []*model.Function{model.Respelled(format)}
	case turns(jsonview.Number, jsonview.Number) && likely:
		return []*model.Function{model.PlusOne}
	case turns(jsonview.String, jsonview.Number) && likely:
		return []*model.Function{model.Length, model.WordCount}
	case model.IsContainer(from) && to.Kind() == jsonview.Number && likely:
		return []*model.Function{model.Length}
	case to.Kind() == jsonview.Bool && related:
		return []*model.Function{model.Negate, model.IsFilled}
	}
	return nil
}

var encodingRule = decide.Rule{
	Name:    "base64",
	Doc:     "the value is what was sent, in base64",
	Example: `PUT /keys/a {"value":"Tides"} is read back as "VGlkZXM="`,
}

// proposeEncoding needs no related name, since not even one example fits by chance.
func proposeEncoding(p *Problem, try func(model.Expr) bool) {
	want := p.Expected[0]
	if want.Kind() != jsonview.String || !layout.IsDistinctive(want) || len(want.Text())%base64Block != 0 {
		return
	}
	for _, a := range p.usable() {
		if UsesSource(a.Expr, model.FromSent) && try(model.Apply{Function: model.Base64, To: a.Expr}) {
			return
		}
	}
}
