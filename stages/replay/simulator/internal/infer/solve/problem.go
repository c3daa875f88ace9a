package solve

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Problem is one open question, such as the value of a column, with the answer that each example gave.
type Problem struct {
	*Scope
	// At is the place of the value, from the row or from the answer's root.
	At model.Path
	// Cases indexes the scope's examples, and Expected holds the value that each case must give.
	Cases    []int
	Expected []jsonview.Value
	// Branched says that the cases are one side of a condition, so no further condition is looked for.
	Branched bool

	// tested is the operand that the condition is about, or nil.
	tested *Operand
	// narrowed says that the cases are already only some of a problem's, so that no capture's are set aside.
	narrowed bool
	// keyOnly limits the pieces of a text to the row's key.
	keyOnly bool
	// forms holds the result of nameForms.
	forms *nameForms
	// operands holds the result of usable.
	operands []*Operand
	// nearest is the best expression so far, which leaves some parts unexplained.
	nearest model.Expr
}

// Ask returns the problem whose cases are the examples for which expected gives a value. It renews the scope's budget.
func Ask(app *facts.App, s *Scope, at model.Path, expected func(example int) (jsonview.Value, bool)) *Problem {
	p := &Problem{Scope: s, At: at}
	s.budget = app.MaxRules
	for i := range s.Examples {
		if v, ok := expected(i); ok {
			p.addCase(i, v)
		}
	}
	return p
}

func (p *Problem) addCase(example int, expected jsonview.Value) {
	p.Cases = append(p.Cases, example)
	p.Expected = append(p.Expected, expected)
}

// Name returns the name of the member that the value is, or is an element of.
func (p *Problem) Name() string { return nameAt(p.At) }

// nameAt returns the last token of a path that is no index: "tags" for data.tags.0.
func nameAt(at model.Path) string {
	for _, token := range slices.Backward(at) {
		if token != "" && classOf(token[0]) != digit {
			return words.Label(token)
		}
	}
	return ""
}

// nameForms is a name in the forms that names are compared in.
type nameForms struct {
	stem    string
	phrases words.Phrases
}

func (p *Problem) nameForms() nameForms {
	if p.forms == nil {
		p.forms = &nameForms{stem: words.Stem(p.Name()), phrases: words.PhrasesOf(p.Name())}
	}
	return *p.forms
}

// IsConstant reports whether every case expects the same value.
func (p *Problem) IsConstant() bool {
	return pick.Every(p.Expected, func(v jsonview.Value) bool { return jsonview.Equal(v, p.Expected[0]) })
}

// AllOfKind reports whether every case expects a value of one kind.
func (p *Problem) AllOfKind(kind jsonview.Kind) bool {
	return pick.Every(p.Expected, func(v jsonview.Value) bool { return v.Kind() == kind })
}

// Pivot returns the position of the case with the longest value. It says most, so candidates are sought in it.
func (p *Problem) Pivot() (best int) {
	for i, want := range p.Expected {
		if len(want.Raw()) > len(p.Expected[best].Raw()) {
			best = i
		}
	}
	return best
}

// Support returns a call for each different value that the cases expect; for a constant, one for each case.
func (p *Problem) Support() (calls []*facts.Call) {
	constant := p.IsConstant()
	seen := map[string]bool{}
	for i, want := range p.Expected {
		if constant || !seen[want.Raw()] {
			seen[want.Raw()] = true
			calls = append(calls, p.example(i).Call)
		}
	}
	return calls
}

// example returns the example of the case at a position.
func (p *Problem) example(i int) *Example { return &p.Examples[p.Cases[i]] }

// isColumn reports whether the value is a whole column of a table.
func (p *Problem) isColumn() bool { return p.Table != nil && len(p.At) == 1 }

// isIDColumn reports whether the column is the table's key, or is named as ids are. It needs a table.
func (p *Problem) isIDColumn() bool { return p.Column == p.Table.Key || words.IDs.Has(p.Column) }

// holdsRows reports whether the answer's rows are somewhere inside the value.
func (p *Problem) holdsRows() bool {
	e := p.example(0)
	return e.Rows != nil && len(p.At) <= len(e.Call.At) && slices.Equal(p.At, e.Call.At[:len(p.At)])
}

// varies reports whether an operand has different values in the cases.
func (p *Problem) varies(a *Operand) bool {
	return pick.Some(p.Cases, func(at int) bool { return p.Value(a, at).Raw() != p.Value(a, p.Cases[0]).Raw() })
}

// shortestExtended is how long a name must be to count as a word of another that ends with it. "duration" is a word
// of "total_duration", but "age" is not one of "page".
const shortestExtended = 7

// suggests reports whether an operand's name, or one of its hints, suggests it for the value.
func (p *Problem) suggests(a *Operand) bool {
	name := p.nameForms()
	if len(name.phrases) == 0 {
		return false
	}
	stem := a.nameStem()
	if stem == name.stem || len(stem) >= shortestExtended && strings.HasSuffix(name.stem, stem) {
		return true
	}
	return name.phrases.HasAny(a.Hints)
}
