package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A View is one shape that a table's rows are shown in.
type View struct {
	Table   *Table
	Members []Member
	// Key is the member that shows the row's key, or "".
	Key string
	// Open says that the view also shows what was stored under names that no recording had.
	Open bool

	columns map[string]bool
	embeds  []*Member
}

// A Member shows a column under a name.
type Member struct {
	Name   string
	Column *Column
	// Always says that every recording of the view had the member.
	Always bool
}

// Seal prepares a view whose members, and whose columns' embeddings, are final.
func (v *View) Seal() {
	v.columns, v.embeds = make(map[string]bool, len(v.Members)), nil
	for i := range v.Members {
		member := &v.Members[i]
		if v.columns[member.Column.Name] = true; member.Column.Embeds != nil {
			v.embeds = append(v.embeds, member)
		}
	}
}

// Shows reports whether the view has a member for a column.
func (v *View) Shows(column string) bool { return v.columns[column] }

// maxDepth bounds copies inside copies, and values filled from filled values.
const maxDepth = 4

// Render returns a row as a view shows it.
func (s *State) Render(view *View, row *Row) Value {
	if row.Shown == view && !s.stale(view, row.Data, 0) {
		return row.Data
	}
	return Build(func(b *jsonview.Builder) { s.render(b, view, row, 0) })
}

func (s *State) render(b *jsonview.Builder, view *View, row *Row, depth int) {
	if row.Shown == view && !s.stale(view, row.Data, depth) {
		b.Value(row.Data)
		return
	}
	b.BeginObject()
	next := row.Data.First()
	for i := range view.Members {
		member := &view.Members[i]
		var v Value
		known := true
		if next.Key() == member.Column.Name && next.Exists() { // members mostly come in the stored order
			v, next = next, next.Next()
			if at := slices.IndexFunc(row.Cells, func(c Cell) bool { return c.Column == member.Column.Name }); at >= 0 {
				v = row.Cells[at].Value
			}
		} else {
			v, known = row.Lookup(member.Column.Name)
		}
		if !known && member.Always || member.Column.Live {
			v = s.fill(row, member.Column, depth)
		}
		if v.Exists() {
			b.Key(member.Name)
			s.refresh(b, member.Column.Embeds, v, depth+1)
		}
	}
	if view.Open {
		for column, v := range row.All {
			if row.Table.Column(column) == nil && !IsHidden(column) {
				b.Key(column)
				b.Value(v)
			}
		}
	}
	b.End()
}

func (s *State) fill(row *Row, column *Column, depth int) Value {
	if column == nil || column.Fill == nil || depth > maxDepth {
		return Value{}
	}
	return column.Fill.Eval(&Env{State: s, Row: row, depth: depth + 1})
}

// stale reports whether an object in a view holds a copy of a row that has changed.
func (s *State) stale(view *View, object Value, depth int) bool {
	if len(s.tables) == 0 || depth > maxDepth {
		return false
	}
	for _, member := range view.embeds {
		if embedded := member.Column.Embeds; embedded == nil {
			continue
		} else if len(embedded.embeds) > 0 || s.changes(embedded.Table) != nil {
			if s.staleCopy(embedded, object.Get(member.Name), depth+1) {
				return true
			}
		}
	}
	return false
}

func (s *State) staleCopy(view *View, held Value, depth int) bool {
	switch held.Kind() {
	case jsonview.Array:
		for c := held.First(); c.Exists(); c = c.Next() {
			if s.staleCopy(view, c, depth) {
				return true
			}
		}
	case jsonview.Object:
		if o := s.changes(view.Table); o != nil && o.rows[held.Get(view.Key).Text()] != nil {
			return true
		}
		return s.stale(view, held, depth)
	}
	return false
}

// refresh writes a column's value, with any copies in it as their rows now are.
func (s *State) refresh(b *jsonview.Builder, view *View, held Value, depth int) {
	switch {
	case view == nil || depth > maxDepth || !s.staleCopy(view, held, depth):
		b.Value(held)
	case held.Kind() == jsonview.Array:
		b.BeginArray()
		for c := held.First(); c.Exists(); c = c.Next() {
			s.refresh(b, view, c, depth)
		}
		b.End()
	default:
		if row := s.Row(view.Table, held.Get(view.Key).Text()); row != nil {
			s.render(b, view, row, depth)
		} else {
			b.Value(held)
		}
	}
}

// bake stores a draft in the shape of its table's main view, so that answers can copy it.
func (s *State) bake(draft *Row) *Row {
	main := draft.Table.Main
	if main == nil || draft.Shown == main {
		return draft
	}
	baked := *draft
	baked.Data, baked.Shown, baked.Cells = s.Render(main, draft), main, nil
	for _, cell := range draft.Cells {
		if !cell.Value.Exists() && draft.Partial {
			baked.Cells = append(baked.Cells, cell)
		}
	}
	for column, v := range draft.All {
		if !main.Shows(column) && !baked.Data.Get(column).Exists() {
			baked.Cells = append(baked.Cells, Cell{column, v})
		}
	}
	return &baked
}
