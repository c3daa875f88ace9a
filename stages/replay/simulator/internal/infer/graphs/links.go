package graphs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var linkRule = decide.Rule{
	Name:    "link-of-field",
	Doc:     "a field that lists entities has those that link back to its owner if they do, and otherwise holds their keys",
	Example: `{ author { books { id } } } and { book { author { id } } }`,
}

// addLink makes a member lead to rows. A link to one has its column at once, and any other in findLinks.
func (a *api) addLink(k *kind, c *class, m *member, f *graph.Field, target *kind, many bool) {
	m.field, m.from, m.target = f, k, target
	a.links = append(a.links, m)
	f.Target, f.List, f.Selects = target.Type, &graph.List{Many: many}, false
	f.Blank = model.Null
	if many || m.looksUp() {
		return
	}
	f.Link = graph.ToOne
	if shown := pick.First(c.members, func(other *member) bool { return isIDOf(other.name, m.name) && !other.selects() }); shown != nil {
		f.Column = strings.TrimSuffix(f.Column, m.name) + shown.name
	} else {
		f.Column = k.inputFor(f.Column, f.Column+"Id")
	}
	k.links = append(k.links, f)
}

// looksUp reports whether a member finds one of its owner's rows: each use is sent a field of the rows that it leads to.
//
//	shelf { book(number: 3) { title } }
func (m *member) looksUp() bool {
	return pick.Every(m.uses, func(u *use) bool {
		return pick.Some(graph.Flatten(u.field.Arguments), func(argument model.Cell) bool {
			name, _ := graph.FilterMember(argument.Column)
			return name == m.target.Key || m.target.class.member(name) != nil
		})
	})
}

// isIDOf reports whether a name is another's with "id" or "ids" after it.
func isIDOf(name, of string) bool {
	parts := names.Split(name)
	return len(parts) > 1 && names.Singular(names.Last(parts)) == "id" && names.Stem(parts[:len(parts)-1]) == names.StemOf(of)
}

// inputFor returns the name under which the ids of a link were sent, or else a given one.
//
//	for the link "author", it is "author_id" if some mutation was sent that
func (k *kind) inputFor(link, otherwise string) string {
	return cmp.Or(pick.First(k.inputs, func(input string) bool { return isIDOf(input, link) }), otherwise)
}

// findLinks decides how each field that lists entities finds them, and adds the cells that follow from that.
func (a *api) findLinks() {
	many := pick.Filter(a.links, func(m *member) bool { return m.field.Link != graph.ToOne && m.counts == nil })
	// The side that is written holds the keys.
	for _, m := range pick.Preferring(many, (*member).isSent) {
		m.findLink(many)
		text := "has the rows whose keys are in " + m.field.Column
		if m.field.Link == graph.Inverse {
			text = "has the rows that name it in " + m.field.Column
		}
		decide.Structure(a.app, decision(m.title(), "link", linkRule, text, m.uses))
	}
	for _, m := range a.links {
		if m.counts != nil {
			m.from, m.field.Link, m.field.Column = m.counts.from, m.counts.field.Link, m.counts.field.Column
		}
	}
	for _, k := range a.kinds {
		for _, f := range k.links {
			k.Columns[model.Fold(f.Column)] = f
			if k.Columns[model.Fold(f.Name)] == nil {
				k.Columns[model.Fold(f.Name)] = f
			}
			if k.Joins && len(k.Joined) < 2 {
				k.Joined = append(k.Joined, f.Column)
			}
		}
	}
	for _, m := range many {
		m.addCells()
	}
	for _, k := range pick.Filter(a.kinds, func(k *kind) bool { return k.Joins }) {
		for _, o := range k.class.objects {
			o.key = k.joinKey(o.cells.Get)
		}
	}
}

func (m *member) title() string {
	if m.from == nil {
		return m.name
	}
	return m.from.String() + "." + m.name
}

// isSent reports whether a link is among what its owner's root fields were sent.
func (m *member) isSent() bool {
	return pick.Some(m.from.inputs, func(input string) bool { return input == m.name || isIDOf(input, m.name) })
}

// findLink decides which side of a link to many rows holds the keys.
func (m *member) findLink(many []*member) {
	f, child := m.field, m.target
	f.Link = graph.Inverse
	mirror := pick.First(many, func(other *member) bool {
		// For book.tags, book.tagsConnection is the same link and tag.books is its reverse.
		isSame := other.from == m.from && other.target == child && names.Stem(other.noun) == names.Stem(m.noun)
		isReverse := other.from == child && other.target == m.from && child != m.from
		return other != m && other.field.Link == graph.ToMany && (isSame || isReverse)
	})
	switch back := m.backLink(); {
	case back != nil:
		f.Column = back.Column
	case mirror != nil && mirror.from == m.from:
		f.Link, f.Column = graph.ToMany, mirror.field.Column
	case mirror != nil:
		f.Column = mirror.field.Column
	case child.Joins || !m.isSent() && m.hasOwnRows():
		f.Column = child.addBackLink(m.from).Column
	default:
		f.Link, f.Column = graph.ToMany, m.from.inputFor(m.name, names.Singular(f.Column)+"Ids")
		m.from.links = append(m.from.links, f)
	}
}

// backLink returns the link by which the rows that a member lists name their owner, or nil.
func (m *member) backLink() (best *graph.Field) {
	most := -1
	for _, f := range m.target.links {
		if f.Target != m.from.Type || f.Link != graph.ToOne {
			continue
		}
		held := map[string][]string{}
		for _, o := range m.target.class.objects {
			if v := o.cells.Get(f.Column); v.Exists() && o.key.Exists() {
				held[o.key.Text()] = pick.AppendNew(held[o.key.Text()], v.Text())
			}
		}
		agree, disagree := 0, 0
		m.eachPair(func(owner, row *object) {
			if values := held[row.key.Text()]; slices.Contains(values, owner.key.Text()) {
				agree++
			} else if len(values) > 0 {
				disagree++
			}
		})
		// A row may have moved between the answers that show each side.
		const agreeingPerMoved = 4
		if score := agree - disagree; disagree*agreeingPerMoved <= agree && score > most {
			best, most = f, score
		}
	}
	return best
}

// eachPair visits each entity that a member listed, with an owner whose key is known.
func (m *member) eachPair(visit func(owner, row *object)) {
	for _, u := range m.uses {
		rows, _ := u.rows(m.target)
		for _, row := range rows {
			if owner := u.entity(); owner.key.Exists() {
				visit(owner, row)
			}
		}
	}
}

// entity returns the entity that a use is a field of, perhaps inside a group.
func (u *use) entity() *object {
	for u.owner.kind() == nil && u.owner.in.owner != nil {
		u = u.owner.in
	}
	return u.owner
}

// hasOwnRows reports whether the rows that a member lists seem to have one owner each: they are sent its key, or else
// no answer has one under two.
func (m *member) hasOwnRows() bool {
	if m.target.nameFor(m.from) != "" {
		return true
	}
	owners, isShared := map[string]string{}, false
	m.eachPair(func(owner, row *object) {
		earlier, seen := owners[row.key.Text()]
		isShared = isShared || seen && row.key.Exists() && earlier != owner.key.Text()
		owners[row.key.Text()] = owner.key.Text()
	})
	return !isShared
}

// nameFor returns the column or the input that is named for one row of another kind, or "".
func (k *kind) nameFor(other *kind) string {
	var known []string
	for _, m := range k.class.members {
		if !m.selects() {
			known = append(known, m.name)
		}
	}
	return pick.First(append(known, k.inputs...), func(name string) bool {
		isPlural := names.IsPlural(names.Split(name))
		isLink := k.Fields[name] != nil && k.Fields[name].Target != nil
		return !isPlural && !isLink && other != k && words.Stem(name) == words.Stem(other.Noun)
	})
}

// addBackLink gives a kind a link to its owner, which no field showed.
func (k *kind) addBackLink(owner *kind) *graph.Field {
	name := strings.ReplaceAll(owner.Noun, "-", "_")
	column := cmp.Or(k.nameFor(owner), name+"Id")
	if owner == k {
		name, column = "parent", k.inputFor("parent", "parentId")
	}
	for pick.Some(k.links, func(f *graph.Field) bool { return f.Column == column }) {
		column = "other_" + column
	}
	f := &graph.Field{Name: name, Column: column, Link: graph.ToOne, Target: owner.Type, List: &graph.List{}}
	k.links = append(k.links, f)
	return f
}

// addCells adds what a member's lists show of the column behind it.
func (m *member) addCells() {
	f := m.field
	if f.Link == graph.Inverse {
		if back := m.target.Columns[model.Fold(f.Column)]; back.Link == graph.ToOne {
			m.eachPair(func(owner, row *object) { row.cells.Set(f.Column, owner.key) })
		}
		return
	}
	for _, u := range m.uses {
		rows, selected := u.rows(m.target)
		keys := make([]model.Value, len(rows))
		for i, row := range rows {
			keys[i] = row.key
		}
		if selected && showsAll(u, len(rows)) && pick.Every(keys, model.Value.Exists) {
			u.entity().cells.Set(f.Column, model.ArrayOf(keys))
		}
	}
}

// showsAll reports whether a use that listed so many rows has no argument that may have left some out.
func showsAll(u *use, listed int) bool {
	return pick.Every(graph.Flatten(u.field.Arguments), func(argument model.Cell) bool {
		limit, _ := argument.Value.Int()
		role := graph.RoleOf(argument.Column, argument.Value)
		return role == graph.Sorts || role == graph.Directs || role == graph.Limits && int64(listed) < limit
	})
}
