package infer

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A scope is some examples, and the values that a rule about them may read.
type scope struct {
	examples []example
	atoms    []*atom
	known    map[string]bool
	// table and column say what is being stored, if anything is. allows, if set, limits the atoms.
	table  *table
	column string
	allows func(*atom) bool
	// fresh says that values may be made up: the time, the next number, a token.
	fresh bool
	// budget is how many more candidates may be tried.
	budget int
}

// An example is one call or one row, as an expression sees it.
type example struct {
	env  *model.Env
	call *call
	// payload is the part of the answer that shows rows, and rows what stands for it.
	payload value
	rows    model.Expr
}

// An atom is a value that a rule may read.
type atom struct {
	model.Expr
	name, stem string
	// hints holds words that suggest the atom when a name contains them.
	hints wordList
	// column is the row's column that the atom reads, or "".
	column string
	// telling says that a match is no chance, even if every example has the same value: the value is the call's own.
	telling bool
	// values holds the atom's value in each example, once known is set there.
	values []value
	known  []bool
}

func (s *scope) add(a atom) {
	const mostAtoms = 600
	if s.known == nil {
		s.known = map[string]bool{}
	}
	if id := a.String() + " as " + a.name; !s.known[id] && len(s.atoms) < mostAtoms {
		added := a
		s.known[id], s.atoms = true, append(s.atoms, &added)
	}
}

// value returns the atom's value in an example.
func (s *scope) value(a *atom, example int) value {
	if a.known == nil {
		a.values, a.known = make([]value, len(s.examples)), make([]bool, len(s.examples))
	}
	if !a.known[example] {
		a.values[example], a.known[example] = a.Eval(s.examples[example].env), true
	}
	return a.values[example]
}

// usable returns the atoms that the hole may read.
func (h *hole) usable() []*atom {
	if h.allows == nil {
		return h.atoms
	}
	return filter(h.atoms, h.allows)
}

// varies reports whether an atom has different values in the hole's examples.
func (h *hole) varies(a *atom) bool {
	return some(h.cases, func(i int) bool { return h.value(a, i).Raw() != h.value(a, h.cases[0]).Raw() })
}

// A word is a name in the forms that names are compared in.
type word struct{ folded, stem string }

func (h *hole) word() word {
	if h.named == nil {
		h.named = &word{model.Fold(h.name()), stem(h.name())}
	}
	return *h.named
}

// suits reports whether the atom's name, or one of its hints, suggests it for a name.
func (a *atom) suits(name word) bool {
	if a.stem == "" && a.name != "" {
		a.stem = stem(a.name)
	}
	return name.folded != "" && (a.stem == name.stem || extends(name.stem, a.stem) ||
		some(a.hints, func(hint string) bool { return strings.Contains(name.folded, hint) }))
}

// addValue adds a value's members as atoms.
func (s *scope) addValue(source model.Source, v value) {
	leaves(v, nil, 3, true, func(at path, _ value) {
		s.add(atom{Expr: model.Field{Source: source, Path: at}, name: (&hole{at: at}).name(), telling: true})
	})
}

// eachLeaf visits a row's columns, and the members of those that are objects.
func eachLeaf(row *model.Row, visit func(path, value)) {
	if row == nil {
		return
	}
	for column, v := range row.All {
		if visit(path{column}, v); !strings.HasPrefix(column, "_") || v.IsScalar() {
			leaves(v, path{column}, 1, false, visit)
		}
	}
}

// addRow adds a row's values as atoms, and those of the rows that it refers to.
func (s *scope) addRow(source model.Source, row *model.Row) {
	eachLeaf(row, func(at path, _ value) {
		a := atom{Expr: model.Field{Source: source, Path: at}, name: label(at[len(at)-1])}
		a.telling = len(at) == 1 && (at[0] == row.Table.Key || some(row.Table.IDs, func(id path) bool { return id[0] == at[0] }))
		if at[0] == model.HiddenKey && len(row.Table.IDs) > 0 && row.Table.IDs[0][0] != model.HiddenKey {
			return // it is made from the shown key, and not before the row is
		}
		if source == model.FromRow {
			a.column = at[0]
		} else if source == model.FromParent && a.telling {
			a.name = row.Table.Name
		}
		if source == model.FromParent && (linkWords.inside(at[0]) || keyRank(at[0]) < otherRank) {
			a.telling = true
		}
		s.add(a)
	})
}

func (s *scope) addReferents(env *model.Env) {
	if env.Row == nil {
		return
	}
	for _, r := range env.Row.Table.Parents {
		key := model.Field{Source: model.FromRow, Path: r.From}
		if v := key.Eval(env); v.IsScalar() {
			eachLeaf(env.State.Find(r.Parent, r.To, v.Text()), func(at path, v value) {
				if len(at) == 2 && idWords.has(at[1]) && env.Row.Table.Column(at[0]) != nil && at[0] != r.From[0] {
					s.add(atom{Expr: model.Lookup{Table: r.Parent, By: r.To, Path: at, Key: key}, name: at[0], column: r.From[0], telling: true})
				} else if len(at) == 1 && at[0] == label(at[0]) && v.IsScalar() && v.Kind() != jsonview.Bool && !model.IsBlank(v) && !isClock(v) {
					s.add(atom{Expr: model.Lookup{Table: r.Parent, By: r.To, Path: at, Key: key}, name: stem(r.From[0]) + at[0], column: r.From[0]})
				}
			})
		}
	}
}

// addRequest adds the path's parameters and the query's values.
func (s *scope) addRequest(request *model.Request) {
	for i := range request.Args {
		s.add(atom{Expr: model.Arg(i), telling: true})
	}
	for _, pair := range request.Pairs {
		s.add(atom{Expr: model.Query(pair.Name), name: pair.Name, telling: true})
	}
}

// newScope returns a scope over examples, with the atoms that gather adds for a few of them.
func newScope(examples []example, gather func(*scope, *model.Env)) *scope {
	s := &scope{examples: examples}
	for _, e := range sample(examples, 6) {
		gather(s, e.env)
	}
	return s
}

// ask returns the hole whose examples are those for which want gives a value.
func (l *learner) ask(s *scope, at path, want func(int) (value, bool)) *hole {
	h := &hole{scope: s, at: at}
	s.budget = l.MaxRules
	for i := range s.examples {
		if v, ok := want(i); ok {
			h.cases, h.wants = append(h.cases, i), append(h.wants, v)
		}
	}
	return h
}

// extends reports whether a name is another with a word in front, as total_duration is of duration.
func extends(name, other string) bool {
	const shortest = 7
	return len(other) >= shortest && strings.HasSuffix(name, other)
}
