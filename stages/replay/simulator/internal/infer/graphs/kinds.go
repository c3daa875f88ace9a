package graphs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// objectsSearched is how many objects of a class are compared with those of another. It is a cap on work.
const objectsSearched = 256

// A kind is a class whose objects are entities.
type kind struct {
	*graph.Type
	class *class
	// isSingle says that there is one such entity, which has no key. It is given one by madeKey.
	isSingle bool
	// inputs holds the names that were sent with the root fields that lead to it.
	inputs []string
	// links holds the fields whose columns hold keys.
	links []*graph.Field
	// read is the binding of the restated reads, and table what the later phases made of them.
	read  *model.Binding
	table *facts.Table
}

// ownKey is the key column of a kind that shows none.
const ownKey = "uuid"

// findKinds finds the classes whose objects are entities.
func (a *api) findKinds() {
	for _, c := range a.classes {
		c.splitMixed()
		if key := c.key(); key != "" && !a.isPartOfOwner(c) {
			a.addKind(c, key)
		}
	}
	for _, c := range a.classes {
		if c.kind == nil && c.joins() {
			a.addKind(c, ownKey).Joins = true
		} else if c.kind == nil && a.isSingle(c) {
			a.addKind(c, ownKey).isSingle = true
		}
	}
}

// idMember returns the member that is the class's id by its name, or "".
func (c *class) idMember() string {
	if c.id == nil {
		c.id = new(c.findID())
	}
	return *c.id
}

func (c *class) findID() string {
	if c.isPayload() && pick.Some(c.members, func(m *member) bool { return successWords[m.name] }) {
		return "" // {"id": 7, "success": true} is a receipt.
	}
	if c.isSummary() {
		return ""
	}
	ranked := []string{"id", "documentid", "uuid", "uid", names.Stem(c.nouns[0]) + "id", "nodeid"}
	for _, wanted := range ranked {
		if m := pick.First(c.members, func(m *member) bool { return model.Fold(m.name) == wanted && m.holdsKeys() }); m != nil {
			return m.name
		}
	}
	return ""
}

// isPayload reports whether a class's objects are what a mutation returns.
func (c *class) isPayload() bool { return c.via[0].isMutation() }

// isSummary reports whether a class has a figure for each of some columns, as max { id year } does.
func (c *class) isSummary() bool {
	name := c.via[0].name
	return c.via[0].owner != nil && (graph.IsSummary(name) || name == "count" || name == "countDistinct")
}

func (m *member) holdsKeys() bool {
	return !m.selects() && pick.Some(m.uses, func(u *use) bool { return layout.IsKey(u.value) })
}

// key returns the member that tells the class's objects apart, or "". Where there is no id, the objects that a root
// field lists or finds may go by a name.
func (c *class) key() string {
	if id := c.idMember(); id != "" {
		return id
	}
	isFromRoot := pick.Some(c.via, func(m *member) bool {
		isListed := m.isArray() || m.uses[0].field.Arguments.First().Exists() || m.name == "node"
		return !m.mutates && isListed && (m.owner == nil || graphql.IsHolder(m.name) && m.owner.find().isEnvelopeOfRoot())
	})
	if !isFromRoot || c.isEnvelope() {
		return ""
	}
	for _, name := range strings.Fields("key code slug sku handle login username email name title") {
		if m := c.member(name); m != nil && m.holdsKeys() && c.isToldApartBy(name) {
			return name
		}
	}
	return ""
}

func (c *class) isEnvelopeOfRoot() bool {
	via := c.via[0]
	return c.idMember() == "" && (via.owner == nil || graphql.IsHolder(via.name) && via.owner.isEnvelopeOfRoot())
}

// isToldApartBy reports whether no list has two objects with one value in a field.
func (c *class) isToldApartBy(name string) bool {
	type place struct {
		call *call
		text string
	}
	seen := map[place]*use{}
	for _, o := range c.objects {
		at := place{o.in.call, o.get(name).Text()}
		if at.text != "" && seen[at] == o.in {
			return false
		}
		seen[at] = o.in
	}
	return true
}

// isEnvelope reports whether a class only wraps rows or counts them.
func (c *class) isEnvelope() bool {
	if c.idMember() != "" {
		return false
	}
	return c.isSummary() || pick.Some(c.members, func(m *member) bool {
		holdsRows := m.selects() && names.Stem(m.noun) == names.Stem(c.nouns[0])
		counts := graph.Total.GoesBy(m.name) || m.name == "aggregate" || m.name == "affected_rows"
		return holdsRows || counts || successWords[m.name]
	})
}

func (c *class) isFromRoot() bool {
	return pick.Some(c.via, func(m *member) bool { return m.owner == nil || m.owner.isEnvelopeOfRoot() })
}

func (c *class) goesBy(noun []string) bool {
	stem := names.Stem(noun)
	return stem != "" && (names.StemOf(c.typeName) == stem || pick.Some(c.nouns, func(own []string) bool { return names.Stem(own) == stem }))
}

// isPartOfOwner reports whether a class's objects, though they have ids, are sent whole inside one field of their owner.
//
//	createOrder(data: {lines: [{product: "Tea", amount: 2}]}) { lines { id product amount } }
func (a *api) isPartOfOwner(c *class) bool {
	name := c.via[0].name
	if c.isFromRoot() || pick.Some(c.via, func(m *member) bool { return m.name != name }) {
		return false
	}
	return pick.Some(a.calls, func(sent *call) bool {
		found := false
		eachMember(sent.Field().Arguments, func(v model.Value) {
			if !sent.Mutates || v.Key() != name || v.Kind() != jsonview.Array {
				return
			}
			first := v.First().First().Key() // With [{id: 7}], it only links to rows.
			found = found || first != "id" && c.member(first) != nil
		})
		return found
	})
}

// eachMember visits the members of the objects in a value, at any depth.
func eachMember(v model.Value, visit func(model.Value)) {
	for child := v.First(); child.Exists(); child = child.Next() {
		if v.Kind() == jsonview.Object {
			visit(child)
		}
		eachMember(child, visit)
	}
}

// joins reports whether a class's objects have no key, are listed under an entity, and each lead to another.
//
//	book { bookTags { tag { id } } }
func (c *class) joins() bool {
	leadsOn := pick.Some(c.members, func(m *member) bool {
		return m.class() != nil && m.class().kind != nil && !m.isArray() && !graphql.IsHolder(m.name)
	})
	return leadsOn && !c.isEnvelope() && pick.Some(c.via, func(m *member) bool {
		isListed := m.isArray()
		for m.owner != nil && m.owner.find().kind == nil && graphql.IsHolder(m.name) {
			m = m.owner.via[0]
			isListed = isListed || m.isArray()
		}
		// It is named for both sides, or is written by itself. Otherwise it is a part of its owner.
		isOwn := len(c.nouns[0]) > 1 || c.isFromRoot()
		return isListed && isOwn && m.owner != nil && m.owner.find().kind != nil
	})
}

// isSingle reports whether a class is one object that a root field shows, and that a mutation is named for updating.
//
//	{ settings { theme } } and mutation { updateSettings(theme: "dark") }
func (a *api) isSingle(c *class) bool {
	isShown := pick.Some(c.via, func(m *member) bool { return m.owner == nil && !m.mutates && !m.isArray() && !m.takesArguments() })
	updatesIt := func(r *root) bool { return r.mutates && r.verb == protocol.Updating && c.goesBy(r.noun) }
	return isShown && !c.isEnvelope() && pick.Some(a.roots, updatesIt)
}

func (m *member) takesArguments() bool {
	return pick.Some(m.uses, func(u *use) bool { return graphql.Spell(u.field.Arguments) != "" })
}

func (a *api) addKind(c *class, key string) *kind {
	t := &graph.Type{
		Name: c.typeName, Key: key, KeyKind: jsonview.String, Conditions: map[string]bool{}, Fields: graph.Fields{}, Columns: graph.Fields{},
		Choices: map[string]*graph.Choice{},
	}
	k := &kind{Type: t, class: c}
	for _, o := range c.objects {
		if o.key = o.get(key); layout.IsKey(o.key) {
			t.KeyKind = o.key.Kind()
		}
		for _, u := range o.uses {
			for _, condition := range u.field.On {
				t.Conditions[condition] = true
			}
		}
	}
	t.Noun = c.noun()
	// With no __typename, the one condition that its fragments have is its name. Node is an interface of every type.
	if conditions := slices.Collect(maps.Keys(t.Conditions)); t.Name == "" && len(conditions) == 1 && conditions[0] != "Node" {
		t.Name = conditions[0]
	}
	for pick.Some(a.kinds, func(other *kind) bool { return other.Noun == t.Noun }) {
		t.Noun = "other-" + t.Noun
	}
	k.read = a.binding(t.Noun, protocol.Read, k, true)
	k.read.Collection, k.read.Key, k.read.Layout.Rows = a.endpoint+"/"+graph.Plural(t.Noun), key, model.Path{}
	c.kind, a.kinds, a.Types = k, append(a.kinds, k), append(a.Types, t)
	return k
}

// noun returns what a class is called, in the singular: by its type, or else by most root fields that lead to it.
func (c *class) noun() string {
	noun := slices.DeleteFunc(names.Split(c.typeName), func(word string) bool { return word == "entity" || word == "type" })
	if len(noun) == 0 {
		var called pick.Ballot[string]
		for _, m := range pick.Preferring(c.via, func(m *member) bool { return m.owner == nil && m.isArray() }) {
			if len(m.noun) > 0 && (m.owner == nil || m.owner.isEnvelopeOfRoot() || !c.isFromRoot()) {
				called.Add(names.Singular(strings.Join(m.noun, "-")))
			}
		}
		winner, _ := called.Winner()
		return cmp.Or(winner, "row")
	}
	return names.Singular(strings.Join(noun, "-"))
}

// kindNamed returns the kind that a noun stands for, or nil.
func (a *api) kindNamed(noun []string) *kind {
	return cmp.Or(
		pick.First(a.kinds, func(k *kind) bool { return names.StemOf(k.Noun) == names.Stem(noun) }),
		pick.First(a.kinds, func(k *kind) bool { return k.class.goesBy(noun) }),
	)
}
