package judge

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A link says that a live id and an environment's id name one thing.
type link struct {
	live, env string
	// entity is the environment's object whose own id this is. It is absent if only references have shown the link.
	entity jsonview.Value
	// scope is the collection that the entity was listed in, if it was the call's own.
	scope string
	// uses counts the references that were accepted on this link without a trial.
	uses int32
	// shown counts a token's places.
	shown int32

	contested bool
	vouched   bool // as a token
	sent      bool // back in a request
	secret    bool
	short     bool // a token that may as well be a colour or a part number
}

// isDoubtful reports whether l is a short token that only a path may vouch for: a body may hold its value by chance.
func (l *link) isDoubtful() bool { return l.short && !l.vouched && !l.entity.Exists() }

// shift returns how far a counter moved.
func (l *link) shift() int {
	live, _ := strconv.Atoi(l.live)
	env, _ := strconv.Atoi(l.env)
	return env - live
}

// weight is how telling a pair of counters is: small numbers coincide by chance.
func (l *link) weight() int { return len(l.live) + len(l.env) - 1 }

// A space is a one-to-one map between the two sides' ids.
type space struct {
	name          string
	byLive, byEnv map[string]*link
	links         []*link
	collection
}

// find returns the link between live and env. If there is none, clash is a link that holds either.
func (s *space) find(live, env string) (same, clash *link) {
	if l := s.byLive[live]; l != nil {
		if l.env == env {
			return l, nil
		}
		return nil, l
	}
	return nil, s.byEnv[env]
}

func (s *space) put(l *link) *link {
	switch len(s.links) {
	case 0:
		s.byLive, s.byEnv = map[string]*link{}, map[string]*link{}
	case fewLinks:
		s.moveToSpareMaps()
	}
	s.byLive[l.live], s.byEnv[l.env], s.links = l, l, append(s.links, l)
	return l
}

// Growing maps from nothing for every probe costs more than filling them. So a space that passes fewLinks takes
// those of an ended probe, and gives them back unless it has passed manyLinks.
const fewLinks, manyLinks = 8, 1024

var spareMaps = sync.Pool{New: func() any { return &[2]map[string]*link{{}, {}} }}

func (s *space) moveToSpareMaps() {
	spare := spareMaps.Get().(*[2]map[string]*link)
	maps.Copy(spare[0], s.byLive)
	maps.Copy(spare[1], s.byEnv)
	s.byLive, s.byEnv = spare[0], spare[1]
}

func (s *space) release() {
	if len(s.links) > fewLinks && len(s.links) <= manyLinks {
		clear(s.byLive)
		clear(s.byEnv)
		spareMaps.Put(&[2]map[string]*link{s.byLive, s.byEnv})
	}
	*s = space{}
}

// drop forgets l. It stays in links, marked as contested.
func (s *space) drop(l *link) {
	delete(s.byLive, l.live)
	delete(s.byEnv, l.env)
	l.contested = true
}

func (m *Memory) newLink(live, env string) *link {
	if len(m.spare) == 0 {
		m.spare = make([]link, 64)
	}
	l := &m.spare[0]
	m.spare = m.spare[1:]
	l.live, l.env = live, env
	return l
}

// An IDMap is the strict rules' probe-wide map: one-to-one, and the first pair wins. The zero IDMap is empty.
type IDMap struct {
	space
	conflicts int
}

// Learn offers a pair. If it clashes with an earlier one and either is a pair of equal ids, the earlier one is
// contested and maps nothing from then on.
func (m *IDMap) Learn(live, env string) {
	same, clash := m.find(live, env)
	if same == nil && clash == nil {
		m.put(&link{live: live, env: env})
	}
	if clash == nil {
		return
	}
	m.conflicts++
	for _, old := range []*link{m.byLive[live], m.byEnv[env]} {
		if old != nil && (live == env || old.live == old.env) {
			old.contested = true
		}
	}
}

// Lookup returns the environment's id for a live one.
func (m *IDMap) Lookup(live string) (env string, ok bool) {
	if l := m.byLive[live]; l != nil && !l.contested {
		return l.env, true
	}
	return "", false
}

// A specMap is all that the strict rules learn.
type specMap struct {
	IDMap
	collections map[string]*space
	// ownLive and ownEnv are the two sides of every collection.
	ownLive, ownEnv map[string]bool
	// stateRefs holds the field names and live values at which the environment gave an id that its state holds.
	stateRefs map[[2]string]bool
}

func (m *specMap) learnOwn(collection, live, env string) {
	if m.collections == nil {
		m.collections, m.ownLive, m.ownEnv = map[string]*space{}, map[string]bool{}, map[string]bool{}
	}
	s := m.collections[collection]
	if s == nil {
		s = &space{name: collection}
		m.collections[collection] = s
	}
	if same, clash := s.find(live, env); clash != nil {
		m.conflicts++
	} else if same == nil {
		s.put(&link{live: live, env: env})
		if m.ownLive[live], m.ownEnv[env] = true, true; live != env {
			m.Learn(live, env)
		}
	}
}

// lookupIn tries a collection's map, and then the probe-wide one.
func (m *specMap) lookupIn(collection, live string) (env string, ok bool) {
	if s := m.collections[collection]; s != nil && s.byLive[live] != nil {
		return s.byLive[live].env, true
	}
	return m.Lookup(live)
}

func sortedSpaces(byName map[string]*space) []*space {
	var spaces []*space
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		spaces = append(spaces, byName[name])
	}
	return spaces
}
