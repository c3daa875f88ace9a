package infer

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeParts suggests an object or array whose parts are solved one by one.
func proposeParts(h *hole, try func(model.Expr) bool) {
	var whole model.Expr
	constant := true
	part := func(token string) model.Expr {
		x := h.inner(token).solve().Expr
		constant = constant && isLiteral(x)
		return x
	}
	switch length := h.wants[0].Len(); {
	case h.allOfKind(jsonview.Object):
		var names ballot[string]
		for _, want := range h.wants {
			for name := range want.Members() {
				names.add(name)
			}
		}
		if len(names.choices) > 256 {
			return
		}
		object := model.Object{}
		for _, name := range names.choices {
			object = append(object, model.Property{Name: name, Value: part(name)})
		}
		whole = object
	case h.allOfKind(jsonview.Array) && length <= 8 && every(h.wants, func(v value) bool { return v.Len() == length }):
		array := model.Array{}
		for i := range length {
			array = append(array, part(strconv.Itoa(i)))
		}
		whole = array
	default:
		return
	}
	if constant {
		whole = model.Const{Value: h.wants[0]}
	}
	if h.nearest = whole; !uses(whole, isUnexplained) {
		try(solvedParts{whole})
	}
}

// solvedParts is an expression whose parts are known to fit, so that it needs no second check.
type solvedParts struct{ model.Expr }

// proposeEach suggests an array that is made from another, element by element.
func proposeEach(h *hole, try func(model.Expr) bool) {
	if !h.allOfKind(jsonview.Array) || !h.wants[h.pivot()].First().Exists() || h.branched || h.holdsRows() {
		return
	}
	for _, a := range filter(h.usable(), func(a *atom) bool { return a.suits(h.word()) }) {
		var examples []example
		var wants []value
		for i, at := range h.cases {
			source := h.value(a, at)
			if source.Kind() != jsonview.Array || source.Len() != h.wants[i].Len() {
				examples = nil
				break
			}
			for j, item := range source.Elements() {
				env := *h.examples[at].env
				env.Item = item
				examples, wants = append(examples, example{env: &env, call: h.examples[at].call}), append(wants, h.wants[i].Index(j))
			}
		}
		if len(examples) == 0 {
			continue
		}
		inner := &hole{wants: wants, at: h.at.Then("0"), scope: newScope(examples, func(s *scope, env *model.Env) {
			s.add(atom{Expr: model.Field{Source: model.FromItem}, telling: true})
			s.addValue(model.FromItem, env.Item)
		})}
		for i := range wants {
			inner.cases = append(inner.cases, i)
		}
		inner.fresh, inner.budget = h.fresh, h.budget
		if element := inner.solve(); usesSource(element.Expr, model.FromItem) {
			if h.nearest = (model.Each{In: a.Expr, Make: element.Expr}); element.exact && try(h.nearest) {
				return
			}
		}
	}
}
