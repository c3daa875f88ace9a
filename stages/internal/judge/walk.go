package judge

import "github.com/fidelity/fidelity/evidence/jsonview"

// A spot is a live value and the environment's value that it is paired with.
type spot struct {
	live, env jsonview.Value
	field     *field // the nearest member's
	parent    int32  // in frames, or -1
	// index and envIndex are an element's positions. A member's index is -1.
	index, envIndex int32
	paired          int32 // for length: the elements that found a partner
	kind            spotKind
	flags           spotFlags
}

type spotKind uint8

const (
	equalScalars spotKind = iota
	scalars
	unlike // a container and another kind of value
	missing
	extra
	length
	order
	scalarList  // two arrays of scalars, to be paired after learning
	keyedObject // two objects whose keys may be ids, to be paired after learning
	keyPair     // two entries whose keys are one id
)

type spotFlags uint16

const (
	blind     spotFlags = 1 << iota // teaches nothing
	muted                           // only teaches
	guessed                         // in elements that nothing tells apart
	inEntity                        // inside an object that has an id
	ownEntity                       // one of the answer's own entities
	ownID
	keyed   // an entry of an object whose keys are ids
	mapped  // an id that learning found in the map, or put there
	clashed // an id that the map has another partner for

	inherited = blind | muted | guessed | inEntity
)

func (s *spot) isElement() bool { return s.index >= 0 }

func (c *Comparison) add(s *spot, kind spotKind) {
	if kind >= unlike && kind <= order && c.trying {
		c.failed = true
	}
	c.places = append(c.places, *s)
	c.places[len(c.places)-1].kind = kind
}

// enter records a container, and returns the start of a spot inside it.
func (c *Comparison) enter(s *spot) spot {
	c.frames = append(c.frames, *s)
	return spot{field: s.field, parent: int32(len(c.frames) - 1), index: -1, flags: s.flags & inherited}
}

func (c *Comparison) walk(s *spot) {
	live, env := s.live.Kind(), s.env.Kind()
	switch {
	case live < jsonview.Array && env < jsonview.Array:
		c.scalar(s)
	case live != env:
		c.add(s, unlike)
	case live == jsonview.Array:
		c.array(s)
	case !c.keyedObject(s):
		c.members(s, nil)
	}
}

func (c *Comparison) scalar(s *spot) {
	f := s.field
	if f.secret {
		c.memory.noteSecrets(s.live, s.env)
	}
	if !jsonview.Equal(s.live, s.env) {
		if c.trying && !c.mayVary(s) {
			c.failed = true
		}
		c.add(s, scalars)
	} else if kind := s.live.Kind(); kind >= jsonview.Number {
		if f.name == "href" && isPlainRoute(s.live.Raw()) {
			return // says nothing of the links beside it that hold ids
		}
		if f.sawEqual = f.sawEqual || len(s.live.Raw()) > len(`""`); !f.watched {
			return
		}
		if kind == jsonview.String && c.memory.rules.References && !f.idNamed && !f.holdsTokens && f.name != "" && isPlainWords(s.live.Raw()) {
			f.watched = false
			return
		}
		c.add(s, equalScalars)
	}
}

// members pairs two objects' members by key. If mapKey is set, the keys are ids and it gives the environment's.
func (c *Comparison) members(s *spot, mapKey func(string) (string, bool)) {
	atOwn := s.live.Same(c.own)
	if atOwn && mapKey == nil {
		s.flags |= ownEntity
	}
	member := c.enter(s)
	shape := c.shapeOf(s)
	partners := partners{next: s.env.First()}
	var previous *field
	at := member // inside the loop, it would be moved to the heap
	for live := s.live.First(); live.Exists() && !c.failed; live = live.Next() {
		key := live.Key()
		if at.flags = member.flags; mapKey != nil {
			at.live, at.env = live, partners.takeMapped(key, mapKey)
			if at.flags |= keyed; atOwn {
				at.flags |= ownEntity
			}
		} else {
			env, f := partners.take(key), shape.field(key, previous)
			if previous = f; f.ownID {
				member.flags |= inEntity
			}
			// Most members are equal scalars that have nothing more to teach.
			if !f.watched && f.sawEqual && live.IsScalar() && live.Raw() == env.Raw() {
				continue
			}
			at.live, at.env, at.field = live, env, f
			if s.flags&ownEntity != 0 && f.identifier && isOwnIdentifier(key) || c.BareID && live.Same(c.own) {
				at.flags |= ownID
			}
		}
		if !at.env.Exists() {
			c.add(&at, missing)
			continue
		}
		if live.Kind() >= jsonview.Array && member.flags&inEntity == 0 && previous != nil && laterID(live) {
			member.flags, at.flags = member.flags|inEntity, at.flags|inEntity
		}
		c.walk(&at)
	}
	for env := partners.next; env.Exists() && !c.failed; env = env.Next() {
		if partners.isLeft(env) {
			at := member
			if at.env = env; mapKey != nil {
				at.flags |= keyed
			}
			c.add(&at, extra)
		}
	}
}

// laterID reports whether one of the next few members is an own id.
func laterID(member jsonview.Value) bool {
	for range 64 {
		if member = member.Next(); !member.Exists() {
			return false
		}
		if key := member.Key(); len(key) <= 4 && ownIDNames[key] {
			return true
		}
	}
	return false
}

func (c *Comparison) shapeOf(object *spot) *shape {
	return c.memory.childShape(object.field, object.flags&inEntity != 0, object.live)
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

func (p *partners) takeMapped(key string, mapKey func(string) (string, bool)) jsonview.Value {
	if envKey, ok := mapKey(key); ok {
		if found := p.take(envKey); found.Exists() {
			return found
		}
	}
	return p.take(key)
}

func (p *partners) isLeft(member jsonview.Value) bool {
	return p.rest == nil || p.rest[member.Key()].Exists()
}
