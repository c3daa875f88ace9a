package graphs

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A cursor is one that an answer gave for a row.
type cursor struct {
	text, key, order string
	// place is the row's among all the matches, or -1 if that is not known.
	place int
}

// findCursors finds how each list writes its cursors. One that showed none writes them as another does.
func (a *api) findCursors() {
	for _, m := range a.links {
		if seen := m.cursors(); len(seen) > 0 {
			m.field.List.Cursors = cursorsLike(seen)
		}
	}
	for _, m := range a.links {
		like := pick.First(a.links, func(other *member) bool {
			theirs := other.field.List.Cursors
			return theirs != nil && (other.target == m.target || theirs.Counted != nil)
		})
		if like != nil && m.field.List.Cursors == nil {
			m.field.List.Cursors = like.field.List.Cursors
		}
	}
}

func (m *member) cursors() (seen []cursor) {
	for _, u := range m.uses {
		rows, _ := u.rows(m.target)
		order, isFromStart := graph.OrderOf(u.field.Arguments)
		add := func(v model.Value, i int) {
			if v.Kind() != jsonview.String || i < 0 || i >= len(rows) || !rows[i].key.Exists() {
				return
			}
			c := cursor{text: v.Text(), key: rows[i].key.Text(), order: order, place: -1}
			if isFromStart {
				c.place = i
			}
			seen = append(seen, c)
		}
		eachFigure(m.field.Shape, u, noRow, func(_ *graph.Shape, figure *use, row int) {
			switch name := figure.field.Name; {
			case row != noRow && graph.Cursor.GoesBy(name):
				add(figure.value, row)
			case model.Fold(name) == "startcursor":
				add(figure.value, 0)
			case graph.NextCursor.GoesBy(name):
				add(figure.value, len(rows)-1)
			}
		})
	}
	return seen
}

// cursorsLike returns the simplest way to write some cursors: from the key, from the place, or from the key in each order.
func cursorsLike(seen []cursor) *graph.Cursors {
	byKey := func(c cursor) string { return c.key }
	if t := templateOf(seen, byKey); t != nil {
		return &graph.Cursors{Keyed: map[string]*graph.Template{graph.AnyOrder: t}}
	}
	placed := pick.Filter(seen, func(c cursor) bool { return c.place >= 0 })
	for first := range 2 {
		if t := templateOf(placed, func(c cursor) string { return strconv.Itoa(c.place + first) }); t != nil {
			return &graph.Cursors{Counted: t, First: first}
		}
	}
	cursors := &graph.Cursors{Keyed: map[string]*graph.Template{}, Recorded: map[[2]string]string{}}
	byOrder := map[string][]cursor{}
	for _, c := range slices.Backward(seen) {
		cursors.Recorded[[2]string{c.order, c.key}] = c.text
		byOrder[c.order] = append(byOrder[c.order], c)
	}
	for order, same := range byOrder {
		cursors.Keyed[order] = templateOf(same, byKey)
	}
	return cursors
}

// templateOf returns the template that makes each cursor from its value, or nil. With only one value, it trusts no
// template that has a suffix, since that may hold the row's other columns.
func templateOf(seen []cursor, valueOf func(cursor) string) *graph.Template {
	var values, texts []string
	for _, c := range seen {
		values, texts = append(values, valueOf(c)), append(texts, c.text)
	}
	t := graph.TemplateOf(values, texts)
	if t != nil && t.Suffix != "" && len(slices.Compact(values)) == 1 {
		return nil
	}
	return t
}
