package layout

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// IDOf returns the member that is an object's own id, or "".
func IDOf(object jsonview.Value) (id string) {
	for name, v := range object.Members() {
		if !mayNameID(name) || !IsKey(v) || !words.IDs.Has(name) {
			continue
		}
		if id == "" || words.KeyRank(name) < words.KeyRank(id) {
			id = name
		}
	}
	return id
}

// IDNamed is IDOf for an object that goes by a noun, whose id may be named for that: "hostid" in hosts.
func IDNamed(object jsonview.Value, noun string) string {
	if id := IDOf(object); id != "" {
		return id
	}
	for name, v := range object.Members() {
		if IsKey(v) && strings.HasSuffix(model.Fold(name), "id") && words.Stem(name) == words.Stem(noun) {
			return name
		}
	}
	return ""
}

// mayNameID rules out most names without folding them, since IDOf reads every member of every object.
func mayNameID(name string) bool {
	if len(name) > len("document_id") || name == words.LinkedID {
		return false
	}
	return name == "pk" || strings.HasSuffix(name, "d") || strings.HasSuffix(name, "D")
}

// KeyOf returns the member that tells apart the objects of a list, or "". An id comes first; then the preferred member,
// or one that is named after the list's noun; then a name.
func KeyOf(objects []jsonview.Value, noun, preferred string) string {
	// Ranks are doubled, to leave room between the ids and the names.
	rank := func(name string) int {
		usual := words.KeyRank(name)
		isID := usual < len(words.IDs)
		if !isID && (name == preferred || words.Stem(name) == words.Stem(noun)) {
			return 2*len(words.IDs) - 1
		}
		return 2 * usual
	}
	var candidates []string
	for name := range objects[0].Members() {
		if rank(name) < 2*words.OtherRank {
			candidates = append(candidates, name)
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return rank(a) - rank(b) })
	return pick.First(candidates, func(name string) bool { return tellsApart(objects, name) })
}

// tellsApart reports whether each object has a key of its own in a member.
func tellsApart(objects []jsonview.Value, member string) bool {
	seen := map[string]bool{}
	for _, object := range objects {
		v := object.Get(member)
		if !IsKey(v) || seen[v.Text()] {
			return false
		}
		seen[v.Text()] = true
	}
	return true
}

// KeysOf returns a member of an object, or of each in an array. It returns any other value as it is.
//
//	[{"id": 1, "name": "bug"}, {"id": 2, "name": "idea"}] by id is [1, 2]
func KeysOf(v jsonview.Value, member string) jsonview.Value {
	switch v.Kind() {
	case jsonview.Object:
		return v.Get(member)
	case jsonview.Array:
		keys := model.Elements(v)
		for i := range keys {
			keys[i] = KeysOf(keys[i], member)
		}
		return model.ArrayOf(keys)
	}
	return v
}
