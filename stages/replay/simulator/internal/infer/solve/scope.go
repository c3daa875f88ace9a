package solve

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Scope is some examples, and the values that a rule about them may read.
type Scope struct {
	Examples []Example
	Operands []*Operand
	known    map[string]bool
	// table and column say what is being stored, if anything is. allows, if set, limits the atoms.
	Table  *facts.Table
	Column string
	Allows func(*Operand) bool
	// fresh says that values may be made up: the time, the next number, a token.
	Fresh bool
	// budget is how many more candidates may be tried.
	budget int
}

// An Example is one call or one row, as an expression sees it.
type Example struct {
	Env  *model.Env
	Call *facts.Call
	// payload is the part of the answer that shows rows, and rows what stands for it.
	Payload jsonview.Value
	Rows    model.Expr
}

// An Operand is a value that a rule may read.
type Operand struct {
	model.Expr
	Name, stem string
	// hints holds words that suggest the atom when a name contains them.
	Hints words.List
	// column is the row's column that the atom reads, or "".
	Column string
	// telling says that a match is no chance, even if every example has the same value: the value is the call's own.
	FromRequest bool
	// values holds the atom's value in each example, once known is set there.
	Values []jsonview.Value
	Known  []bool
}

func (s *Scope) Add(a Operand) {
	const mostAtoms = 600
	if s.known == nil {
		s.known = map[string]bool{}
	}
	if id := a.String() + " as " + a.Name; !s.known[id] && len(s.Operands) < mostAtoms {
		added := a
		s.known[id], s.Operands = true, append(s.Operands, &added)
	}
}

// Value returns the atom's value in an example.
func (s *Scope) Value(a *Operand, example int) jsonview.Value {
	if a.Known == nil {
		a.Values, a.Known = make([]jsonview.Value, len(s.Examples)), make([]bool, len(s.Examples))
	}
	if !a.Known[example] {
		a.Values[example], a.Known[example] = a.Eval(s.Examples[example].Env), true
	}
	return a.Values[example]
}

// usable returns the atoms that the hole may read.
func (h *Problem) usable() []*Operand {
	if h.Allows == nil {
		return h.Operands
	}
	return pick.Filter(h.Operands, h.Allows)
}

// varies reports whether an atom has different values in the hole's examples.
func (h *Problem) varies(a *Operand) bool {
	return pick.Some(h.Cases, func(i int) bool { return h.Value(a, i).Raw() != h.Value(a, h.Cases[0]).Raw() })
}

// A word is a name in the forms that names are compared in.
type word struct{ folded, stem string }

func (h *Problem) word() word {
	if h.named == nil {
		h.named = &word{model.Fold(h.Name()), words.Stem(h.Name())}
	}
	return *h.named
}

// suits reports whether the atom's name, or one of its hints, suggests it for a name.
func (a *Operand) suits(name word) bool {
	if a.stem == "" && a.Name != "" {
		a.stem = words.Stem(a.Name)
	}
	return name.folded != "" && (a.stem == name.stem || extends(name.stem, a.stem) ||
		pick.Some(a.Hints, func(hint string) bool { return strings.Contains(name.folded, hint) }))
}

// AddValue adds a value's members as atoms.
func (s *Scope) AddValue(source model.Source, v jsonview.Value) {
	layout.Leaves(v, nil, 3, true, func(at model.Path, _ jsonview.Value) {
		s.Add(Operand{Expr: model.Field{Source: source, Path: at}, Name: (&Problem{At: at}).Name(), FromRequest: true})
	})
}

// eachLeaf visits a row's columns, and the members of those that are objects.
func eachLeaf(row *model.Row, visit func(model.Path, jsonview.Value)) {
	if row == nil {
		return
	}
	for column, v := range row.All {
		if visit(model.Path{column}, v); !strings.HasPrefix(column, "_") || v.IsScalar() {
			layout.Leaves(v, model.Path{column}, 1, false, visit)
		}
	}
}

// AddRow adds a row's values as atoms, and those of the rows that it refers to.
func (s *Scope) AddRow(source model.Source, row *model.Row) {
	eachLeaf(row, func(at model.Path, _ jsonview.Value) {
		a := Operand{Expr: model.Field{Source: source, Path: at}, Name: words.Label(at[len(at)-1])}
		a.FromRequest = len(at) == 1 && (at[0] == row.Table.Key || pick.Some(row.Table.IDs, func(id model.Path) bool { return id[0] == at[0] }))
		if at[0] == model.HiddenKey && len(row.Table.IDs) > 0 && row.Table.IDs[0][0] != model.HiddenKey {
			return // it is made from the shown key, and not before the row is
		}
		if source == model.FromRow {
			a.Column = at[0]
		} else if source == model.FromParent && a.FromRequest {
			a.Name = row.Table.Name
		}
		if source == model.FromParent && (words.Links.Inside(at[0]) || words.KeyRank(at[0]) < words.OtherRank) {
			a.FromRequest = true
		}
		s.Add(a)
	})
}

func (s *Scope) AddReferents(env *model.Env) {
	if env.Row == nil {
		return
	}
	for _, r := range env.Row.Table.Parents {
		key := model.Field{Source: model.FromRow, Path: r.From}
		if v := key.Eval(env); v.IsScalar() {
			eachLeaf(env.State.Find(r.Parent, r.To, v.Text()), func(at model.Path, v jsonview.Value) {
				if len(at) == 2 && words.IDs.Has(at[1]) && env.Row.Table.Column(at[0]) != nil && at[0] != r.From[0] {
					s.Add(Operand{Expr: model.Lookup{Table: r.Parent, By: r.To, Path: at, Key: key}, Name: at[0], Column: r.From[0], FromRequest: true})
				} else if len(at) == 1 && at[0] == words.Label(at[0]) && v.IsScalar() && v.Kind() != jsonview.Bool && !model.IsBlank(v) && !layout.IsClock(v) {
					s.Add(Operand{Expr: model.Lookup{Table: r.Parent, By: r.To, Path: at, Key: key}, Name: words.Stem(r.From[0]) + at[0], Column: r.From[0]})
				}
			})
		}
	}
}

// AddRequest adds the path's parameters and the query's values.
func (s *Scope) AddRequest(request *model.Request) {
	for i := range request.Args {
		s.Add(Operand{Expr: model.Arg(i), FromRequest: true})
	}
	for _, pair := range request.Pairs {
		s.Add(Operand{Expr: model.Query(pair.Name), Name: pair.Name, FromRequest: true})
	}
}

// NewScope returns a scope over examples, with the atoms that gather adds for a few of them.
func NewScope(examples []Example, gather func(*Scope, *model.Env)) *Scope {
	s := &Scope{Examples: examples}
	for _, e := range pick.Sample(examples, 6) {
		gather(s, e.Env)
	}
	return s
}

// Ask returns the hole whose examples are those for which want gives a value.
func Ask(app *facts.App, s *Scope, at model.Path, want func(int) (jsonview.Value, bool)) *Problem {
	h := &Problem{Scope: s, At: at}
	s.budget = app.MaxRules
	for i := range s.Examples {
		if v, ok := want(i); ok {
			h.Cases, h.Expected = append(h.Cases, i), append(h.Expected, v)
		}
	}
	return h
}

// extends reports whether a name is another with a word in front, as total_duration is of duration.
func extends(name, other string) bool {
	const shortest = 7
	return len(other) >= shortest && strings.HasSuffix(name, other)
}
