package solve

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeParts suggests an object or array whose parts are solved one by one.
func proposeParts(h *Problem, try func(model.Expr) bool) {
	var whole model.Expr
	constant := true
	part := func(token string) model.Expr {
		x := h.inner(token).Solve().Expr
		constant = constant && IsLiteral(x)
		return x
	}
	switch length := h.Expected[0].Len(); {
	case h.AllOfKind(jsonview.Object):
		var names pick.Ballot[string]
		for _, want := range h.Expected {
			for name := range want.Members() {
				names.Add(name)
			}
		}
		if len(names.Choices) > 256 {
			return
		}
		object := model.Object{}
		for _, name := range names.Choices {
			object = append(object, model.Property{Name: name, Value: part(name)})
		}
		whole = object
	case h.AllOfKind(jsonview.Array) && length <= 8 && pick.Every(h.Expected, func(v jsonview.Value) bool { return v.Len() == length }):
		array := model.Array{}
		for i := range length {
			array = append(array, part(strconv.Itoa(i)))
		}
		whole = array
	default:
		return
	}
	if constant {
		whole = model.Const{Value: h.Expected[0]}
	}
	if h.nearest = whole; !Uses(whole, IsUnexplained) {
		try(solvedParts{whole})
	}
}

// solvedParts is an expression whose parts are known to fit, so that it needs no second check.
type solvedParts struct{ model.Expr }

// proposeEach suggests an array that is made from another, element by element.
func proposeEach(h *Problem, try func(model.Expr) bool) {
	if !h.AllOfKind(jsonview.Array) || !h.Expected[h.Pivot()].First().Exists() || h.Branched || h.holdsRows() {
		return
	}
	for _, a := range pick.Filter(h.usable(), func(a *Operand) bool { return a.suits(h.word()) }) {
		var examples []Example
		var wants []jsonview.Value
		for i, at := range h.Cases {
			source := h.Value(a, at)
			if source.Kind() != jsonview.Array || source.Len() != h.Expected[i].Len() {
				examples = nil
				break
			}
			for j, item := range source.Elements() {
				env := *h.Examples[at].Env
				env.Item = item
				examples, wants = append(examples, Example{Env: &env, Call: h.Examples[at].Call}), append(wants, h.Expected[i].Index(j))
			}
		}
		if len(examples) == 0 {
			continue
		}
		inner := &Problem{Expected: wants, At: h.At.Then("0"), Scope: NewScope(examples, func(s *Scope, env *model.Env) {
			s.Add(Operand{Expr: model.Field{Source: model.FromItem}, FromRequest: true})
			s.AddValue(model.FromItem, env.Item)
		})}
		for i := range wants {
			inner.Cases = append(inner.Cases, i)
		}
		inner.Fresh, inner.budget = h.Fresh, h.budget
		if element := inner.Solve(); UsesSource(element.Expr, model.FromItem) {
			if h.nearest = (model.Each{In: a.Expr, Make: element.Expr}); element.Exact && try(h.nearest) {
				return
			}
		}
	}
}
