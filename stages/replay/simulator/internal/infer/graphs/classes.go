package graphs

import (
	"cmp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A class is the objects that are taken to be of one GraphQL type. At first, each path of fields has its own.
type class struct {
	// merged is the class that this one was united into, or nil. See find.
	merged  *class
	objects []*object
	members []*member
	// via holds the members whose values its objects are.
	via []*member
	// typeName is "" if no answer gave it. nouns holds what the fields that lead to it call it.
	typeName string
	nouns    [][]string
	// id is the result of idMember, once it is known.
	id *string
	// kind is nil unless its objects are entities.
	kind *kind
}

// A member is a field of a class, or a root field, with every use of it.
type member struct {
	// name is from memberName.
	name string
	uses []*use
	// classes holds those of its objects: one, unless they have several types, or none if it selects nothing.
	classes []*class
	// owner is nil for a root. noun is what it calls the rows that it leads to.
	owner   *class
	noun    []string
	mutates bool

	// field is what it became, if it leads to rows. from is the kind that has it, or nil, and target that of the rows.
	field        *graph.Field
	from, target *kind
	// counts is the member whose rows it only counts, or nil.
	counts *member
}

// A use is a field that one recorded object answered.
type use struct {
	call  *call
	field *graphql.Field
	value model.Value
	// owner is nil for a root. objects holds the value, or its elements, if the field selects from them.
	owner   *object
	objects []*object
}

// An object is one in a recorded answer.
type object struct {
	class *class
	value model.Value
	in    *use
	uses  []*use
	// key is that of an entity, or absent if the answer does not tell which it is. cells holds the columns that it shows.
	key   model.Value
	cells graph.Object
}

// find returns the class that this one is now a part of, which may be itself.
func (c *class) find() *class {
	for c.merged != nil {
		c = c.merged
	}
	return c
}

func (c *class) member(name string) *member {
	return pick.First(c.members, func(m *member) bool { return m.name == name })
}

// class returns the class of a member's objects, or nil if it has none or several.
func (m *member) class() *class {
	if len(m.classes) == 0 || pick.Some(m.classes, func(c *class) bool { return c.find() != m.classes[0].find() }) {
		return nil
	}
	return m.classes[0].find()
}

// isMutation reports whether a member is a mutation's root field, and no field inside its payload.
func (m *member) isMutation() bool { return m.mutates && m.owner == nil }

func (m *member) selects() bool { return len(m.classes) > 0 }

func (m *member) isArray() bool {
	return pick.Some(m.uses, func(u *use) bool { return u.value.Kind() == jsonview.Array })
}

func (o *object) kind() *kind { return o.class.find().kind }

// member returns the member of the object's class that a use belongs to.
func (o *object) member(u *use) *member {
	c := o.class.find()
	if u.field.Selects {
		return cmp.Or(c.member(u.field.Name+graph.AsObjects), c.member(u.field.Name))
	}
	return c.member(memberName(u.field))
}

// splitMixed makes two members of one that is a scalar in some uses and an object in others. That happens where two
// GraphQL types show one entity.
//
//	list { tags } and single { tags { name } }
func (c *class) splitMixed() {
	for _, m := range c.members {
		scalars := pick.Filter(m.uses, func(u *use) bool { return !u.field.Selects })
		if m.selects() && len(scalars) > 0 {
			c.members = append(c.members, &member{name: m.name, uses: scalars, owner: m.owner, noun: m.noun})
			m.name, m.uses = m.name+graph.AsObjects, pick.Filter(m.uses, func(u *use) bool { return u.field.Selects })
		}
	}
}

// get returns the value of a field that selects nothing, under whatever alias.
func (o *object) get(name string) model.Value {
	if u := pick.First(o.uses, func(u *use) bool { return u.field.Name == name && !u.field.Selects }); u != nil {
		return u.value
	}
	return model.Value{}
}

// memberName returns a field's name. That of a scalar includes its arguments, since body(format: HTML) is a column of its
// own. That of a count does not, since its arguments filter the rows.
func memberName(f *graphql.Field) string {
	if f.Selects || countWords.HasAny(names.Split(f.Name)) {
		return f.Name
	}
	return f.Call()
}

// findClasses makes a tree of each successful answer, and a class for each path of fields.
func (a *api) findClasses() {
	for _, r := range a.roots {
		for _, c := range r.calls {
			if !c.Failed && !strings.HasPrefix(r.name, "__") { // Introspection shows no entities.
				c.use = &use{call: c, field: c.Field(), value: c.value}
				r.uses = append(r.uses, c.use)
			}
		}
		a.grow(r.member)
	}
}

// grow finds the objects of a member, and theirs in turn.
func (a *api) grow(m *member) {
	var objects []*object
	var typeNames []string
	for _, u := range m.uses {
		for _, v := range graph.Each(u.value) {
			if u.field.Selects && v.Kind() == jsonview.Object {
				u.objects = append(u.objects, newObject(u, v))
			}
		}
		objects = append(objects, u.objects...)
	}
	if !pick.Some(m.uses, func(u *use) bool { return u.field.Selects }) {
		return
	}
	for _, o := range objects {
		if name := o.get(graphql.TypeName).Text(); name != "" {
			typeNames = pick.AppendNew(typeNames, name)
		}
	}
	if len(typeNames) <= 1 {
		a.addClass(m, append(typeNames, "")[0], objects)
		return
	}
	for _, name := range append(typeNames, "") {
		if own := pick.Filter(objects, func(o *object) bool { return o.get(graphql.TypeName).Text() == name }); len(own) > 0 {
			a.addClass(m, name, own)
		}
	}
}

func newObject(in *use, v model.Value) *object {
	o := &object{value: v, in: in}
	for _, f := range graphql.Shown(in.field.Fields, v) {
		o.uses = append(o.uses, &use{call: in.call, field: f, value: v.Get(f.Key), owner: o})
	}
	return o
}

func (a *api) addClass(via *member, typeName string, objects []*object) {
	c := &class{objects: objects, via: []*member{via}, typeName: typeName, nouns: [][]string{via.noun}}
	a.classes, via.classes = append(a.classes, c), append(via.classes, c)
	for _, o := range objects {
		o.class = c
		for _, u := range o.uses {
			m := c.member(memberName(u.field))
			if m == nil {
				m = &member{name: memberName(u.field), owner: c, mutates: via.mutates}
				c.members = append(c.members, m)
			}
			m.uses = append(m.uses, u)
		}
	}
	for _, m := range c.members {
		m.noun = graphql.Noun(names.Split(m.name))
		if graphql.IsHolder(m.name) && c.idMember() == "" {
			m.noun = via.noun
		}
		a.grow(m)
	}
}

// countWords name a number of rows.
var countWords = names.SetOf("count aggregate aggregated total")
