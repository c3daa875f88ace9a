package judge

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// keyedObject handles two objects whose keys may be ids. It learns from them now, and leaves their comparison until
// the keys can be mapped. It reports false for ordinary objects.
func (c *Comparison) keyedObject(s *spot) bool {
	first := s.live.First()
	if !first.Exists() || first.Kind() != jsonview.Object && !c.evidentKey(first) {
		return false
	}
	evident, objects := true, true
	for entry := first; entry.Exists() && (evident || objects); entry = entry.Next() {
		objects = objects && entry.Kind() == jsonview.Object
		evident = evident && c.evidentKey(entry)
	}
	if !evident && (!objects || c.memory.rules.References) {
		return false
	}
	live, env := children(s.live), children(s.env)
	shared := sharedKeys(live, env)
	if !evident && shared > 0 {
		return false
	}
	if c.trying {
		c.failed = true
		return true
	}
	teaching := *s
	teaching.flags |= muted
	if !c.learned && s.flags&blind == 0 && (!objects || !c.learnEntries(&teaching, live, env, shared)) {
		c.members(&teaching, func(key string) (string, bool) { return key, true })
	}
	if s.flags&muted == 0 {
		c.add(s, keyedObject)
	}
	return true
}

// evidentKey reports whether an entry's key is plainly an id: digits, a UUID, or the entry's own id.
func (c *Comparison) evidentKey(entry jsonview.Value) bool {
	key := entry.Key()
	if every(key, isDigit) || isUUID(key) {
		return true
	}
	if c.memory.rules.References && len(key) >= 6 && (c.memory.texts.byLive[key] != nil || len(key) >= 12 && looksLikeOpaqueKey(key)) {
		return true
	}
	return key != "" && entry.Kind() == jsonview.Object &&
		(idText(entry.Get("id")) == key || idText(entry.Get("uuid")) == key || idText(entry.Get("guid")) == key)
}

func holdsOwnKey(entry jsonview.Value) bool { return idText(ownIDOf(entry)) == entry.Key() }

// holdsWords tells an entity from the figures for a year or a status code, whose key is data.
func holdsWords(v jsonview.Value, depth int) bool {
	for child := v.First(); child.Exists() && depth > 0; child = child.Next() {
		if child.Kind() == jsonview.String && child.Raw() != `""` || holdsWords(child, depth-1) {
			return true
		}
	}
	return false
}

func looksLikeOpaqueKey(key string) bool {
	all, changes := classes(key)
	return all&digitClass != 0 && changes >= 3
}

// learnEntries pairs two objects' entries by their values, and reports whether the keys were taken for ids.
func (c *Comparison) learnEntries(s *spot, live, env []jsonview.Value, shared int) bool {
	references := c.memory.rules.References
	// The same keys may name other entries only if the entries themselves say so.
	if shared == len(live) && (!references || !holdsOwnKey(live[0])) || len(env) == 0 || !allObjects(env) {
		return false
	}
	var pairs []pair
	if references {
		pairs = slices.DeleteFunc(c.pairByLikeness(s, live, env), func(p pair) bool {
			return p.flags&blind != 0 || isCounter(live[p.live].Key()) && !holdsOwnKey(live[p.live]) && !holdsWords(live[p.live], 3)
		})
	} else {
		pairs, _ = pairByNaturalKey(live, env)
	}
	hidden := func(entry jsonview.Value) bool { return !c.evidentKey(entry) }
	if len(pairs) == 0 || shared > 0 && (len(pairs) < len(live) || slices.ContainsFunc(env, hidden)) {
		return false
	}
	entry := c.enter(s)
	if entry.flags |= keyed; s.live.Same(c.own) {
		entry.flags |= ownEntity
	}
	for _, p := range pairs {
		entry.live, entry.env = live[p.live], env[p.env]
		c.add(&entry, keyPair)
	}
	for _, p := range pairs {
		at := entry
		at.live, at.env = live[p.live], env[p.env]
		c.walk(&at)
	}
	return true
}

// mappedMembers compares two objects under the environment's keys, if any live key is a learned id.
func (c *Comparison) mappedMembers(s *spot) {
	mapKey := c.memory.spec.Lookup
	if c.memory.rules.References {
		mapKey = c.keyMap(s)
	}
	for key := range s.live.Members() {
		if _, ok := mapKey(key); ok {
			c.members(s, mapKey)
			return
		}
	}
	c.members(s, nil)
}

// keyMap returns the map of the collection that an object's keys belong to: the one that its name gives or,
// where the keys are not the same on both sides, one that turns them all into the environment's.
func (c *Comparison) keyMap(s *spot) func(string) (string, bool) {
	m := c.memory
	live, env := children(s.live), children(s.env)
	collection := m.existingSpace(c.shapeOf(s).noun)
	if sharedKeys(live, env) < len(live) && !mapsKeys(collection, live, env) {
		for _, other := range m.recentSpaces() {
			if mapsKeys(other, live, env) {
				collection = other
			}
		}
		if !mapsKeys(collection, live, env) {
			collection = cmp.Or(m.shiftedKeys(live, env), collection)
		}
	} else if live[0].Kind() != jsonview.Object && !mapsKeys(collection, live, env) {
		collection = nil // a histogram's keys, say
	}
	return func(key string) (string, bool) {
		if !isCounter(key) {
			return m.texts.lookup("", key)
		}
		return collection.lookup(c.collection, key)
	}
}

// shiftedKeys maps keys of which a collection knows only some. Those must all have moved by one amount, and the others
// with them. The others are counted as unverified. It returns nil if no collection does.
func (m *Memory) shiftedKeys(live, env []jsonview.Value) *space {
	keys := keySet(env)
	for _, s := range m.recentSpaces() {
		first := slices.IndexFunc(live, func(entry jsonview.Value) bool { return s.byLive[entry.Key()] != nil })
		if first < 0 || s.merged != nil {
			continue
		}
		shift, shifted, weight, unknown := s.byLive[live[first].Key()].shift(), &space{}, 0, 0
		for _, entry := range live {
			number, err := strconv.Atoi(entry.Key())
			l := &link{live: entry.Key(), env: strconv.Itoa(number + shift)}
			if err != nil || !keys[l.env] || s.contradicts(l.live, l.env) {
				break
			}
			if shifted.put(l); s.byLive[l.live] != nil {
				weight += l.weight()
			} else {
				unknown++
			}
		}
		if len(shifted.links) == len(live) && weight >= tellingWeight && shift != 0 {
			m.tally.Unverified += unknown
			return shifted
		}
	}
	return nil
}

func mapsKeys(s *space, live, env []jsonview.Value) bool {
	keys := keySet(env)
	return !slices.ContainsFunc(live, func(entry jsonview.Value) bool {
		mapped, ok := s.lookup("", entry.Key())
		return !ok || !keys[mapped]
	})
}

func keySet(entries []jsonview.Value) map[string]bool {
	keys := make(map[string]bool, len(entries))
	for _, entry := range entries {
		keys[entry.Key()] = true
	}
	return keys
}

func sharedKeys(live, env []jsonview.Value) int {
	keys, shared := keySet(env), 0
	for _, entry := range live {
		if keys[entry.Key()] {
			shared++
		}
	}
	return shared
}
