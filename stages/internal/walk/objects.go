package walk

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// ObjectAt returns the kind of the object at a node, or of the objects in the array there.
func (w *Walker) ObjectAt(n *Node) *fields.Object {
	return w.Fields.Under(n.Field, n.Is(InEntity), n.Live)
}

// members pairs two objects' members by name.
func (w *Walker) members(n *Node) {
	if n.Live.Same(w.own) {
		n.Flags |= OwnEntity
	}
	member, object, partners := w.enter(n), w.ObjectAt(n), partners{next: n.Env.First()}
	var f *fields.Field
	at := member // Inside the loop, it would be moved to the heap.
	for live := n.Live.First(); live.Exists() && !w.failed; live = live.Next() {
		key, flags := live.Key(), member.Flags
		env := partners.take(key)
		f = object.Field(key, f)
		if f.OwnID {
			member.Flags |= InEntity // for the members after it
		}
		if !f.Watched && f.SawEqual && live.IsScalar() && live.Raw() == env.Raw() {
			continue // Most members are equal scalars that have nothing more to teach.
		}
		at.Live, at.Env, at.Field, at.Flags = live, env, f, flags
		if n.Is(OwnEntity) && names.IsStrictOwnID(key) || w.bareID && live.Same(w.own) {
			at.Flags |= OwnID
		}
		if !env.Exists() {
			w.Add(&at, Missing)
			continue
		}
		if !member.Is(InEntity) && isContainer(live.Kind()) && idFollows(live) {
			member.Flags |= InEntity
			at.Flags |= InEntity
		}
		w.walk(&at)
	}
	w.addExtras(&member, &partners)
}

// idFollows reports whether one of the next few members is an own id.
func idFollows(member jsonview.Value) bool {
	const lookAhead = 64
	member = member.Next()
	for n := 0; n < lookAhead && member.Exists(); n, member = n+1, member.Next() {
		if names.IsOwnID(member.Key()) {
			return true
		}
	}
	return false
}

// addExtras keeps the environment's members that no live one took.
func (w *Walker) addExtras(member *Node, p *partners) {
	for env := p.next; env.Exists() && !w.failed; env = env.Next() {
		if p.rest == nil || p.rest[env.Key()].Exists() {
			member.Env = env
			w.Add(member, Extra)
		}
	}
}

// partners hands out an object's members by key, each once. While they are asked for in order it needs no index.
type partners struct {
	next jsonview.Value // the first that was not taken in order
	rest map[string]jsonview.Value
}

func (p *partners) take(key string) jsonview.Value {
	if p.rest == nil {
		if found := p.next; !found.Exists() || found.Key() == key {
			p.next = found.Next()
			return found
		}
		p.rest = map[string]jsonview.Value{}
		for member := p.next; member.Exists(); member = member.Next() {
			p.rest[member.Key()] = member
		}
	}
	found := p.rest[key]
	delete(p.rest, key)
	return found
}

// takeMapped takes the member under a key's mapping or, failing that, under the key itself.
func (p *partners) takeMapped(key string, mapKey KeyMap) jsonview.Value {
	if envKey, ok := mapKey(key); ok {
		if found := p.take(envKey); found.Exists() {
			return found
		}
	}
	return p.take(key)
}
