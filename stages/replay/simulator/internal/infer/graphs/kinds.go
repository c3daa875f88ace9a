package graphs

import (
	"cmp"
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
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// objectsSearched is how many objects of a class are compared with those of another. It is a cap on work.
const objectsSearched = 256

// A kind is a class whose objects are entities.
type kind struct {
	*graph.Type
	class *class
	// isSingle says that there is one such entity, which has no key. Like one that joins others, it is given a key.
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

// findKinds unites the classes that are of one type, and finds those that are entities.
func (a *api) findKinds() {
	for _, same := range []func(x, y *class) bool{haveOneName, shareAnEntity, haveOneNoun, shareAnEntity, showsPartOf, isWrittenBy} {
		for _, x := range a.classes {
			for _, y := range a.classes {
				if x != y && x.merged == nil && y.merged == nil && same(x, y) {
					unite(x, y)
				}
			}
		}
	}
	a.classes = pick.Filter(a.classes, func(c *class) bool { return c.merged == nil })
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
	isPayload := c.via[0].owner == nil && c.via[0].mutates && pick.Some(c.members, func(m *member) bool { return successWords[m.name] })
	if isPayload {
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
		isNamedAlike := names.Stem(m.noun) == names.Stem(c.nouns[0])
		return m.selects() && isNamedAlike || graph.Total.GoesBy(m.name) || m.name == "aggregate" || m.name == "affected_rows" || successWords[m.name]
	})
}

func haveOneName(x, y *class) bool { return x.typeName != "" && x.typeName == y.typeName }

// compare counts the entities that two classes both show: those that are alike in something distinctive, and those
// that differ in all that both show of them.
func compare(x, y *class) (alike, unlike int) {
	key := x.idMember()
	if key == "" || key != y.idMember() {
		return 0, 0
	}
	byKey := map[string][]*object{}
	for _, o := range pick.Sample(x.objects, objectsSearched) {
		byKey[o.get(key).Text()] = append(byKey[o.get(key).Text()], o)
	}
	seen := map[string]bool{"": true}
	for _, o := range pick.Sample(y.objects, objectsSearched) {
		id := o.get(key).Text()
		if seen[id] || byKey[id] == nil {
			continue
		}
		seen[id] = true
		same, different := 0, 0
		for _, other := range byKey[id] {
			s, d := o.compare(other, key)
			same, different = max(same, s-d), max(different, d)
		}
		if same > 0 || words.LooksRandom(id) || numberIn(id) != "" && len(id) >= len("Qm9vazo3") {
			alike++
		} else if different > 0 {
			unlike++
		}
	}
	return alike, unlike
}

// compare counts the distinctive values, but for one, that two objects have alike, and those that differ.
func (o *object) compare(other *object, except string) (same, different int) {
	for _, u := range o.uses {
		theirs := other.get(u.field.Name)
		if u.field.Selects || u.field.Name == except || u.field.Name == graphql.TypeName || !theirs.Exists() || !isTelling(u.value) {
			continue
		}
		if theirs.Raw() == u.value.Raw() {
			same++
		} else {
			different++
		}
	}
	return same, different
}

// isTelling reports whether a value says which entity has it. Rows that were seeded together share their times.
func isTelling(v model.Value) bool {
	return v.Kind() == jsonview.String && layout.IsDistinctive(v) && !layout.IsTime(v)
}

// shareAnEntity reports whether two classes show the same entities, as book.author and users may.
func shareAnEntity(x, y *class) bool {
	alike, unlike := compare(x, y)
	return alike > unlike
}

// haveOneNoun reports whether the fields that lead to two classes call them the same, and their entities do not differ.
// The first has an id, or else neither has.
func haveOneNoun(x, y *class) bool {
	if x.isEnvelope() || y.isEnvelope() || x.idMember() == "" && y.idMember() != "" || !pick.Some(y.nouns, x.goesBy) {
		return false
	}
	if y.idMember() == "" && x.idMember() != "" && y.isPayloadWithout(x) {
		return false
	}
	sharesMember := pick.Some(y.members, func(m *member) bool { return x.member(m.name) != nil })
	alike, unlike := compare(x, y)
	return (sharesMember || x.idMember() != "" || len(y.nouns[0]) > 1) && (unlike <= alike || x.isFromRoot() && y.isFromRoot())
}

// isPayloadWithout reports whether a class is a mutation's payload that has members which another class does not.
func (c *class) isPayloadWithout(other *class) bool {
	isPayload := c.via[0].owner == nil && c.via[0].mutates
	return isPayload && pick.Some(c.members, func(m *member) bool { return m.name != graphql.TypeName && other.member(m.name) == nil })
}

func (c *class) isFromRoot() bool {
	return pick.Some(c.via, func(m *member) bool { return m.owner == nil || m.owner.isEnvelopeOfRoot() })
}

func (c *class) goesBy(noun []string) bool {
	stem := names.Stem(noun)
	return stem != "" && (names.StemOf(c.typeName) == stem || pick.Some(c.nouns, func(own []string) bool { return names.Stem(own) == stem }))
}

// showsPartOf reports whether each object of a class with no id repeats something distinctive of an entity of another.
//
//	book.writer {name} and users {id name}
func showsPartOf(x, y *class) bool {
	if x.idMember() == "" || y.idMember() != "" || len(y.objects) == 0 || y.isEnvelope() {
		return false
	}
	theirs := pick.Sample(x.objects, objectsSearched)
	return pick.Every(y.members, func(m *member) bool { return m.name == graphql.TypeName || x.member(m.name) != nil }) &&
		pick.Every(pick.Sample(y.objects, usesSearched), func(o *object) bool {
			return pick.Some(theirs, func(other *object) bool {
				same, different := o.compare(other, "")
				return same > 0 && different == 0
			})
		})
}

// isWrittenBy reports whether a class that only a mutation's name leads to is of another, which that name ends with.
//
//	delete_books_item { id } and shelveBook { id } show books
func isWrittenBy(x, y *class) bool {
	if x.idMember() == "" || y.idMember() == "" || pick.Some(y.via, func(m *member) bool { return !m.mutates || m.owner != nil }) {
		return false
	}
	noun := withoutItem(y.nouns[0])
	alike, unlike := compare(x, y)
	isNamed := x.goesBy(noun) || len(noun) > 1 && x.goesBy(noun[len(noun)-1:])
	return isNamed && unlike <= alike && pick.Some(x.via, func(m *member) bool { return !m.mutates }) &&
		2*len(pick.Filter(y.members, func(m *member) bool { return x.member(m.name) != nil })) > len(y.members)
}

func withoutItem(noun []string) []string {
	if len(noun) > 1 && names.Singular(names.Last(noun)) == "item" {
		return noun[:len(noun)-1]
	}
	return noun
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
			first := v.First().First()
			found = found || sent.Mutates && v.Key() == name && v.Kind() == jsonview.Array && first.Key() != "id" && c.member(first.Key()) != nil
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
		isOwn := len(c.nouns[0]) > 1 || pick.Some(c.via, func(m *member) bool { return m.owner == nil || m.owner.isEnvelopeOfRoot() })
		return isListed && isOwn && m.owner != nil && m.owner.find().kind != nil
	})
}

// isSingle reports whether a class is one object that a root field shows, and that a mutation is named for updating.
func (a *api) isSingle(c *class) bool {
	isShown := pick.Some(c.via, func(m *member) bool { return m.owner == nil && !m.mutates && !m.isArray() && !m.takesArguments() })
	return isShown && !c.isEnvelope() && pick.Some(a.roots, func(r *root) bool { return r.verb == protocol.Updating && r.mutates && c.goesBy(r.noun) })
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
	for condition := range t.Conditions {
		if t.Name == "" && len(t.Conditions) == 1 && condition != "Node" {
			t.Name = condition
		}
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
