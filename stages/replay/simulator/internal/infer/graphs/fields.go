package graphs

import (
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// deepestPart is how many envelopes may be wrapped round rows, and how many groups round a column. It is a cap on work.
const deepestPart = 4

// findFields gives each kind its fields, and each entity in an answer its key and its cells.
func (a *api) findFields() {
	for _, r := range a.roots {
		r.target = a.targetOfRoot(r)
		for _, c := range r.calls {
			eachMember(c.Field().Arguments, func(v model.Value) {
				if r.target != nil {
					r.target.inputs = pick.AppendNew(r.target.inputs, v.Key())
				}
			})
		}
	}
	for _, k := range a.kinds {
		a.addFields(k, k.class, k.Fields, nil, 0)
		k.findTemplates()
		k.findKeyTemplate()
	}
	for _, c := range a.calls {
		c.entities = entitiesIn(c.use, nil)
	}
	a.identify()
	for _, c := range a.calls {
		for _, o := range c.entities {
			o.readCells(o, o.kind().Fields)
		}
	}
	a.findLinks()
}

// reach returns the kind of the rows that a member leads to, through any envelope, and whether there may be many.
func (m *member) reach(depth int) (target *kind, many bool) {
	c := m.class()
	if c == nil || depth > deepestPart {
		return nil, false
	}
	if c.kind != nil {
		return c.kind, m.isArray()
	}
	for _, inner := range pick.Preferring(c.members, func(inner *member) bool { return names.Stem(inner.noun) == names.Stem(m.noun) }) {
		if !graphql.IsHolder(inner.name) && (m.owner != nil || depth > 0) {
			continue // Only a root's envelope may name its rows as it likes.
		}
		if target, many := inner.reach(depth + 1); target != nil {
			return target, many || m.isArray()
		}
	}
	return nil, false
}

// rows returns the entities of a kind that a use leads to, and whether it selected them at all.
func (u *use) rows(k *kind) (rows []*object, selected bool) {
	if len(u.objects) == 0 {
		return nil, u.field.Selects
	}
	for _, o := range u.objects {
		if o.kind() != nil {
			rows, selected = append(rows, o), true
			continue
		}
		for _, inner := range o.uses {
			if target, _ := o.member(inner).reach(1); target == k {
				found, is := inner.rows(k)
				rows, selected = append(rows, found...), selected || is
				break
			}
		}
	}
	return rows, selected
}

// addFields adds the members of an entity's class, or of a group in it.
func (a *api) addFields(k *kind, c *class, fields graph.Fields, prefix []string, depth int) {
	for _, m := range c.members {
		if m.name == graphql.TypeName {
			continue
		}
		f := &graph.Field{Name: m.uses[0].field.Name, Column: columnName(prefix, m.name), Selects: m.selects()}
		target, many := m.reach(0)
		switch inner := m.class(); {
		case target != nil && m.field != nil:
			continue // It is in a group that another entity has too, and leads from that one.
		case target != nil:
			a.addLink(k, c, m, f, target, many)
		case counted(c, m) != nil:
			continue // It gets the link of the rows that it counts.
		case inner != nil && len(inner.objects) > 0 && !m.isArray() && depth < deepestPart:
			f.Group, f.GroupType = graph.Fields{}, inner.typeName
			f.Nullable = pick.Some(m.uses, func(u *use) bool { return u.value.Kind() == jsonview.Null })
			within := prefix
			if m.name != graph.Attributes {
				within = append(slices.Clip(prefix), m.name)
			}
			a.addFields(k, inner, f.Group, within, depth+1)
		default:
			k.Columns[model.Fold(f.Column)] = f
			if blank := pick.First(m.uses, func(u *use) bool { return u.value.Raw() == "null" || u.value.Raw() == "[]" }); blank != nil {
				f.Blank = blank.value
			}
		}
		fields[m.name] = f
	}
	for _, m := range c.members {
		if rows := counted(c, m); rows != nil && m.field == nil && rows.field != nil {
			m.field = &graph.Field{Name: m.name, Target: rows.target.Type, List: &graph.List{Many: true}}
			m.target, m.counts = rows.target, rows
			fields[m.name], a.links = m.field, append(a.links, m)
		}
	}
}

// columnName spells a field with its groups and arguments as one name: address_city, body_format_HTML.
func columnName(prefix []string, name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`{}[]":, #@`, r) })
	return strings.Join(slices.Concat(prefix, parts), "_")
}

// counted returns the member whose rows another one of the class only counts, or nil.
//
//	booksCount and books_aggregate count books
func counted(c *class, m *member) *member {
	if target, _ := m.reach(0); target != nil || !countWords.HasAny(names.Split(m.name)) {
		return nil
	}
	return pick.First(c.members, func(other *member) bool {
		_, many := other.reach(0)
		return many && names.Stem(other.noun) == names.Stem(m.noun)
	})
}

func entitiesIn(u *use, found []*object) []*object {
	if u == nil {
		return nil
	}
	for _, o := range u.objects {
		if o.kind() != nil {
			found = append(found, o)
		}
	}
	for _, o := range u.objects {
		for _, inner := range o.uses {
			found = entitiesIn(inner, found)
		}
	}
	return found
}

// readCells gives an entity the columns that it shows in one object, which is itself or a group in it.
func (o *object) readCells(in *object, fields graph.Fields) {
	for _, u := range in.uses {
		m := in.member(u)
		f := fields[m.name]
		switch {
		case f == nil, f.Template != nil:
		case f.Group != nil && len(u.objects) == 1:
			o.readCells(u.objects[0], f.Group)
		case f.Group != nil:
			o.clear(f.Group)
		case f.Target == nil && f.Selects:
			// A narrower selection would pass for a change.
			if m.isWidest(u) {
				o.cells.Set(f.Column, graphql.Plain(u.field, u.value))
			}
		case f.Target == nil:
			o.cells.Set(f.Column, u.value)
		case f.Link == graph.ToOne:
			if rows, selected := u.rows(m.target); len(rows) > 0 {
				o.cells.Set(f.Column, rows[0].key)
			} else if selected {
				o.cells.Set(f.Column, model.Null)
			}
		}
	}
}

// clear makes every column of a group null.
func (o *object) clear(group graph.Fields) {
	for _, name := range slices.Sorted(maps.Keys(group)) {
		if f := group[name]; f.Group != nil {
			o.clear(f.Group)
		} else if f.Target == nil || f.Link == graph.ToOne {
			o.cells.Set(f.Column, model.Null)
		}
	}
}

// isWidest reports whether a use selects as much of a column's value as any other does.
func (m *member) isWidest(u *use) bool {
	isWider := func(other *use) bool { return width(other.field) > width(u.field) }
	return model.IsBlank(u.value) || !pick.Some(pick.Sample(m.uses, usesSearched), isWider)
}

func width(f *graphql.Field) int {
	n := 1
	for _, inner := range f.Fields {
		n += width(inner)
	}
	return n
}
