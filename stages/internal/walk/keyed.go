package walk

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// object walks two objects. If their keys may be ids, it learns from them now, and leaves their comparison until the
// keys can be mapped.
//
//	{"7": {"name": "Ann"}} and {"9": {"name": "Ann"}} teach that 7 is 9
func (w *Walker) object(n *Node) {
	evident, objects := w.readKeys(n.Live)
	if !evident && (!objects || !w.Mode.AllowsAnyKeys()) {
		w.members(n)
		return
	}
	live, env := entity.Children(n.Live), entity.Children(n.Env)
	shared := entity.SharedKeys(live, env)
	if !evident && shared > 0 {
		w.members(n)
		return
	}
	if w.trying {
		w.failed = true
		return
	}
	if !w.learned && !n.Is(NoLearn) {
		teaching := *n
		teaching.Flags |= LearnOnly
		if !objects || !w.learnEntries(&teaching, live, env, shared) {
			w.entries(&teaching, func(key string) (string, bool) { return key, true })
		}
	}
	if !n.Is(LearnOnly) {
		w.Add(n, keyedObject)
	}
}

// readKeys reports whether an object has members and all their keys are plainly ids, and whether all are objects.
func (w *Walker) readKeys(object jsonview.Value) (evident, objects bool) {
	entry := object.First()
	evident, objects = entry.Exists(), entry.Exists()
	for ; entry.Exists() && (evident || objects); entry = entry.Next() {
		objects = objects && entry.Kind() == jsonview.Object
		evident = evident && w.hasEvidentKey(entry)
	}
	return evident, objects
}

// hasEvidentKey reports whether an entry's key is plainly an id: digits, a UUID, or the entry's own id.
func (w *Walker) hasEvidentKey(entry jsonview.Value) bool {
	key := entry.Key()
	if scalar.IsDigits(key) || scalar.IsUUID(key) || w.Mode.IsIDKey(key) {
		return true
	}
	if key == "" || entry.Kind() != jsonview.Object {
		return false
	}
	holdsKey := func(name string) bool { return scalar.IDText(entry.Get(name)) == key }
	return holdsKey("id") || holdsKey("uuid") || holdsKey("guid")
}

// learnEntries pairs two objects' entries by their values, and reports whether the keys were taken for ids.
func (w *Walker) learnEntries(n *Node, live, env []jsonview.Value, shared int) bool {
	if len(env) == 0 || slices.ContainsFunc(env, func(v jsonview.Value) bool { return v.Kind() != jsonview.Object }) {
		return false
	}
	pairs := w.Mode.PairEntries(*n, live, env, shared == len(live))
	if len(pairs) == 0 {
		return false
	}
	// Where some keys are on both sides, only a whole pairing of plain ids overrules them.
	isName := func(entry jsonview.Value) bool { return !w.hasEvidentKey(entry) }
	if shared > 0 && (len(pairs) < len(live) || slices.ContainsFunc(env, isName)) {
		return false
	}
	entry := w.enterList(n)
	entry.Flags |= Keyed
	for _, p := range pairs {
		entry.Live, entry.Env = live[p.Live], env[p.Env]
		w.Add(&entry, KeyPair)
	}
	var at Node // Inside the loop, it would be moved to the heap.
	for _, p := range pairs {
		at = entry
		at.Live, at.Env = live[p.Live], env[p.Env]
		w.walk(&at)
	}
	return true
}

// mappedMembers compares two objects under the environment's keys, if any live key is a learned id.
func (w *Walker) mappedMembers(n Node) {
	mapKey := w.Mode.KeyMap(n)
	for key := range n.Live.Members() {
		if _, ok := mapKey(key); ok {
			w.entries(&n, mapKey)
			return
		}
	}
	w.members(&n)
}

// entries pairs the members of two objects whose keys are ids.
func (w *Walker) entries(n *Node, mapKey KeyMap) {
	entry, partners := w.enterList(n), partners{next: n.Env.First()}
	entry.Flags |= Keyed
	w.ObjectAt(n) // The kind under a field is decided by the first value that is seen there.
	var at Node   // Inside the loop, it would be moved to the heap.
	for live := n.Live.First(); live.Exists() && !w.failed; live = live.Next() {
		at = entry
		at.Live, at.Env = live, partners.takeMapped(live.Key(), mapKey)
		if at.Env.Exists() {
			w.walk(&at)
		} else {
			w.Add(&at, Missing)
		}
	}
	w.addExtras(&entry, &partners)
}
