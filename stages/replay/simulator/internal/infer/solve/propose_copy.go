package solve

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// copies tries the atoms that have the pivot's value, in the hole's type.
func (h *Problem) copies(keep func(*Operand) bool, try func(model.Expr) bool) {
	if h.holdsRows() {
		return
	}
	pivot := h.Pivot()
	want := h.Expected[pivot]
	cast := map[jsonview.Kind]*model.Function{jsonview.String: model.AsString, jsonview.Number: model.AsNumber, jsonview.Bool: model.AsBool}[want.Kind()]
	var casts []model.Expr
	for _, a := range h.usable() {
		if _, isCount := a.Expr.(model.Count); isCount && !keep(a) {
			continue // a count may read a whole table
		}
		switch v := h.Value(a, h.Cases[pivot]); {
		case jsonview.Equal(v, want):
			if keep(a) && try(a.Expr) {
				return
			}
		case cast != nil && v.IsScalar() && (v.Text() == want.Text() || want.Kind() == jsonview.Bool && v.Kind() == jsonview.String && a.FromRequest) && keep(a):
			casts = append(casts, model.Apply{Function: cast, To: a.Expr})
		}
	}
	_ = pick.Some(casts, try)
}

// proposeNamedCopy suggests a value of the same name.
func proposeNamedCopy(h *Problem, try func(model.Expr) bool) {
	if !h.Expected[h.Pivot()].Exists() {
		return
	}
	name := h.Name()
	h.copies(func(a *Operand) bool { return a.Name == name && h.mayCopy(a) }, try)
	h.copies(func(a *Operand) bool { return a.suits(h.word()) && h.mayCopy(a) }, try)
}

// mayCopy rules out a parent's or a neighbour's value that is the same throughout, since that shows nothing.
func (h *Problem) mayCopy(a *Operand) bool {
	field, isField := a.Expr.(model.Field)
	_, isLookup := a.Expr.(model.Lookup)
	if isLookup || isField && (field.Source == model.FromParent || len(field.Path) > 1 && field.Source == model.FromRow) {
		return h.varies(a) && layout.IsDistinctive(h.Expected[h.Pivot()]) || a.FromRequest && !words.IDs.Has(h.Name())
	}
	return true
}

// proposeTellingCopy suggests a value that is unlikely to be equal by chance.
func proposeTellingCopy(h *Problem, try func(model.Expr) bool) {
	if want := h.Expected[h.Pivot()]; layout.IsDistinctive(want) && !layout.IsClock(want) {
		h.copies(func(a *Operand) bool { return a.FromRequest && a.Column == "" }, try)
		h.copies(func(a *Operand) bool { return a.FromRequest || h.varies(a) }, try)
	}
}

// proposeAnyCopy suggests any value that went up and down with this one, often enough.
func proposeAnyCopy(h *Problem, try func(model.Expr) bool) {
	if len(h.Support()) > 2 || h.Table == nil {
		h.copies(func(*Operand) bool { return true }, try)
	} else {
		h.copies(func(a *Operand) bool { return a.FromRequest }, try)
	}
}

// proposeConstant suggests the one value that every example has. The parts of a lone example are looked at first.
func proposeConstant(h *Problem, try func(model.Expr) bool) {
	want := h.Expected[0]
	if h.IsConstant() && (!want.First().Exists() || !h.holdsRows() && len(h.Cases) > 4) {
		try(model.Const{Value: want})
	}
}

// proposeRows suggests the rows that the call is about, where the answer shows them.
func proposeRows(h *Problem, try func(model.Expr) bool) {
	for i, at := range h.Cases {
		e, want := h.Examples[at], h.Expected[i]
		// After the first, an answer may have an array where that had one row, or rows that are not known.
		isRows := e.Rows != nil && want.Same(e.Payload) || i > 0 && (e.Rows == nil || want.Same(e.Call.Payload))
		if !want.Exists() || !isRows {
			return
		}
	}
	try(solvedParts{h.Examples[h.Cases[0]].Rows})
}

// proposeSamePlace suggests what the main view shows in this place, or what the row had here before.
func proposeSamePlace(h *Problem, try func(model.Expr) bool) {
	if h.Table == nil || len(h.At) == 0 || len(h.At) == 1 && (!h.AllOfKind(jsonview.Number) || layout.IsClock(h.Expected[0])) {
		return
	}
	if base := words.Label(h.At[0]); len(h.At) > 1 && base != h.At[0] && !h.Table.DependsOn(base, h.At[0]) && try(model.Field{Path: append(model.Path{base}, h.At[1:]...)}) {
		return
	}
	if old := (model.Field{Source: model.FromOld, Path: h.At}); h.Fresh && h.Examples[h.Cases[0]].Env.Old != nil && !try(old) && h.AllOfKind(jsonview.Number) {
		try(model.Apply{Function: model.PlusOne, To: old})
	}
}

// holdsRows reports whether the answer's rows are somewhere inside the hole.
func (h *Problem) holdsRows() bool {
	e := h.Examples[h.Cases[0]]
	return e.Rows != nil && len(h.At) <= len(e.Call.At) && slices.Equal(h.At, e.Call.At[:len(h.At)])
}
