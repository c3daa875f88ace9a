package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// fewestUnrelated is how many different results a rule needs if the names of its values are unrelated.
const fewestUnrelated = 3

var samePlaceRule = decide.Rule{
	Name:    "same-place",
	Doc:     "the value is what the row has in the same place of its main view, or had there before the write",
	Example: `each PUT /pages/7 takes "version" from 1 to 2, and then to 3`,
}

func proposeSamePlace(p *Problem, try func(model.Expr) bool) {
	if p.Table == nil || len(p.At) == 0 {
		return
	}
	if p.isColumn() && (!p.AllOfKind(jsonview.Number) || layout.IsTime(p.Expected[0])) {
		return // Of whole columns, only a counter is looked for here.
	}
	// A part of a route's own column, such as "title#2", may repeat that part of "title".
	column := p.At[0]
	mainColumn := words.Label(column)
	if len(p.At) > 1 && mainColumn != column && !p.Table.DependsOn(mainColumn, column) {
		if try(model.Field{Source: model.FromRow, Path: append(model.Path{mainColumn}, p.At[1:]...)}) {
			return
		}
	}
	if !p.Fresh || p.example(0).Env.Old == nil {
		return // It is no update.
	}
	old := model.Field{Source: model.FromOld, Path: p.At}
	if try(old) {
		return
	}
	if p.AllOfKind(jsonview.Number) {
		try(model.Apply{Function: model.PlusOne, To: old})
	}
}

var namedCopyRule = decide.Rule{
	Name:    "named-copy",
	Doc:     "the value is a copy of one with the same name, or a related one",
	Example: `POST /notes {"title":"Tides"} answers {"title":"Tides"}`,
}

func proposeNamedCopy(p *Problem, try func(model.Expr) bool) {
	if !p.Expected[p.Pivot()].Exists() {
		return
	}
	name := p.Name()
	p.tryCopies(func(a *Operand) bool { return a.Name == name && p.mayCopy(a) }, try)
	p.tryCopies(func(a *Operand) bool { return p.suggests(a) && p.mayCopy(a) }, try)
}

// mayCopy asks for more than a name where the operand belongs to another row, since rows of all kinds have an "id" and
// a "state".
func (p *Problem) mayCopy(a *Operand) bool {
	if !readsOtherRow(a) {
		return true
	}
	if p.varies(a) && layout.IsDistinctive(p.Expected[p.Pivot()]) {
		return true
	}
	return a.FromRequest && !words.IDs.Has(p.Name())
}

// readsOtherRow reports whether an operand is of the parent, of a row that is referred to, or of an embedded object.
func readsOtherRow(a *Operand) bool {
	if field, ok := a.Expr.(model.Field); ok {
		return field.Source == model.FromParent || field.Source == model.FromRow && len(field.Path) > 1
	}
	return is[model.Lookup](a.Expr)
}

var distinctiveCopyRule = decide.Rule{
	Name:    "distinctive-copy",
	Doc:     "the value is a copy of one that is too distinctive to be equal by chance",
	Example: `POST /notes {"text":"Tides"} answers {"body":"Tides"}`,
}

func proposeDistinctiveCopy(p *Problem, try func(model.Expr) bool) {
	want := p.Expected[p.Pivot()]
	if !layout.IsDistinctive(want) || layout.IsTime(want) {
		return // Timestamps are long, but two that one call sets are equal without being copies.
	}
	p.tryCopies(func(a *Operand) bool { return a.FromRequest && a.Column == "" }, try)
	p.tryCopies(func(a *Operand) bool { return a.FromRequest || p.varies(a) }, try)
}

var anyCopyRule = decide.Rule{
	Name:    "any-copy",
	Doc:     "the value is a copy of one that was equal to it in every example",
	Example: `"rank" is 1, 5 and 2 where "level" is 1, 5 and 2`,
}

func proposeAnyCopy(p *Problem, try func(model.Expr) bool) {
	anyWillDo := p.Table == nil || len(p.Support()) >= fewestUnrelated
	p.tryCopies(func(a *Operand) bool { return anyWillDo || a.FromRequest }, try)
}

// tryCopies tries the operands to keep that have the pivot's value: first as they are, then cast to its kind.
func (p *Problem) tryCopies(keep func(*Operand) bool, try func(model.Expr) bool) {
	if p.holdsRows() {
		return
	}
	pivot := p.Pivot()
	want := p.Expected[pivot]
	cast := castTo[want.Kind()]
	var casts []model.Expr
	for _, a := range p.usable() {
		if is[model.Count](a.Expr) && !keep(a) {
			continue // Its value is not worth computing: a count may read a whole table.
		}
		v := p.Value(a, p.Cases[pivot])
		switch {
		case jsonview.Equal(v, want):
			if keep(a) && try(a.Expr) {
				return
			}
		case cast != nil && mayCast(a, v, want) && keep(a):
			casts = append(casts, model.Apply{Function: cast, To: a.Expr})
		}
	}
	for _, x := range casts {
		if try(x) {
			return
		}
	}
}

var castTo = map[jsonview.Kind]*model.Function{
	jsonview.String: model.AsString,
	jsonview.Number: model.AsNumber,
	jsonview.Bool:   model.AsBool,
}

// mayCast reports whether an operand's value may be another spelling of the wanted one, as "7" is of 7, or a form's
// "on" of true.
func mayCast(a *Operand, v, want jsonview.Value) bool {
	if !v.IsScalar() {
		return false
	}
	if want.Kind() == jsonview.Bool && is[model.Arg](a.Expr) && v.Text() != want.Text() {
		return false // The key 1 does not spell true.
	}
	return v.Text() == want.Text() || want.Kind() == jsonview.Bool && v.Kind() == jsonview.String && a.FromRequest
}
