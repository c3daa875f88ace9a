package graphs

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// sameType holds the tests that two classes are one type, in the order tried. shareAnEntity comes twice, since uniting
// by noun gives a class more objects to compare.
var sameType = []func(x, y *class) bool{haveOneName, shareAnEntity, haveOneNoun, shareAnEntity, showsPartOf, isWrittenBy}

// uniteClasses leaves one class for each type.
func (a *api) uniteClasses() {
	for _, same := range sameType {
		for _, x := range a.classes {
			for _, y := range a.classes {
				if x != y && x.merged == nil && y.merged == nil && same(x, y) {
					unite(x, y)
				}
			}
		}
	}
	a.classes = pick.Filter(a.classes, func(c *class) bool { return c.merged == nil })
}

// unite makes two classes one, and so too the classes of the members that both have.
func unite(kept, added *class) {
	kept, added = kept.find(), added.find()
	if kept == added {
		return
	}
	if kept.typeName != "" && added.typeName != "" && kept.typeName != added.typeName {
		return // The answers say that they are two types.
	}
	added.merged, kept.id = kept, nil
	kept.objects, kept.via = append(kept.objects, added.objects...), append(kept.via, added.via...)
	kept.typeName, kept.nouns = cmp.Or(kept.typeName, added.typeName), append(kept.nouns, added.nouns...)
	var pairs [][2]*class
	for _, m := range added.members {
		own := kept.member(m.name)
		if own == nil {
			kept.members = append(kept.members, m)
			continue
		}
		if own.class() != nil && m.class() != nil {
			pairs = append(pairs, [2]*class{own.class(), m.class()})
		}
		own.uses, own.classes = append(own.uses, m.uses...), append(own.classes, m.classes...)
	}
	for _, pair := range pairs {
		unite(pair[0], pair[1])
	}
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
		if same > 0 || isGlobalID(id) {
			alike++
		} else if different > 0 {
			unlike++
		}
	}
	return alike, unlike
}

// compare counts the telling values that two objects have alike, and those that differ. It skips the field except.
func (o *object) compare(other *object, except string) (same, different int) {
	for _, u := range o.uses {
		theirs := other.get(u.field.Name)
		if u.field.Selects || u.field.Name == except || u.field.Name == graphql.TypeName {
			continue
		}
		if !theirs.Exists() || !isTelling(u.value) {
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

// isGlobalID reports whether an id is one that no two types would share by chance: it is random, or encodes a type and a
// counter.
func isGlobalID(id string) bool {
	const shortestEncoded = len("Qm9vazo3") // "Book:7"
	return words.LooksRandom(id) || numberIn(id) != "" && len(id) >= shortestEncoded
}

// isTelling reports whether a value says which entity has it. A time does not, since rows that were seeded together share it.
func isTelling(v model.Value) bool {
	return v.Kind() == jsonview.String && layout.IsDistinctive(v) && !layout.IsTime(v)
}

// shareAnEntity reports whether two classes show the same entities, as book.author and users may.
func shareAnEntity(x, y *class) bool {
	alike, unlike := compare(x, y)
	return alike > unlike
}

// haveOneNoun reports whether the fields that lead to two classes call them the same, and their entities do not differ.
//
//	books { id title } and book(id: 7) { year }
func haveOneNoun(x, y *class) bool {
	if x.isEnvelope() || y.isEnvelope() || !pick.Some(y.nouns, x.goesBy) {
		return false
	}
	xHasID, yHasID := x.idMember() != "", y.idMember() != ""
	if !xHasID && yHasID {
		return false // The pair is tried the other way round, so that the class with the id is kept.
	}
	if xHasID && !yHasID && y.isPayloadWithout(x) {
		return false // It wraps the entity, as updateBook { book { id } } does.
	}
	sharesMember := pick.Some(y.members, func(m *member) bool { return x.member(m.name) != nil })
	if !xHasID && !sharesMember && len(y.nouns[0]) <= 1 {
		return false // One word, such as "settings", is too little to go by.
	}
	alike, unlike := compare(x, y)
	return unlike <= alike || x.isFromRoot() && y.isFromRoot()
}

// isPayloadWithout reports whether a class is a mutation's payload that has members which another class does not.
func (c *class) isPayloadWithout(other *class) bool {
	return c.isPayload() && pick.Some(c.members, func(m *member) bool { return m.name != graphql.TypeName && other.member(m.name) == nil })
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

// isWrittenBy reports whether y is only the payload of mutations whose names end with x's noun.
//
//	delete_books_item { id } and shelveBook { id } show books
func isWrittenBy(x, y *class) bool {
	if x.idMember() == "" || y.idMember() == "" || !pick.Every(y.via, (*member).isMutation) {
		return false
	}
	noun := withoutItem(y.nouns[0])
	isNamed := x.goesBy(noun) || len(noun) > 1 && x.goesBy(noun[len(noun)-1:])
	isRead := pick.Some(x.via, func(m *member) bool { return !m.mutates })
	if !isNamed || !isRead {
		return false
	}
	shared := pick.Filter(y.members, func(m *member) bool { return x.member(m.name) != nil })
	sharesMost := 2*len(shared) > len(y.members)
	alike, unlike := compare(x, y)
	return sharesMost && unlike <= alike
}

func withoutItem(noun []string) []string {
	if len(noun) > 1 && names.Singular(names.Last(noun)) == "item" {
		return noun[:len(noun)-1]
	}
	return noun
}
