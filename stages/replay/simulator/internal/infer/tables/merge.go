package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func root(s *facts.Source) *facts.Source {
	for s.Merged != nil {
		s = s.Merged
	}
	return s
}

func merge(a, b *facts.Source) {
	if a, b = root(a), root(b); b.Table != nil {
		a, b = b, a
	}
	if a != b {
		b.Merged = a
	}
}

// mayShare reports whether two sites of one collection can be of one table.
func mayShare(s *facts.Source, other *facts.Source) bool {
	if (s.Key == model.HiddenKey) != (other.Key == model.HiddenKey) && len(s.Observations) > 0 && len(other.Observations) > 0 {
		return false
	}
	if len(s.Observations) == 0 || len(other.Observations) == 0 || s.Key == "" || other.Key == "" {
		return true
	}
	return s.Shown[other.Key] > 0 || other.Shown[s.Key] > 0 || words.IDs.Has(s.Key) && words.IDs.Has(other.Key) || !s.Reads() || !other.Reads()
}

// mergeAlike merges the sites that show an object with the same key and the same telling text, unless more of their
// common keys name different things.
func mergeAlike(sites []*facts.Source) {
	const indexed, mostRivals, mostDoubts = 48, 8, 8
	keys, index := map[string]bool{}, map[[2]string][]*facts.Observation{}
	keyed := pick.Filter(sites, func(s *facts.Source) bool { return !s.Document && s.Key != "" })
	for _, s := range keyed {
		for _, seen := range pick.Sample(s.Observations, indexed) {
			keys[seen.Key()] = true
			marks(seen, func(mark [2]string) {
				if rivals := index[mark]; len(rivals) < mostRivals && !pick.Some(rivals, func(r *facts.Observation) bool { return r.Source == s }) {
					index[mark] = append(rivals, seen)
				}
			})
		}
	}
	doubts := map[[2]*facts.Source]int{}
	for _, s := range keyed {
		tried := map[string]bool{}
		for _, seen := range s.Observations {
			if key := seen.Key(); !keys[key] || tried[key] {
				continue
			}
			tried[seen.Key()] = true
			marks(seen, func(mark [2]string) {
				for _, rival := range index[mark] {
					a, b, pair := root(rival.Source), root(s), [2]*facts.Source{rival.Source, s}
					if a == b || a.Table != nil && b.Table != nil || doubts[pair] >= mostDoubts {
						continue
					}
					switch {
					case !alike(seen, rival):
						doubts[pair]++
					case mostlyAlike(s, rival.Source):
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
func mergeNamesakes(sites []*facts.Source) {
	const mostRivals = 8
	byNoun := map[string][]*facts.Source{}
	for _, s := range pick.Preferring(pick.Filter(sites, func(s *facts.Source) bool { return !s.Document && !s.KeysOnly }), func(s *facts.Source) bool { return len(s.Observations) > 0 }) {
		noun := words.Stem(s.Route.Noun())
		other := pick.First(byNoun[noun], func(other *facts.Source) bool {
			if len(s.Observations) == 0 {
				return len(byNoun[noun]) == 1 && s.Merged == nil && !words.Lists.Has(s.Route.Noun())
			}
			shared := len(pick.Filter(s.Names, func(name string) bool { return other.Shown[name] > 0 }))
			return s.Key == other.Key && s.Key != "" && 10*shared >= 9*min(len(s.Names), len(other.Names)) &&
				(!words.IDs.Has(s.Key) || mostlyAlike(s, other)) && !isBeside(s.Route, other.Route)
		})
		if other != nil {
			merge(other, s)
		} else if len(byNoun[noun]) < mostRivals && len(s.Observations) > 0 {
			byNoun[noun] = append(byNoun[noun], s)
		}
	}
}

// isBeside reports whether two paths part at literals and then go on alike, as the collections of a database do.
func isBeside(r *facts.Route, other *facts.Route) bool {
	for i := 1; i < min(len(r.Parts), len(other.Parts)); i++ {
		if a, b := r.Parts[i-1], other.Parts[i-1]; a != b {
			return a.Param == nil && b.Param == nil && r.Parts[i].Param == nil && r.Parts[i] == other.Parts[i]
		}
	}
	return false
}

// marks yields the object's key with each text that may tell it from another kind of thing with that key.
func marks(s *facts.Observation, yield func([2]string)) {
	key, left := s.Key(), 12
	if words.LooksRandom(key) {
		yield([2]string{key})
		return
	}
	var visit func(object jsonview.Value, depth int)
	visit = func(object jsonview.Value, depth int) {
		for _, v := range object.Members() {
			if v.Kind() == jsonview.Object && depth == 0 && layout.IDOf(v) == "" {
				visit(v, 1)
			} else if v.Kind() == jsonview.String && len(v.Raw()) > 3 && left > 0 && !layout.IsClock(v) {
				if text := v.Text(); text != key {
					left--
					yield([2]string{key, text})
				}
			}
		}
	}
	if visit(s.Object, 0); !words.IDs.Has(s.Source.Key) {
		yield([2]string{key})
	}
}

// alike reports whether two objects with one key agree in most members that they share, a name or title among them.
func alike(a, b *facts.Observation) bool {
	same, shared := 0, 0
	for name, v := range a.Object.Members() {
		other := b.Object.Get(name)
		if !other.Exists() || name == a.Source.Key || model.IsBlank(v) && model.IsBlank(other) {
			continue
		}
		if shared++; jsonview.Equal(v, other) {
			same++
		} else if words.Titles.Has(name) && v.Kind() == other.Kind() && !words.LooksRandom(a.Key()) {
			return false
		}
	}
	return 2*same > shared || shared == 0 && words.IDs.Has(a.Source.Key) && a.Call.Capture == b.Call.Capture
}

func mostlyAlike(a, b *facts.Source) bool {
	const compared = 256
	others, balance := map[string]*facts.Observation{}, 0
	for _, seen := range slices.Backward(b.Observations[:min(len(b.Observations), compared)]) {
		others[seen.Key()] = seen
	}
	for _, seen := range a.Observations[:min(len(a.Observations), compared)] {
		if other := others[seen.Key()]; other != nil && other.Call.Capture == seen.Call.Capture {
			if delete(others, seen.Key()); alike(seen, other) {
				balance++
			} else {
				balance--
			}
		}
	}
	return balance >= 0
}

// findEmbedded returns the new sites that are inside the objects of these.
func findEmbedded(sites []*facts.Source) (fresh []*facts.Source) {
	for _, s := range pick.Filter(sites, func(s *facts.Source) bool { return s.Table != nil && !s.KeysOnly }) {
		for _, name := range s.Names {
			key := s.EmbeddedKey(name)
			if key == "" {
				continue
			}
			inner := s.Table.Embedded[name]
			if inner == nil {
				inner = &facts.Source{Owner: s.Table, Member: name, Key: key}
				s.Table.Embedded[name], fresh = inner, append(fresh, inner)
			}
			collect(inner, s)
		}
	}
	for _, s := range fresh {
		s.Survey()
	}
	return fresh
}

// collect adds the copies inside another site's objects, but not one that is the same as the last of its key.
func collect(s *facts.Source, outer *facts.Source) {
	last := map[facts.EntityKey]string{}
	add := func(c *facts.Call, object jsonview.Value) {
		if key := object.Get(s.Key); layout.IsKey(key) && last[facts.EntityKey{Capture: c.Capture, Key: key.Raw()}] != object.Raw() {
			last[facts.EntityKey{Capture: c.Capture, Key: key.Raw()}] = object.Raw()
			s.Add(c, object)
		}
	}
	for _, seen := range outer.Observations {
		held := seen.Object.Get(s.Member)
		add(seen.Call, held)
		for _, element := range held.Elements() {
			add(seen.Call, element)
		}
	}
}

// isShared reports whether an embedded site's objects are things of their own, since two owners hold one.
func isShared(s *facts.Source) bool {
	owners := map[string]string{}
	return pick.Some(s.Owner.Sources, func(outer *facts.Source) bool {
		return pick.Some(pick.Sample(outer.Observations, 256), func(seen *facts.Observation) bool {
			return model.Path{s.Member, s.Key}.Any(seen.Object, func(key jsonview.Value) bool {
				owner, held := owners[key.Text()]
				owners[key.Text()] = seen.Key()
				return held && owner != seen.Key()
			})
		})
	})
}

// mergeStubs merges each embedded site that has only a key with the table that its member names and that holds its keys.
func mergeStubs(app *facts.App, embedded []*facts.Source) {
	for _, s := range pick.Filter(embedded, func(s *facts.Source) bool { return s.Merged == nil && len(s.Names) == 1 }) {
		t := pick.First(app.Tables, func(t *facts.Table) bool {
			held := map[string]bool{}
			for _, other := range t.Sources {
				named := words.Stem(s.Member) == "parent" && t == s.Owner || other.Route != nil && words.Stem(other.Route.Noun()) == words.Stem(s.Member)
				for i := 0; named && other.Key == s.Key && i < len(other.Observations); i++ {
					held[other.Observations[i].Key()] = true
				}
			}
			return pick.Every(s.Observations, func(seen *facts.Observation) bool { return held[seen.Key()] })
		})
		if t != nil {
			merge(t.Sources[0], s)
		}
	}
}
