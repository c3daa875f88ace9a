package judge

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// collection is what makes a space the map of one kind of entity.
type collection struct {
	// merged is the space that this one turned out to be, as "assignee" is "user".
	merged *space
	// sample is one of its entities, and absent while only references have shown it.
	sample jsonview.Value
	// entities counts the links that entities taught, and family is the scope of the first.
	entities int
	family   string
	flat     bool // entities came from outside that family
	// apart holds the maps of entities that share the name but not the ids, by their collection.
	apart map[string]*space
	// targets are, for a space that has only references, the collections that explain all its links.
	targets []*space
	// weight is how telling the links that they explained are: small numbers coincide by chance.
	weight int
	// outOfStep is the result of loneStray, once stepsChecked.
	outOfStep    *link
	stepsChecked bool
}

// someEntity stands for an entity of which only the id was shown.
var someEntity, _ = jsonview.Parse("{}")

func (s *space) hasEntities() bool { return s.resolve().sample.Exists() }

func (s *space) resolve() *space {
	for s != nil && s.merged != nil {
		s = s.merged
	}
	return s
}

func (m *Memory) existingSpace(name string) *space { return m.spaces[name].resolve() }

func (m *Memory) space(name string) *space {
	if m.spaces[name] == nil {
		m.spaces[name] = &space{name: name}
		m.order = append(m.order, m.spaces[name])
	}
	return m.spaces[name].resolve()
}

// recentSpaces bounds every search among collections, so that a step's cost does not grow with the probe.
func (m *Memory) recentSpaces() []*space { return m.order[max(0, len(m.order)-48):] }

// lookup returns the environment's id for a live one, as seen from a collection. The space may be nil.
func (s *space) lookup(scope, live string) (string, bool) {
	if s = s.resolve(); s == nil {
		return "", false
	}
	if apart := s.apart[scope]; apart != nil && apart.byLive[live] != nil {
		return apart.byLive[live].env, true
	}
	if l := s.byLive[live]; l != nil {
		return l.env, true
	}
	for _, target := range s.targets {
		if l := target.resolve().byLive[live]; l != nil && s.weight >= tellingWeight {
			return l.env, true
		}
	}
	return "", false
}

// confirms reports whether an entity has taught just this pair. The space may be nil.
func (s *space) confirms(live, env string) bool {
	if s = s.resolve(); s == nil {
		return false
	}
	l := s.byLive[live]
	return l != nil && l.env == env && l.entity.Exists()
}

// contradicts reports whether either id has another partner. The space may be nil.
func (s *space) contradicts(live, env string) bool {
	if s = s.resolve(); s == nil {
		return false
	}
	_, clash := s.find(live, env)
	return clash != nil
}

// isRenamed reports whether text is an id, on either side, that the other side spells otherwise.
func (s *space) isRenamed(text string) bool {
	l := s.byLive[text]
	if l == nil {
		l = s.byEnv[text]
	}
	return l != nil && l.live != l.env && l.entity.Exists()
}

func (s *space) setApart(scope string) *space {
	if s.apart == nil {
		s.apart = map[string]*space{}
	}
	if s.apart[scope] == nil {
		s.apart[scope] = &space{name: scope}
	}
	return s.apart[scope]
}
