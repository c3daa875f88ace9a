package layout

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// FindEcho returns the shallowest object that has a text, and the members that have it, the likeliest key first.
func FindEcho(body jsonview.Value, text string) (at model.Path, fields []string) {
	const maxDepth, maxPlaces = 3, 32
	type place struct {
		at model.Path
		v  jsonview.Value
	}
	for queue := []place{{nil, body}}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if only := here.v.First(); here.v.Kind() == jsonview.Array && only.Exists() && !only.Next().Exists() {
			here = place{here.at.Then("0"), only}
		}
		isEntity := IDOf(here.v) != "" // what is inside an entity is not the entity
		for name, v := range here.v.Members() {
			if IsKey(v) && v.Text() == text && !words.Types.Has(name) {
				fields = append(fields, name)
			} else if !v.IsScalar() && !isEntity && len(here.at) < maxDepth && len(queue) < maxPlaces {
				queue = append(queue, place{here.at.Then(name), v})
			}
		}
		if len(fields) > 0 {
			slices.SortStableFunc(fields, func(a, b string) int { return words.KeyRank(a) - words.KeyRank(b) })
			return here.at, fields
		}
	}
	return nil, nil
}

// IDOf returns the member that is an object's own id, or "".
func IDOf(object jsonview.Value) (id string) {
	const longest = len("document_id")
	for name, v := range object.Members() {
		if name != "" && len(name) <= longest && (name[len(name)-1]|0x20 == 'd' || name == "pk") && IsKey(v) && words.IDs.Has(name) && (id == "" || words.KeyRank(name) < words.KeyRank(id)) {
			id = name
		}
	}
	return id
}

// KeyOf returns the member that tells apart the objects of a list: an id, a preferred member, or a name.
func KeyOf(objects []jsonview.Value, noun, preferred string) string {
	rank := func(name string) int {
		if rank := words.KeyRank(name); rank < len(words.IDs) || name != preferred && words.Stem(name) != words.Stem(noun) {
			return 2 * rank
		}
		return 2*len(words.IDs) - 1
	}
	var names []string
	for name := range objects[0].Members() {
		if rank(name) < 2*words.OtherRank {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return pick.First(names, func(name string) bool {
		seen := map[string]bool{}
		return pick.Every(objects, func(object jsonview.Value) bool {
			v := object.Get(name)
			repeated := seen[v.Text()]
			seen[v.Text()] = true
			return IsKey(v) && !repeated
		})
	})
}

// FindList returns an answer's array of rows, which may be empty: the root, or the main array in an envelope.
func FindList(body jsonview.Value, noun string) (at model.Path, list jsonview.Value) {
	holdsRows := func(v jsonview.Value) bool {
		return v.Kind() == jsonview.Array && (!v.First().Exists() || v.First().Kind() == jsonview.Object)
	}
	if holdsRows(body) {
		return nil, body
	}
	best := 0
	var search func(object jsonview.Value, above model.Path)
	search = func(object jsonview.Value, above model.Path) {
		if IDOf(object) != "" {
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
			if words.Lists.Has(name) || words.Stem(name) == words.Stem(noun) || object.Len() == 1 && len(above) == 0 {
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

// Unwrap returns the object that an answer is about: the root, or the one inside a wrapper such as {"data": …}.
func Unwrap(body jsonview.Value) (at model.Path, object jsonview.Value) {
	for object = body; len(at) < 3 && object.Kind() == jsonview.Object && IDOf(object) == ""; {
		var inner jsonview.Value
		members := 0
		for _, v := range object.Members() {
			if members++; v.Kind() == jsonview.Object && len(v.Raw()) > len(inner.Raw()) {
				inner = v
			}
		}
		if !inner.Exists() || members > 1 && (members > 4 || IDOf(inner) == "" && !words.Lists.Has(inner.Key())) {
			break
		}
		at, object = at.Then(inner.Key()), inner
	}
	return at, object
}
