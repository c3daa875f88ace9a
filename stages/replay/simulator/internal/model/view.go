package model

import "github.com/fidelity/fidelity/evidence/jsonview"

// A View is one shape that a table's rows are shown in, as a list may show fewer members than a read of one row.
type View struct {
	Table   *Table
	Members []Member
	// Key is the member that shows the row's key, or "".
	Key string
	// Open says that the view also shows what was stored under names that no recording had.
	Open bool

	// columns has the names of those that are shown, and embeds the members that hold copies of other rows.
	columns map[string]bool
	embeds  []*Member
}

// A Member shows a column under a name.
type Member struct {
	Name   string
	Column *Column
	// Always says that every recording of the view had the member, so it is filled in for a row that lacks it.
	Always bool
}

// Seal prepares a view whose members, and whose columns' embeddings, are final.
func (v *View) Seal() {
	v.columns, v.embeds = make(map[string]bool, len(v.Members)), nil
	for i := range v.Members {
		member := &v.Members[i]
		v.columns[member.Column.Name] = true
		if member.Column.Embeds != nil {
			v.embeds = append(v.embeds, member)
		}
	}
}

// Shows reports whether the view has a member for a column.
func (v *View) Shows(column string) bool { return v.columns[column] }

// maxDepth bounds copies inside copies, and values filled from filled values, either of which may go round in a circle.
const maxDepth = 4

// Render returns a row as a view shows it.
func (s *State) Render(view *View, row *Row) Value {
	if s.showsAsStored(view, row, 0) {
		return row.Data
	}
	return Build(func(b *jsonview.Builder) { s.render(b, view, row, 0) })
}

func (s *State) showsAsStored(view *View, row *Row, depth int) bool {
	return view != nil && row.Shown == view && !s.holdsStaleCopy(view, row.Data, depth)
}

func (s *State) render(b *jsonview.Builder, view *View, row *Row, depth int) {
	if s.showsAsStored(view, row, depth) {
		b.Value(row.Data)
		return
	}
	if view == nil {
		b.Value(s.Fields(row)) // A rules file has dropped the decision that gave the answer its view.
		return
	}
	b.BeginObject()
	columns := columnReader{row, row.Data.First()}
	for i := range view.Members {
		member := &view.Members[i]
		v, known := columns.lookup(member.Column.Name)
		if member.Column.Live || (member.Always && !known) {
			s.doubtFill(row, member.Column)
			v = s.fill(row, member.Column, depth)
		}
		if v.Exists() {
			b.Key(member.Name)
			s.writeRefreshed(b, member.Column.Embeds, v, depth+1)
		}
	}
	if view.Open {
		writeExtras(b, row)
	}
	b.End()
}

func writeExtras(b *jsonview.Builder, row *Row) {
	for column, v := range row.All {
		if row.Table.isExtra(column) {
			b.Key(column)
			b.Value(v)
		}
	}
}

// A columnReader is [Row.Lookup] for columns that are mostly asked for in their stored order, which needs no search.
type columnReader struct {
	row *Row
	// next is the member of the row's Data after the last that was read in order.
	next Value
}

func (r *columnReader) lookup(column string) (v Value, known bool) {
	if !r.next.Exists() || r.next.Key() != column {
		return r.row.Lookup(column)
	}
	v, r.next = r.next, r.next.Next()
	if cell := r.row.cell(column); cell != nil {
		return cell.Value, true
	}
	return v, true
}

// fill computes a column that was never seen in a row. It is absent if there is no rule for that.
func (s *State) fill(row *Row, column *Column, depth int) Value {
	if column == nil || column.Fill == nil || depth > maxDepth {
		return Value{}
	}
	return column.Fill.Eval(&Env{State: s, Row: row, depth: depth + 1})
}

// inMainView returns a draft with its Data in the shape of its table's main view, so that answers can copy it.
func (s *State) inMainView(draft *Row) *Row {
	main := draft.Table.Main
	if main == nil || draft.Shown == main {
		return draft
	}
	row := &Row{Table: draft.Table, Key: draft.Key, Seq: draft.Seq, Data: s.Render(main, draft), Shown: main, Partial: draft.Partial}
	for _, cell := range draft.Cells {
		if draft.Partial && !cell.Value.Exists() {
			row.addCell(cell) // A column that was taken away must not count as never seen.
		}
	}
	for column, v := range draft.All {
		if !main.Shows(column) && !row.Data.Get(column).Exists() {
			row.addCell(Cell{column, v})
		}
	}
	return row
}
