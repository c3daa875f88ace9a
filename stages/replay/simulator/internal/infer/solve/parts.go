package solve

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of solving parts. A larger object is a map, and a longer array a list: neither has fixed parts.
const (
	mostMembers  = 256
	mostElements = 8
)

var partsRule = decide.Rule{
	Name:    "parts",
	Doc:     "the value is an object or a short array whose parts are solved one by one",
	Example: `DELETE /notes/7 answers {"deleted":true,"id":7}`,
}

func proposeParts(p *Problem, try func(model.Expr) bool) {
	whole, constant := p.solveParts()
	if whole == nil {
		return
	}
	if constant {
		whole = model.Const{Value: p.Expected[0]}
	}
	p.nearest = whole
	if !Uses(whole, IsUnexplained) {
		try(alreadyChecked{whole})
	}
}

// solveParts returns the value as made of its parts, or nil if it has no fixed ones. It reports whether each is constant.
func (p *Problem) solveParts() (whole model.Expr, constant bool) {
	switch {
	case p.AllOfKind(jsonview.Object):
		return p.solveMembers()
	case p.AllOfKind(jsonview.Array):
		return p.solveElements()
	}
	return nil, false
}

func (p *Problem) solveMembers() (whole model.Expr, constant bool) {
	var names pick.Ballot[string]
	for _, want := range p.Expected {
		for name := range want.Members() {
			names.Add(name)
		}
	}
	if len(names.Choices) > mostMembers {
		return nil, false
	}
	object := model.Object{}
	for _, name := range names.Choices {
		object = append(object, model.Property{Name: name, Value: p.part(name).Solve().Expr})
	}
	return object, pick.Every(object, func(member model.Property) bool { return IsLiteral(member.Value) })
}

func (p *Problem) solveElements() (whole model.Expr, constant bool) {
	length := p.Expected[0].Len()
	if length > mostElements || pick.Some(p.Expected, func(v jsonview.Value) bool { return v.Len() != length }) {
		return nil, false
	}
	array := model.Array{}
	for i := range length {
		array = append(array, p.part(strconv.Itoa(i)).Solve().Expr)
	}
	return array, pick.Every(array, IsLiteral)
}

// part returns the problem of one member or element of the value.
func (p *Problem) part(token string) *Problem {
	part := &Problem{Scope: p.Scope, At: p.At.Then(token), Cases: p.Cases, Branched: p.Branched, narrowed: p.narrowed, tested: p.tested}
	part.Expected = make([]jsonview.Value, len(p.Expected))
	for i, want := range p.Expected {
		part.Expected[i] = model.Path{token}.In(want)
	}
	return part
}

var eachRule = decide.Rule{
	Name:    "each-element",
	Doc:     "the value is an array that is made from another, element by element",
	Example: `{"tags":["sea"]} is stored as {"tags":[{"name":"sea"}]}`,
}

func proposeEach(p *Problem, try func(model.Expr) bool) {
	if !p.AllOfKind(jsonview.Array) || !isFilledContainer(p.Expected[p.Pivot()]) {
		return
	}
	if p.Branched || p.holdsRows() {
		return
	}
	for _, a := range pick.Filter(p.usable(), p.suggests) {
		elements := p.elementsFrom(a)
		if elements == nil {
			continue
		}
		element := elements.Solve()
		if !UsesSource(element.Expr, model.FromItem) {
			continue // The arrays are only as long as each other.
		}
		p.nearest = model.Each{In: a.Expr, Make: element.Expr}
		if element.Exact && try(p.nearest) {
			return
		}
	}
}

// elementsFrom returns the problem of making each expected element from the one at its index in an operand. It is nil
// unless the operand is an array of the same length in every case.
func (p *Problem) elementsFrom(a *Operand) *Problem {
	elements := &Problem{At: p.At.Then("0")}
	var examples []Example
	for i, at := range p.Cases {
		source := p.Value(a, at)
		if source.Kind() != jsonview.Array || source.Len() != p.Expected[i].Len() {
			return nil
		}
		for j, item := range source.Elements() {
			env := *p.example(i).Env
			env.Item = item
			elements.addCase(len(examples), p.Expected[i].Index(j))
			examples = append(examples, Example{Env: &env, Call: p.example(i).Call})
		}
	}
	elements.Scope = NewScope(examples, func(s *Scope, env *model.Env) {
		s.Add(Operand{Expr: model.Field{Source: model.FromItem}, FromRequest: true})
		s.AddValue(model.FromItem, env.Item)
	})
	elements.Fresh = p.Fresh
	elements.budget = p.budget
	return elements
}
