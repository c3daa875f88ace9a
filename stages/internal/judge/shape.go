package judge

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A shape is the fields seen so far on one kind of object, so that a name is read once and not at every value.
type shape struct {
	noun   string
	fields map[string]*field
	first  *field
	// listed says that, as an envelope, it has held a list of the noun's own entities.
	listed bool
	// byName says that it is part of an operation's answer, where every name stands for itself.
	byName bool
	// typed says that it has a member which may declare each object's type.
	typed bool
}

// A field is one name in one shape, with what its values have shown.
type field struct {
	name  string
	owner *shape
	next  *field // the one that followed it last time
	reading

	// watched says that equal values still have something to teach.
	watched  bool
	sawEqual bool
	child    [2]*shape // inside an envelope, and inside an entity

	references
	tokens
	widths
}

func (m *Memory) shape(noun string) *shape {
	s := m.shapes[noun]
	if s == nil {
		s = &shape{noun: noun, fields: map[string]*field{}, byName: m.routes.operations[noun]}
		m.shapes[noun] = s
	}
	return s
}

// field returns a field by name. Members mostly come in one order, so it first tries the one after previous.
func (s *shape) field(name string, previous *field) *field {
	guess := &s.first
	if previous != nil {
		guess = &previous.next
	}
	if *guess == nil || (*guess).name != name {
		if s.fields[name] == nil {
			s.fields[name] = &field{name: name, owner: s, reading: readName(name), watched: true}
			s.typed = s.typed || name == "type" || name == "__typename"
		}
		*guess = s.fields[name]
	}
	return *guess
}

// childShape returns the shape of the objects under f, of which v is the first or their array. In an envelope, a name
// that is no known collection stands for the call's own, unless another list there does already.
func (m *Memory) childShape(f *field, inEntity bool, v jsonview.Value) *shape {
	slot := &f.child[0]
	if inEntity {
		slot = &f.child[1]
	}
	if *slot != nil {
		return *slot
	}
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	noun := stem(f.words)
	isList := !inEntity && f.name != "" && (isPlural(f.words) || noun == "data") && ownIDOf(v).Exists()
	switch {
	case f.name == "" || wrapperWords[noun] && !inEntity || noun == "doc":
		noun = f.owner.noun
	case !inEntity && !m.routes.nouns[noun] && !referenceWords[noun] && !f.owner.byName && (!isList || !f.owner.listed):
		noun = f.owner.noun
	case relativeWords[noun] || wrapperWords[noun]:
		noun = f.owner.noun[max(0, len(f.owner.noun)-64):] + "." + noun
	}
	*slot = m.shape(noun)
	f.owner.listed = f.owner.listed || isList && *slot == f.owner
	(*slot).byName = (*slot).byName || f.owner.byName && !inEntity
	return *slot
}

// rootField returns the field that stands for a whole answer. A JSON-RPC envelope's id is the call's, not an entity's.
func (c *Comparison) rootField() *field {
	m := c.memory
	own := m.shape(m.routes.Noun(c.Match))
	if !own.byName || !c.Live.Get("jsonrpc").Exists() {
		return own.field("", nil)
	}
	envelope := m.shape(own.noun + "#rpc")
	envelope.field("result", nil).child = [2]*shape{own, own}
	return envelope.field("", nil)
}

// isCollection reports whether a noun names entities, and not only a route such as /balance.
func (m *Memory) isCollection(noun string) bool {
	return m.routes.collections[noun] || m.spaces[noun] != nil && m.spaces[noun].hasEntities()
}

// namedCollection returns the collection that some words name: all of them, or else the last.
func (m *Memory) namedCollection(words []string) (noun string, known bool) {
	for _, noun := range slices.Compact([]string{stem(words), stem(words[max(0, len(words)-1):])}) {
		if s := m.spaces[noun]; m.routes.nouns[noun] || s != nil && s.hasEntities() {
			return noun, true
		}
	}
	return stem(words), false
}
