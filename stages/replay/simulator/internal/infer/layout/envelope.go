// Package layout finds things in one JSON body: its rows, its envelope, its keys. It keeps no state.
package layout

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// deepestEnvelope is how many objects may be wrapped round a payload, as in {"data": {"result": {"items": …}}}.
	deepestEnvelope = 3
	// widestWrapper is how many members a wrapper may have. An object with more is a thing in itself.
	widestWrapper = 4
)

// FindList returns an answer's array of rows, which may be empty: the root, or the main array in an envelope.
// That is one which is named as lists are, or after the noun, or else is most of the body.
//
//	{"total": 1, "items": [{"id": 7}]} has its list at items
func FindList(body jsonview.Value, noun string) (at model.Path, list jsonview.Value) {
	if holdsRows(body) {
		return nil, body
	}
	search := listSearch{noun: noun, bodySize: len(body.Raw())}
	search.in(body, nil)
	return search.at, search.list
}

func holdsRows(v jsonview.Value) bool {
	return v.Kind() == jsonview.Array && (!v.First().Exists() || v.First().Kind() == jsonview.Object)
}

// A listSearch holds the best array so far. Its score is its size, and the body's on top if its name suits a list.
type listSearch struct {
	noun     string
	bodySize int
	at       model.Path
	list     jsonview.Value
	score    int
}

func (s *listSearch) in(object jsonview.Value, above model.Path) {
	if IDOf(object) != "" {
		return // An entity's arrays are its fields.
	}
	for name, v := range object.Members() {
		if v.Kind() == jsonview.Object && len(above)+1 < deepestEnvelope {
			s.in(v, above.Then(name))
		}
		if !holdsRows(v) {
			continue
		}
		score := len(v.Raw())
		isAlone := len(above) == 0 && object.Len() == 1
		if isAlone || words.Lists.Has(name) || words.Stem(name) == words.Stem(s.noun) {
			score += s.bodySize
		}
		if score > s.score && 2*score > s.bodySize {
			s.score, s.at, s.list = score, above.Then(name), v
		}
	}
}

// Unwrap returns the object that an answer is about: the root, or the one inside a wrapper.
//
//	{"ok": true, "data": {"id": 7}} is about the object at data
func Unwrap(body jsonview.Value) (at model.Path, object jsonview.Value) {
	object = body
	for len(at) < deepestEnvelope {
		inner := wrapped(object)
		if !inner.Exists() {
			break
		}
		at, object = at.Then(inner.Key()), inner
	}
	return at, object
}

// wrapped returns the largest object inside a wrapper. It is absent if the value is no wrapper.
func wrapped(wrapper jsonview.Value) (inner jsonview.Value) {
	if wrapper.Kind() != jsonview.Object || IDOf(wrapper) != "" {
		return jsonview.Value{}
	}
	members := 0
	for _, v := range wrapper.Members() {
		members++
		if v.Kind() == jsonview.Object && len(v.Raw()) > len(inner.Raw()) {
			inner = v
		}
	}
	switch {
	case members == 1 || !inner.Exists():
		return inner
	case members <= widestWrapper && (IDOf(inner) != "" || words.Lists.Has(inner.Key())):
		return inner
	}
	return jsonview.Value{}
}
