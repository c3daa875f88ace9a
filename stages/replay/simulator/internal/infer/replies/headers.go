package replies

import (
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// fewestForConstantHeader is the evidence that a header never changes. One Location or one total says nothing of the next.
const fewestForConstantHeader = 3

// A headerKind is the headers of one name. The Links that lead to other pages are a kind of their own.
type headerKind struct {
	name       string
	turnsPages bool
}

func kindOfHeader(h evidence.Header) headerKind {
	return headerKind{h.Name, isLink(h.Name) && pageRelation.MatchString(h.Value)}
}

func isLink(name string) bool { return strings.EqualFold(name, "Link") }

// in returns a call's headers of the kind as one value, which is absent if it has none.
func (k headerKind) in(c *facts.Call) jsonview.Value {
	var values []string
	for _, header := range c.Headers {
		if kindOfHeader(header) == k {
			values = append(values, header.Value)
		}
	}
	if values == nil {
		return jsonview.Value{}
	}
	return model.Str(strings.Join(values, ", "))
}

// solveHeaders returns the headers whose values a rule gives.
func solveHeaders(app *facts.App, s *solve.Scope) (parts []part) {
	var kinds pick.Ballot[headerKind]
	for _, e := range s.Examples {
		for _, header := range e.Call.Headers {
			kinds.Add(kindOfHeader(header))
		}
	}
	for _, kind := range pick.Preferring(kinds.Choices, func(k headerKind) bool { return k.turnsPages }) {
		p := solve.Ask(app, s, model.Path{kind.name}, func(i int) (jsonview.Value, bool) {
			v := kind.in(s.Examples[i].Call)
			return v, v.Exists()
		})
		p.Branched = true // A condition is costly to look for, and the values of headers need none.
		found := p.SolveDespiteOddCalls()
		isConstant := isLink(kind.name) && !kind.turnsPages || len(p.Cases) >= fewestForConstantHeader
		if !found.Exact || solve.IsLiteral(found.Expr) && !isConstant {
			continue
		}
		if len(parts) > 0 && parts[0].name == kind.name && !hasBothLinks(s.Examples, kind.name) {
			parts[0].Expr = model.Or{parts[0].Expr, found.Expr} // The links to pages take the other's place.
			continue
		}
		found.Expr = onlyWhenPaged(s.Examples, kind, found.Expr)
		parts = append(parts, part{Solution: found, name: kind.name, support: p.Support()})
	}
	return parts
}

func hasBothLinks(examples []solve.Example, name string) bool {
	return pick.Some(examples, func(e solve.Example) bool {
		return headerKind{name, true}.in(e.Call).Exists() && headerKind{name, false}.in(e.Call).Exists()
	})
}

// onlyWhenPaged makes a list's header depend on the paging parameters, if that explains the answers which lack it.
//
//	GET /books has no X-Total-Count, and GET /books?limit=3 has one
func onlyWhenPaged(examples []solve.Example, kind headerKind, value model.Expr) model.Expr {
	page := examples[0].Env.Page
	lacking := pick.Filter(examples, func(e solve.Example) bool {
		return !kind.in(e.Call).Exists() && !model.IsNullOrAbsent(value.Eval(e.Env))
	})
	if page == nil || len(lacking) == 0 {
		return value
	}
	var unpaged model.Both
	for _, name := range slices.Sorted(maps.Keys(page.List.Params)) {
		absent := model.Absent(model.Query(name))
		if page.List.Params[name].Role.IsPaging() && pick.Every(lacking, func(e solve.Example) bool { return absent.Holds(e.Env) }) {
			unpaged = append(unpaged, absent)
		}
	}
	if pick.Some(examples, func(e solve.Example) bool { return kind.in(e.Call).Exists() && unpaged.Holds(e.Env) }) {
		return value // It also comes with no such parameter.
	}
	return model.If{Test: unpaged, Then: model.Const{}, Else: value}
}

// whenSent returns what a header's rule gives when it has its own value, without the condition or the stand-in.
func whenSent(x model.Expr) model.Expr {
	switch x := x.(type) {
	case model.If:
		if _, onPaging := x.Test.(model.Both); onPaging {
			return x.Else
		}
	case model.Or:
		return whenSent(x[0])
	}
	return x
}
