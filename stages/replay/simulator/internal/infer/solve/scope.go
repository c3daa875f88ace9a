package solve

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of gathering operands.
const (
	mostOperands = 600
	// examplesGathered is how many examples are looked at for operands. Most have the same members.
	examplesGathered = 6
)

// A Scope is some examples, and the values that a rule about them may read. Several problems may share one.
type Scope struct {
	Examples []Example
	// Operands is in the order in which they are tried.
	Operands []*Operand
	// Table and Column say what is being stored, if anything is.
	Table  *facts.Table
	Column string
	// Allows, if set, limits the operands.
	Allows func(*Operand) bool
	// Fresh says that values may be made up: the time, the next number, a token.
	Fresh bool

	// added holds the operands that Add has taken, by expression and name.
	added map[string]bool
	// budget is how many more candidates may be tried.
	budget int
}

// An Example is one call or one row, as an expression sees it.
type Example struct {
	Env  *model.Env
	Call *facts.Call
	// After is the version that a write left its row in, or nil.
	After *facts.Version
	// Payload is the part of the answer that shows rows, and Rows the expression that stands for it, or nil.
	Payload jsonview.Value
	Rows    model.Expr
}

// An Operand is a value that a rule may read.
type Operand struct {
	model.Expr
	// Name suggests the operand for a value of that name, and Hints for one whose name contains any of them.
	Name  string
	Hints words.List
	// Column is the row's column that the operand reads, or "".
	Column string
	// FromRequest says that the value is the call's own: it was sent, or is the key of a row that the call is about.
	// A match is then no chance, even if every example has the same value.
	FromRequest bool
	// Values holds the operand's value in each example for which Known is set. [Scope.Value] fills them in.
	Values []jsonview.Value
	Known  []bool

	// stem and named hold the results of nameStem and role.
	stem  string
	named *role
}

func (a *Operand) nameStem() string {
	if a.stem == "" && a.Name != "" {
		a.stem = words.Stem(a.Name)
	}
	return a.stem
}

// NewScope returns a scope over examples, with the operands that gather adds for a few of them.
func NewScope(examples []Example, gather func(*Scope, *model.Env)) *Scope {
	s := &Scope{Examples: examples}
	for _, e := range pick.Sample(examples, examplesGathered) {
		gather(s, e.Env)
	}
	return s
}

// Add adds an operand, unless the scope has it under that name or is full.
func (s *Scope) Add(a Operand) {
	id := a.String() + " as " + a.Name
	if s.added[id] || len(s.Operands) >= mostOperands {
		return
	}
	if s.added == nil {
		s.added = map[string]bool{}
	}
	s.added[id] = true
	kept := a // Only one that is kept goes on the heap.
	s.Operands = append(s.Operands, &kept)
}

// Value returns an operand's value in an example. It is computed once.
func (s *Scope) Value(a *Operand, example int) jsonview.Value {
	if a.Known == nil {
		a.Values = make([]jsonview.Value, len(s.Examples))
		a.Known = make([]bool, len(s.Examples))
	}
	if !a.Known[example] {
		a.Values[example] = a.Eval(s.Examples[example].Env)
		a.Known[example] = true
	}
	return a.Values[example]
}

// WriteExamples returns an example for each mutation, with the row before and after it.
func WriteExamples(app *facts.App, mutations []*facts.Mutation) []Example {
	examples := make([]Example, len(mutations))
	for i, m := range mutations {
		env := &model.Env{State: app.StateAt(m.Call), Request: m.Call.Sent, Sent: m.Sent, Row: m.After.Row}
		if m.Before != nil {
			env.Old = m.Before.Row
		}
		// The parent is the last other row that the path names.
		for _, parent := range m.Call.Named {
			if parent != nil && parent != m.Entity {
				env.Parent = env.State.Row(parent.Table.Table, parent.Key)
			}
		}
		examples[i] = Example{Env: env, Call: m.Call, After: m.After}
	}
	return examples
}
