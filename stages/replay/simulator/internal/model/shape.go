package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// everyMember stands for all the names in a list of fields or of references.
const everyMember = "*"

// A Shape is what a query does to the rows that it shows: it cuts them to some members, or expands references.
type Shape struct {
	// Keep holds the paths to keep, or none to keep all. "*" stands for every member.
	Keep []Path
	// Expand names references, or tables of children, to show whole. They go inside the member Into, if that is set.
	Expand []string
	Into   string
}

// spaceBrackets makes "author(" and ")" items of their own in a list of fields.
var spaceBrackets = strings.NewReplacer("(", "(,", ")", ",)")

// keep reads a list of fields such as "title,author.name" or "title,author(name)". The second form embeds the author.
// extra holds the fields that are kept though they are not asked for.
func (sh *Shape) keep(list string, extra []string) {
	var inside Path
	for _, name := range slices.Concat(Names(spaceBrackets.Replace(list)), extra) {
		reference, opens := strings.CutSuffix(name, "(")
		switch {
		case name == ")":
			inside = inside[:max(len(inside)-1, 0)]
		case opens:
			inside = inside.Then(reference)
			sh.Expand = append(sh.Expand, inside.String())
		default:
			sh.Keep = append(sh.Keep, slices.Concat(inside, strings.Split(name, ".")))
		}
	}
}

// expand reads a list of references such as "author,author.publisher".
func (sh *Shape) expand(list, into string) {
	sh.Expand = append(sh.Expand, Names(list)...)
	sh.Into = into
}

// renderAll writes an array of rows.
func (s *State) renderAll(b *jsonview.Builder, view *View, rows []*Row, shape *Shape) {
	b.BeginArray()
	for _, row := range rows {
		s.renderShaped(b, view, row, shape)
	}
	b.End()
}

// renderShaped writes a row in a view, expanded and then cut.
func (s *State) renderShaped(b *jsonview.Builder, view *View, row *Row, shape *Shape) {
	if len(shape.Keep) == 0 && len(shape.Expand) == 0 {
		s.render(b, view, row, 0)
		return
	}
	v := s.Render(view, row)
	if len(shape.Expand) > 0 {
		v = s.expand(v, row, shape, 0)
	}
	b.Value(s.cut(v, row.Table, shape.Keep))
}

// cut keeps some paths of a row, or of each of an array of rows. With no paths it keeps all. t is the rows' table, or
// nil for a value inside a row.
func (s *State) cut(v Value, t *Table, keep []Path) Value {
	if v.IsScalar() || len(keep) == 0 {
		return v
	}
	if v.Kind() == jsonview.Array {
		return mapChildren(v, func(element Value) Value { return s.cut(element, t, keep) })
	}
	return mapChildren(v, func(member Value) Value { return s.cutMember(member, t, keep) })
}

// cutMember returns what is kept of one member of an object. A path that goes on past a reference follows it.
//
//	author.name turns "author": 3 into "author": {"name": "Ann"}
func (s *State) cutMember(member Value, t *Table, keep []Path) Value {
	name, kept := member.Key(), false
	var inside []Path
	for _, path := range keep {
		if path[0] != name && path[0] != everyMember {
			continue
		}
		kept = true
		if len(path) > 1 {
			inside = append(inside, path[1:])
		}
	}
	if !kept {
		return Value{}
	}
	if len(inside) > 0 && t != nil {
		if r := t.Reference(name); r != nil && r.From.isColumn(name) && r.Parent.Main != nil {
			return s.cut(s.embed(r.Parent.Main, r.To, member), r.Parent, inside)
		}
	}
	return s.cut(member, nil, inside)
}
