package solve

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// deepestOperand caps how far inside a body operands are looked for.
const deepestOperand = 3

// AddRequest adds the path's parameters and the query's values as operands.
func (s *Scope) AddRequest(request *model.Request) {
	for i := range request.Args {
		s.Add(Operand{Expr: model.Arg(i), FromRequest: true})
	}
	for _, pair := range request.Pairs {
		s.Add(Operand{Expr: model.Query(pair.Name), Name: pair.Name, FromRequest: true})
	}
}

// AddValue adds the members of a value that was sent as operands.
func (s *Scope) AddValue(source model.Source, v jsonview.Value) {
	layout.Leaves(v, nil, deepestOperand, true, func(at model.Path, _ jsonview.Value) {
		s.Add(Operand{Expr: model.Field{Source: source, Path: at}, Name: nameAt(at), FromRequest: true})
	})
}

// AddRow adds a row's values as operands. A nil row has none.
func (s *Scope) AddRow(source model.Source, row *model.Row) {
	eachLeaf(row, func(at model.Path, _ jsonview.Value) {
		t, column := row.Table, at[0]
		if column == model.HiddenKey && len(t.IDs) > 0 && t.IDs[0][0] != model.HiddenKey {
			return // It is made from the shown key, and so not before the row is.
		}
		identifies := len(at) == 1 && identifiesRow(t, column)
		a := Operand{Expr: model.Field{Source: source, Path: at}, Name: words.Label(at[len(at)-1]), FromRequest: identifies}
		if source == model.FromRow {
			a.Column = column
		}
		if source == model.FromParent {
			if identifies {
				a.Name = t.Name // The parent's "id" is the child's "author_id".
			}
			// The path names the parent, and so its names and its address too.
			a.FromRequest = identifies || words.Links.Inside(column) || words.KeyRank(column) < words.OtherRank
		}
		s.Add(a)
	})
}

func identifiesRow(t *model.Table, column string) bool {
	return column == t.Key || pick.Some(t.IDs, func(id model.Path) bool { return id[0] == column })
}

// AddReferents adds as operands the values of the rows that an example's row refers to.
//
//	a book with "author_id": 3 may repeat that author's "name" as its "author_name"
func (s *Scope) AddReferents(env *model.Env) {
	if env.Row == nil {
		return
	}
	for _, r := range env.Row.Table.Parents {
		s.addReferent(env, r)
	}
}

func (s *Scope) addReferent(env *model.Env, r *model.Relation) {
	reference := r.From[0]
	key := model.Field{Source: model.FromRow, Path: r.From}
	held := key.Eval(env)
	if !held.IsScalar() {
		return
	}
	eachLeaf(env.State.Find(r.Parent, r.To, held.Text()), func(at model.Path, v jsonview.Value) {
		column := at[0]
		lookup := model.Lookup{Table: r.Parent, By: r.To, Path: at, Key: key}
		isEmbeddedID := len(at) == 2 && words.IDs.Has(at[1])
		switch {
		case isEmbeddedID && env.Row.Table.Column(column) != nil && column != reference:
			// Both embed a third row, as an entry has the "category" of its feed.
			s.Add(Operand{Expr: lookup, Name: column, Column: reference, FromRequest: true})
		case len(at) == 1 && column == words.Label(column) && isWorthRepeating(v):
			s.Add(Operand{Expr: lookup, Name: words.Stem(reference) + column, Column: reference})
		}
	})
}

// isWorthRepeating leaves out flags, blanks and timestamps, which two rows often share by chance.
func isWorthRepeating(v jsonview.Value) bool {
	return v.IsScalar() && v.Kind() != jsonview.Bool && !model.IsBlank(v) && !layout.IsTime(v)
}

// eachLeaf visits a row's columns, and the members of those that are objects. It stays out of an object such as
// "_links", which is about the row and no part of it.
func eachLeaf(row *model.Row, visit func(model.Path, jsonview.Value)) {
	if row == nil {
		return
	}
	for column, v := range row.All {
		visit(model.Path{column}, v)
		if !strings.HasPrefix(column, "_") {
			layout.Leaves(v, model.Path{column}, 1, false, visit)
		}
	}
}
