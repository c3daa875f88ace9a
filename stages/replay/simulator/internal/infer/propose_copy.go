package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// copies tries the atoms that have the pivot's value, in the hole's type.
func (h *hole) copies(keep func(*atom) bool, try func(model.Expr) bool) {
	if h.holdsRows() {
		return
	}
	pivot := h.pivot()
	want := h.wants[pivot]
	cast := map[jsonview.Kind]*model.Function{jsonview.String: model.AsString, jsonview.Number: model.AsNumber, jsonview.Bool: model.AsBool}[want.Kind()]
	var casts []model.Expr
	for _, a := range h.usable() {
		if _, isCount := a.Expr.(model.Count); isCount && !keep(a) {
			continue // a count may read a whole table
		}
		switch v := h.value(a, h.cases[pivot]); {
		case jsonview.Equal(v, want):
			if keep(a) && try(a.Expr) {
				return
			}
		case cast != nil && v.IsScalar() && (v.Text() == want.Text() || want.Kind() == jsonview.Bool && v.Kind() == jsonview.String && a.telling) && keep(a):
			casts = append(casts, model.Apply{Function: cast, To: a.Expr})
		}
	}
	_ = some(casts, try)
}

// proposeNamedCopy suggests a value of the same name.
func proposeNamedCopy(h *hole, try func(model.Expr) bool) {
	if !h.wants[h.pivot()].Exists() {
		return
	}
	name := h.name()
	h.copies(func(a *atom) bool { return a.name == name && h.mayCopy(a) }, try)
	h.copies(func(a *atom) bool { return a.suits(h.word()) && h.mayCopy(a) }, try)
}

// mayCopy rules out a parent's or a neighbour's value that is the same throughout, since that shows nothing.
func (h *hole) mayCopy(a *atom) bool {
	field, isField := a.Expr.(model.Field)
	_, isLookup := a.Expr.(model.Lookup)
	if isLookup || isField && (field.Source == model.FromParent || len(field.Path) > 1 && field.Source == model.FromRow) {
		return h.varies(a) && isDistinctive(h.wants[h.pivot()]) || a.telling && !idWords.has(h.name())
	}
	return true
}

// proposeTellingCopy suggests a value that is unlikely to be equal by chance.
func proposeTellingCopy(h *hole, try func(model.Expr) bool) {
	if want := h.wants[h.pivot()]; isDistinctive(want) && !isClock(want) {
		h.copies(func(a *atom) bool { return a.telling && a.column == "" }, try)
		h.copies(func(a *atom) bool { return a.telling || h.varies(a) }, try)
	}
}

// proposeAnyCopy suggests any value that went up and down with this one, often enough.
func proposeAnyCopy(h *hole, try func(model.Expr) bool) {
	if len(h.support()) > 2 || h.table == nil {
		h.copies(func(*atom) bool { return true }, try)
	} else {
		h.copies(func(a *atom) bool { return a.telling }, try)
	}
}

// proposeConstant suggests the one value that every example has. The parts of a lone example are looked at first.
func proposeConstant(h *hole, try func(model.Expr) bool) {
	want := h.wants[0]
	if h.isConstant() && (!want.First().Exists() || !h.holdsRows() && len(h.cases) > 4) {
		try(model.Const{Value: want})
	}
}

// proposeRows suggests the rows that the call is about, where the answer shows them.
func proposeRows(h *hole, try func(model.Expr) bool) {
	for i, at := range h.cases {
		e, want := h.examples[at], h.wants[i]
		// After the first, an answer may have an array where that had one row, or rows that are not known.
		isRows := e.rows != nil && want.Same(e.payload) || i > 0 && (e.rows == nil || want.Same(e.call.payload))
		if !want.Exists() || !isRows {
			return
		}
	}
	try(solvedParts{h.examples[h.cases[0]].rows})
}

// proposeSamePlace suggests what the main view shows in this place, or what the row had here before.
func proposeSamePlace(h *hole, try func(model.Expr) bool) {
	if h.table == nil || len(h.at) == 0 || len(h.at) == 1 && (!h.allOfKind(jsonview.Number) || isClock(h.wants[0])) {
		return
	}
	if base := label(h.at[0]); len(h.at) > 1 && base != h.at[0] && !h.table.dependsOn(base, h.at[0]) && try(model.Field{Path: append(path{base}, h.at[1:]...)}) {
		return
	}
	if old := (model.Field{Source: model.FromOld, Path: h.at}); h.fresh && h.examples[h.cases[0]].env.Old != nil && !try(old) && h.allOfKind(jsonview.Number) {
		try(model.Apply{Function: model.PlusOne, To: old})
	}
}

// holdsRows reports whether the answer's rows are somewhere inside the hole.
func (h *hole) holdsRows() bool {
	e := h.examples[h.cases[0]]
	return e.rows != nil && len(h.at) <= len(e.call.at) && slices.Equal(h.at, e.call.at[:len(h.at)])
}
