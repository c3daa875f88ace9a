package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func (s *site) root() *site {
	for s.merged != nil {
		s = s.merged
	}
	return s
}

func merge(a, b *site) {
	if a, b = a.root(), b.root(); b.table != nil {
		a, b = b, a
	}
	if a != b {
		b.merged = a
	}
}

// mayShare reports whether two sites of one collection can be of one table.
func (s *site) mayShare(other *site) bool {
	if (s.key == model.HiddenKey) != (other.key == model.HiddenKey) && len(s.sightings) > 0 && len(other.sightings) > 0 {
		return false
	}
	if len(s.sightings) == 0 || len(other.sightings) == 0 || s.key == "" || other.key == "" {
		return true
	}
	return s.shown[other.key] > 0 || other.shown[s.key] > 0 || idWords.has(s.key) && idWords.has(other.key) || !s.reads() || !other.reads()
}

// mergeAlike merges the sites that show an object with the same key and the same telling text, unless more of their
// common keys name different things.
func mergeAlike(sites []*site) {
	const indexed, mostRivals, mostDoubts = 48, 8, 8
	keys, index := map[string]bool{}, map[[2]string][]*sighting{}
	keyed := filter(sites, func(s *site) bool { return !s.document && s.key != "" })
	for _, s := range keyed {
		for _, seen := range sample(s.sightings, indexed) {
			keys[seen.key()] = true
			seen.marks(func(mark [2]string) {
				if rivals := index[mark]; len(rivals) < mostRivals && !some(rivals, func(r *sighting) bool { return r.site == s }) {
					index[mark] = append(rivals, seen)
				}
			})
		}
	}
	doubts := map[[2]*site]int{}
	for _, s := range keyed {
		tried := map[string]bool{}
		for _, seen := range s.sightings {
			if key := seen.key(); !keys[key] || tried[key] {
				continue
			}
			tried[seen.key()] = true
			seen.marks(func(mark [2]string) {
				for _, rival := range index[mark] {
					a, b, pair := rival.site.root(), s.root(), [2]*site{rival.site, s}
					if a == b || a.table != nil && b.table != nil || doubts[pair] >= mostDoubts {
						continue
					}
					switch {
					case !alike(seen, rival):
						doubts[pair]++
					case mostlyAlike(s, rival.site):
						merge(a, b)
					default:
						doubts[pair] = mostDoubts
					}
				}
			})
		}
	}
}

// mergeNamesakes merges the sites of routes that have one noun, key and shape, unless a key names different things.
// Sites that show nothing join any other with their noun.
func mergeNamesakes(sites []*site) {
	const mostRivals = 8
	byNoun := map[string][]*site{}
	for _, s := range preferring(filter(sites, func(s *site) bool { return !s.document && !s.keysOnly }), func(s *site) bool { return len(s.sightings) > 0 }) {
		noun := stem(s.route.noun())
		other := first(byNoun[noun], func(other *site) bool {
			if len(s.sightings) == 0 {
				return len(byNoun[noun]) == 1 && s.merged == nil && !listWords.has(s.route.noun())
			}
			shared := len(filter(s.names, func(name string) bool { return other.shown[name] > 0 }))
			return s.key == other.key && s.key != "" && 10*shared >= 9*min(len(s.names), len(other.names)) &&
				(!idWords.has(s.key) || mostlyAlike(s, other)) && !s.route.isBeside(other.route)
		})
		if other != nil {
			merge(other, s)
		} else if len(byNoun[noun]) < mostRivals && len(s.sightings) > 0 {
			byNoun[noun] = append(byNoun[noun], s)
		}
	}
}

// isBeside reports whether two paths part at literals and then go on alike, as the collections of a database do.
func (r *route) isBeside(other *route) bool {
	for i := 1; i < min(len(r.parts), len(other.parts)); i++ {
		if a, b := r.parts[i-1], other.parts[i-1]; a != b {
			return a.slot == nil && b.slot == nil && r.parts[i].slot == nil && r.parts[i] == other.parts[i]
		}
	}
	return false
}

// marks yields the object's key with each text that may tell it from another kind of thing with that key.
func (s *sighting) marks(yield func([2]string)) {
	key, left := s.key(), 12
	if looksRandom(key) {
		yield([2]string{key})
		return
	}
	var visit func(object value, depth int)
	visit = func(object value, depth int) {
		for _, v := range object.Members() {
			if v.Kind() == jsonview.Object && depth == 0 && idOf(v) == "" {
				visit(v, 1)
			} else if v.Kind() == jsonview.String && len(v.Raw()) > 3 && left > 0 && !isClock(v) {
				if text := v.Text(); text != key {
					left--
					yield([2]string{key, text})
				}
			}
		}
	}
	if visit(s.object, 0); !idWords.has(s.site.key) {
		yield([2]string{key})
	}
}

// alike reports whether two objects with one key agree in most members that they share, a name or title among them.
func alike(a, b *sighting) bool {
	same, shared := 0, 0
	for name, v := range a.object.Members() {
		other := b.object.Get(name)
		if !other.Exists() || name == a.site.key || model.IsBlank(v) && model.IsBlank(other) {
			continue
		}
		if shared++; jsonview.Equal(v, other) {
			same++
		} else if textWords.has(name) && v.Kind() == other.Kind() && !looksRandom(a.key()) {
			return false
		}
	}
	return 2*same > shared || shared == 0 && idWords.has(a.site.key) && a.call.Capture == b.call.Capture
}

func mostlyAlike(a, b *site) bool {
	const compared = 256
	others, balance := map[string]*sighting{}, 0
	for _, seen := range slices.Backward(b.sightings[:min(len(b.sightings), compared)]) {
		others[seen.key()] = seen
	}
	for _, seen := range a.sightings[:min(len(a.sightings), compared)] {
		if other := others[seen.key()]; other != nil && other.call.Capture == seen.call.Capture {
			if delete(others, seen.key()); alike(seen, other) {
				balance++
			} else {
				balance--
			}
		}
	}
	return balance >= 0
}

// findEmbedded returns the new sites that are inside the objects of these.
func findEmbedded(sites []*site) (fresh []*site) {
	for _, s := range filter(sites, func(s *site) bool { return s.table != nil && !s.keysOnly }) {
		for _, name := range s.names {
			key := s.embeddedKey(name)
			if key == "" {
				continue
			}
			inner := s.table.embedded[name]
			if inner == nil {
				inner = &site{owner: s.table, member: name, key: key}
				s.table.embedded[name], fresh = inner, append(fresh, inner)
			}
			inner.collect(s)
		}
	}
	for _, s := range fresh {
		s.survey()
	}
	return fresh
}

func (s *site) embeddedKey(name string) string {
	for _, seen := range sample(s.sightings, 64) {
		v := seen.object.Get(name)
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		if v.Kind() == jsonview.Object {
			return idOf(v)
		} else if v.IsScalar() && !model.IsBlank(v) {
			break
		}
	}
	return ""
}

// collect adds the copies inside another site's objects, but not one that is the same as the last of its key.
func (s *site) collect(outer *site) {
	last := map[entityKey]string{}
	add := func(c *call, object value) {
		if key := object.Get(s.key); isKey(key) && last[entityKey{c.Capture, key.Raw()}] != object.Raw() {
			last[entityKey{c.Capture, key.Raw()}] = object.Raw()
			s.add(c, object)
		}
	}
	for _, seen := range outer.sightings {
		held := seen.object.Get(s.member)
		add(seen.call, held)
		for _, element := range held.Elements() {
			add(seen.call, element)
		}
	}
}

// isShared reports whether an embedded site's objects are things of their own, since two owners hold one.
func (s *site) isShared() bool {
	owners := map[string]string{}
	return some(s.owner.sites, func(outer *site) bool {
		return some(sample(outer.sightings, 256), func(seen *sighting) bool {
			return path{s.member, s.key}.Any(seen.object, func(key value) bool {
				owner, held := owners[key.Text()]
				owners[key.Text()] = seen.key()
				return held && owner != seen.key()
			})
		})
	})
}

// mergeStubs merges each embedded site that has only a key with the table that its member names and that holds its keys.
func (l *learner) mergeStubs(embedded []*site) {
	for _, s := range filter(embedded, func(s *site) bool { return s.merged == nil && len(s.names) == 1 }) {
		t := first(l.tables, func(t *table) bool {
			held := map[string]bool{}
			for _, other := range t.sites {
				named := stem(s.member) == "parent" && t == s.owner || other.route != nil && stem(other.route.noun()) == stem(s.member)
				for i := 0; named && other.key == s.key && i < len(other.sightings); i++ {
					held[other.sightings[i].key()] = true
				}
			}
			return every(s.sightings, func(seen *sighting) bool { return held[seen.key()] })
		})
		if t != nil {
			merge(t.sites[0], s)
		}
	}
}
