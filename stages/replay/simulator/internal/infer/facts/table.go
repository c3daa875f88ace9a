package facts

import (
	"cmp"
	"regexp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var decimalPattern = regexp.MustCompile(`^"-?[0-9]+\.([0-9]{2,})"$`)

// A Table is one kind of thing, with every site that shows it.
type Table struct {
	*model.Table
	Sources []*Source
	// embedded holds the sites inside the table's rows, by member.
	Embedded map[string]*Source
	// scoped says that a key is unique only under one parent.
	Scoped bool
	// within is the member that names that parent, or "".
	Within   string
	Entities []*Entity
	ByKey    map[EntityKey]*Entity
	byField  map[string]map[string][]*Entity
	// log holds every change to the rows, in order.
	Log       []TimedChange
	Mutations []*Mutation
	// sampled holds some versions of some rows, for rules to be tried on.
	Sampled []*Version
	// paths holds the paths of the scalars, and categories the terms that split the rows by a flag or a few words.
	Paths      []model.Path
	Categories []model.Term
	// linked holds the columns that tie a row to its parent, and tallied those that follow its children.
	Linked, Tallied map[string]bool
	// needs holds, for each column, those that its rules read.
	Needs map[string][]string
	// list is the first list of the table that was learned.
	List *model.List
}

// DependsOn reports whether a column's rules read another, at any remove.
func (t *Table) DependsOn(column, other string) bool {
	return column == other || pick.Some(t.Needs[column], func(need string) bool { return t.DependsOn(need, other) })
}

func (t *Table) NoteNeeds(column string, x model.Expr) (needs []string) {
	model.Walk(x, func(inner model.Expr) {
		if field, ok := inner.(model.Field); ok && field.Source == model.FromRow {
			needs, t.Needs[column] = pick.AppendNew(needs, field.Path[0]), pick.AppendNew(t.Needs[column], field.Path[0])
		}
	})
	return needs
}

// OrderOf returns the function that sorts a column's arrays as they were always seen, or nil.
func (t *Table) OrderOf(column *model.Column) *model.Function {
	arrays := t.ArraysIn(column.Name)
	orders := []*model.Function{model.Sorted}
	if column.Embeds != nil {
		orders = []*model.Function{model.SortedBy(model.Path{"name"}), model.SortedBy(model.Path{column.Embeds.Key})}
	}
	return pick.First(orders, func(order *model.Function) bool {
		return len(arrays) > 0 && pick.Every(arrays, func(v jsonview.Value) bool {
			return jsonview.Equal(order.Call(v), v) && (column.Embeds == nil || v.First().Get("name").Exists() || order == orders[1])
		})
	})
}

// ArraysIn returns a column's arrays that have an order, from many more rows than the sample has.
func (t *Table) ArraysIn(column string) []jsonview.Value {
	values := t.Values(model.Path{column})
	if len(t.Rows) > len(values) && t.KindOf(column) == jsonview.Array {
		for _, row := range pick.Sample(t.Rows, 512) {
			values = append(values, row.Get(column))
		}
	}
	return pick.Filter(values, func(v jsonview.Value) bool { return v.Kind() == jsonview.Array && v.First().Next().Exists() })
}

// Same reports whether two values of a column are one. Copies of rows are the same if their keys are.
func (t *Table) Same(column string, a, b jsonview.Value) bool {
	if c := t.Column(column); a.Raw() != b.Raw() && c != nil && c.Embeds != nil && c.Embeds.Table != t.Table {
		return jsonview.Equal(layout.KeysOf(a, c.Embeds.Key), layout.KeysOf(b, c.Embeds.Key))
	}
	return jsonview.Equal(a, b)
}

func (t *Table) Entity(capture int, key string) *Entity {
	e := t.ByKey[EntityKey{capture, key}]
	if e == nil {
		e = &Entity{Table: t, Key: key, Capture: capture}
		t.ByKey[EntityKey{capture, key}], t.Entities = e, append(t.Entities, e)
	}
	return e
}

// Having returns the entities that were ever seen with a text in a member.
func (t *Table) Having(member, text string) (found []*Entity) {
	const mostCaptures = 16
	if member == t.Key {
		for capture := range mostCaptures {
			if e := t.ByKey[EntityKey{capture, text}]; e != nil {
				found = append(found, e)
			}
		}
		return found
	}
	if t.byField[member] == nil {
		index := map[string][]*Entity{}
		for _, e := range t.Entities {
			for _, seen := range e.Observations {
				if v := seen.Object.Get(member); layout.IsKey(v) {
					if held := index[v.Text()]; len(held) == 0 || held[len(held)-1] != e {
						index[v.Text()] = append(held, e)
					}
				}
			}
		}
		if t.byField == nil {
			t.byField = map[string]map[string][]*Entity{}
		}
		t.byField[member] = index
	}
	return t.byField[member][text]
}

// Decimals returns the function that writes a number as a column's strings do, if they all have as many decimals.
func (t *Table) Decimals(column string) *model.Function {
	var widths pick.Ballot[int]
	values := t.Values(model.Path{column})
	for _, v := range values {
		match := decimalPattern.FindStringSubmatch(v.Raw())
		if match == nil {
			return nil
		}
		widths.Add(len(match[1]))
	}
	if len(values) < 3 || len(widths.Choices) != 1 || t.Open {
		return nil
	}
	return model.Decimal(widths.Choices[0])
}

// MemberColumn returns the table's array of a route's rows: one that it shows, or else a hidden one.
func (t *Table) MemberColumn(members *Table, r *Route) string {
	return cmp.Or(pick.First(t.Sources[0].Names, func(name string) bool {
		return words.Stem(name) == words.Stem(r.Noun()) && t.KindOf(name) == jsonview.Array && (t.Embedded[name] == nil || t.Embedded[name].Table == members)
	}), "@"+r.Noun())
}

// Values returns what the sampled rows have at a path.
func (t *Table) Values(at model.Path) (values []jsonview.Value) {
	for _, v := range t.Sampled {
		if held := v.Row.At(at); held.Exists() {
			values = append(values, held)
		}
	}
	return values
}

// HoldsItself reports whether a column is a copy of its own row.
func (t *Table) HoldsItself(column *model.Column) bool {
	return column.Embeds != nil && column.Embeds.Table == t.Table && pick.Every(t.Sampled, func(v *Version) bool {
		held := v.Row.Get(column.Name)
		return !held.Exists() || held.Get(column.Embeds.Key).Text() == v.Row.Key
	})
}

// KindOf returns the type that a member was first seen to have.
func (t *Table) KindOf(member string) jsonview.Kind {
	for _, s := range t.Sources {
		for _, seen := range s.Observations[:min(len(s.Observations), 16)] {
			if kind := seen.Object.Get(member).Kind(); kind > jsonview.Null {
				return kind
			}
		}
	}
	return jsonview.String
}

// Shows reports whether some view has a member of this name.
func (t *Table) Shows(member string) bool {
	return pick.Some(t.Sources, func(s *Source) bool {
		_, has := s.Shown[member]
		return has && !s.KeysOnly
	})
}
