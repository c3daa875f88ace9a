package judge

import "slices"

// A shape is the fields seen so far on one kind of object, so that a name is read once and not at every value.
type shape struct {
	noun   string
	fields map[string]*field
	first  *field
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
		s = &shape{noun: noun, fields: map[string]*field{}}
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
		}
		*guess = s.fields[name]
	}
	return *guess
}

// childShape returns the shape of the objects under f. In an envelope, a name that is no known collection stands
// for the call's own.
func (m *Memory) childShape(f *field, inEntity bool) *shape {
	slot := &f.child[0]
	if inEntity {
		slot = &f.child[1]
	}
	if *slot != nil {
		return *slot
	}
	noun := stem(f.words)
	switch {
	case f.name == "" || wrapperWords[noun] && !inEntity || noun == "doc":
		noun = f.owner.noun
	case !inEntity && !m.routes.nouns[noun] && !referenceWords[noun]:
		noun = f.owner.noun
	case relativeWords[noun] || wrapperWords[noun]:
		noun = f.owner.noun[max(0, len(f.owner.noun)-64):] + "." + noun
	}
	*slot = m.shape(noun)
	return *slot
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
