package infer

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// otherRank is the keyRank of a name that suggests no key.
var otherRank = len(idWords) + len(nameWords)

// keyRank orders the members that may be a key: ids, then names, then the rest.
func keyRank(name string) int {
	folded := model.Fold(name)
	if at := slices.Index(idWords, folded); at >= 0 {
		return at
	}
	if at := slices.Index(nameWords, folded); at >= 0 {
		return len(idWords) + at
	}
	return otherRank
}

// endsLikeKey reports whether a name such as "clientId" or "project_key" ends in a word for a key.
func endsLikeKey(name string) bool {
	name = model.Fold(name)
	return some(keyEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

var keyEndings = words("id key name slug")

// findEcho returns the shallowest object that has a text, and the members that have it, the likeliest key first.
func findEcho(body value, text string) (at path, fields []string) {
	const maxDepth, maxPlaces = 3, 32
	type place struct {
		at path
		v  value
	}
	for queue := []place{{nil, body}}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if only := here.v.First(); here.v.Kind() == jsonview.Array && only.Exists() && !only.Next().Exists() {
			here = place{here.at.Then("0"), only}
		}
		isEntity := idOf(here.v) != "" // what is inside an entity is not the entity
		for name, v := range here.v.Members() {
			if isKey(v) && v.Text() == text && !typeWords.has(name) {
				fields = append(fields, name)
			} else if !v.IsScalar() && !isEntity && len(here.at) < maxDepth && len(queue) < maxPlaces {
				queue = append(queue, place{here.at.Then(name), v})
			}
		}
		if len(fields) > 0 {
			slices.SortStableFunc(fields, func(a, b string) int { return keyRank(a) - keyRank(b) })
			return here.at, fields
		}
	}
	return nil, nil
}

// idOf returns the member that is an object's own id, or "".
func idOf(object value) (id string) {
	const longest = len("document_id")
	for name, v := range object.Members() {
		if name != "" && len(name) <= longest && (name[len(name)-1]|0x20 == 'd' || name == "pk") && isKey(v) && idWords.has(name) && (id == "" || keyRank(name) < keyRank(id)) {
			id = name
		}
	}
	return id
}

// keyOf returns the member that tells apart the objects of a list: an id, a preferred member, or a name.
func keyOf(objects []value, noun, preferred string) string {
	rank := func(name string) int {
		if rank := keyRank(name); rank < len(idWords) || name != preferred && stem(name) != stem(noun) {
			return 2 * rank
		}
		return 2*len(idWords) - 1
	}
	var names []string
	for name := range objects[0].Members() {
		if rank(name) < 2*otherRank {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return first(names, func(name string) bool {
		seen := map[string]bool{}
		return every(objects, func(object value) bool {
			v := object.Get(name)
			repeated := seen[v.Text()]
			seen[v.Text()] = true
			return isKey(v) && !repeated
		})
	})
}

// findList returns an answer's array of rows, which may be empty: the root, or the main array in an envelope.
func findList(body value, noun string) (at path, list value) {
	holdsRows := func(v value) bool {
		return v.Kind() == jsonview.Array && (!v.First().Exists() || v.First().Kind() == jsonview.Object)
	}
	if holdsRows(body) {
		return nil, body
	}
	best := 0
	var search func(object value, above path)
	search = func(object value, above path) {
		if idOf(object) != "" {
			return
		}
		for name, v := range object.Members() {
			if v.Kind() == jsonview.Object && len(above) < 2 {
				search(v, above.Then(name))
			}
			if !holdsRows(v) {
				continue
			}
			score := len(v.Raw())
			if listWords.has(name) || stem(name) == stem(noun) || object.Len() == 1 && len(above) == 0 {
				score += len(body.Raw())
			}
			if score > best && 2*score > len(body.Raw()) {
				best, at, list = score, above.Then(name), v
			}
		}
	}
	search(body, nil)
	return at, list
}

// unwrap returns the object that an answer is about: the root, or the one inside a wrapper such as {"data": …}.
func unwrap(body value) (at path, object value) {
	for object = body; len(at) < 3 && object.Kind() == jsonview.Object && idOf(object) == ""; {
		var inner value
		members := 0
		for _, v := range object.Members() {
			if members++; v.Kind() == jsonview.Object && len(v.Raw()) > len(inner.Raw()) {
				inner = v
			}
		}
		if !inner.Exists() || members > 1 && (members > 4 || idOf(inner) == "" && !listWords.has(inner.Key())) {
			break
		}
		at, object = at.Then(inner.Key()), inner
	}
	return at, object
}
