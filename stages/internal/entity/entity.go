// Package entity reads what a JSON object says about itself: its id, its kind, and whether another is the same thing.
package entity

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// MaxMembers bounds every search among an object's members, so that a wide one costs no more than its width.
const MaxMembers = 256

// OwnID returns the member that is an object's own id, or an absent value.
func OwnID(object jsonview.Value) jsonview.Value {
	member := object.First()
	for n := 0; n < MaxMembers && member.Exists(); n, member = n+1, member.Next() {
		if names.IsOwnID(member.Key()) && scalar.IDText(member) != "" {
			return member
		}
	}
	return jsonview.Value{}
}

// IDOf returns the text of an object's own id, or "".
func IDOf(object jsonview.Value) string { return scalar.IDText(OwnID(object)) }

// IsStub reports whether an object shows nothing but its id, and perhaps its GraphQL type.
func IsStub(object jsonview.Value) bool {
	n := object.Len()
	return (n == 1 || n == 2 && object.Get("__typename").Exists()) && OwnID(object).Exists()
}

// Children returns an array's elements, or an object's members.
func Children(v jsonview.Value) []jsonview.Value {
	all := make([]jsonview.Value, 0, v.Len())
	for child := v.First(); child.Exists(); child = child.Next() {
		all = append(all, child)
	}
	return all
}

// KeysOf returns the keys of an object's members.
func KeysOf(members []jsonview.Value) map[string]bool {
	keys := make(map[string]bool, len(members))
	for _, member := range members {
		keys[member.Key()] = true
	}
	return keys
}

// SharedKeys counts the members of one object whose keys the other has too.
func SharedKeys(a, b []jsonview.Value) int {
	keys, shared := KeysOf(b), 0
	for _, member := range a {
		if keys[member.Key()] {
			shared++
		}
	}
	return shared
}

// resourceMembers are all that a JSON:API resource may have.
var resourceMembers = names.SetOf("type id lid attributes relationships links meta")

// DeclaredType returns the type that an object says it is of, as GraphQL and JSON:API have it, or "".
//
//	{"__typename": "Book", …} or {"type": "books", "id": "7", "attributes": …}
func DeclaredType(object jsonview.Value) string {
	name, isResource := "", true
	member := object.First()
	for n := 0; n < MaxMembers && member.Exists(); n, member = n+1, member.Next() {
		key, isString := member.Key(), member.Kind() == jsonview.String
		switch {
		case key == "__typename" && isString:
			return member.Text()
		case key == "type" && isString:
			name = member.Text()
		case key == "id":
			isResource = isResource && isString
		default:
			isResource = isResource && resourceMembers[key]
		}
	}
	if !isResource {
		return ""
	}
	return name
}

// kindNames may say what kind of thing an object is. They may also be mere data.
var kindNames = []string{"type", "kind", "object", "model", "_type", "resource_type", "resourceType", "entity_type", "entityType"}

// KindTag returns "#" and the kind that an object may say it is, or "".
//
//	{"kind": "writer", …} gives "#writer"
func KindTag(object jsonview.Value) string {
	for _, name := range kindNames {
		if kind := object.Get(name); kind.Kind() == jsonview.String {
			return "#" + kind.Text()
		}
	}
	return ""
}

// minSortedID is the shortest random id that an order is put down to. It leaves out colours, which people do sort by.
const minSortedID = 7

// SortedByRandomID reports whether an array's elements, two or more, are in the order of ids that look random,
// with or without regard to case.
//
//	[{"id": "1a7f3c9e"}, {"id": "8b2d4e6f"}]
func SortedByRandomID(array jsonview.Value, descending bool) bool {
	if array.Kind() != jsonview.Array {
		return false
	}
	last, anyRandom, exact, folded := "", false, true, true
	for element := array.First(); element.Exists(); element = element.Next() {
		id := scalar.IDText(element)
		if element.Kind() == jsonview.Object {
			id = IDOf(element)
		}
		if id == "" || scalar.IsCounter(id) {
			return false
		}
		if last != "" {
			exact = exact && (last < id) != descending
			folded = folded && (strings.ToLower(last) < strings.ToLower(id)) != descending
		}
		if !exact && !folded {
			return false
		}
		last, anyRandom = id, anyRandom || scalar.LooksRandom(id, minSortedID)
	}
	return anyRandom && array.First().Next().Exists()
}
