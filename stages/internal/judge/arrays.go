package judge

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A pair is the positions of two elements that stand for each other.
type pair struct {
	live, env int
	flags     spotFlags
}

func children(v jsonview.Value) []jsonview.Value {
	all := make([]jsonview.Value, 0, v.Len())
	for child := v.First(); child.Exists(); child = child.Next() {
		all = append(all, child)
	}
	return all
}

func allObjects(values []jsonview.Value) bool {
	return !slices.ContainsFunc(values, func(v jsonview.Value) bool { return v.Kind() != jsonview.Object })
}

func onlyScalars(array jsonview.Value) bool {
	for element := array.First(); element.Exists(); element = element.Next() {
		if !element.IsScalar() {
			return false
		}
	}
	return true
}

func (c *Comparison) array(s *spot) {
	if onlyScalars(s.live) && onlyScalars(s.env) {
		c.deferList(s)
		return
	}
	references := c.memory.rules.References
	if references && c.tryPositions(s) || c.failed {
		return
	}
	live, env := children(s.live), children(s.env)
	var pairs []pair
	if references {
		pairs = c.pairByLikeness(s, live, env)
	} else if keyPairs, hasCandidate := pairByNaturalKey(live, env); len(keyPairs) > 0 {
		pairs = keyPairs
	} else if hasCandidate || len(live) != len(env) {
		pairs = pairByPosition(len(live), len(env), blind)
	} else {
		pairs = pairByPosition(len(live), len(env), 0)
	}
	c.elements(s, live, env, pairs, len(pairs) < len(live), crosses(pairs))
}

// elements reports an array's length and order, and walks its pairs.
func (c *Comparison) elements(s *spot, live, env []jsonview.Value, pairs []pair, unpaired, reordered bool) {
	if s.paired = int32(len(pairs)); unpaired || len(live) != len(env) {
		c.add(s, length)
	}
	if reordered {
		c.add(s, order)
	}
	element := c.enterArray(s)
	var at spot // inside the loop, it would be moved to the heap
	for _, p := range pairs {
		at = element
		at.live, at.env, at.index, at.envIndex = live[p.live], env[p.env], int32(p.live), int32(p.env)
		at.flags |= p.flags
		c.walk(&at)
	}
}

func (c *Comparison) enterArray(s *spot) spot {
	element := c.enter(s)
	if s.live.Same(c.own) {
		element.flags |= ownEntity
	}
	return element
}

// tryPositions walks two arrays side by side, and takes the walk back if some elements are not alike. Most arrays
// agree, and this spares them any pairing.
func (c *Comparison) tryPositions(s *spot) bool {
	nested := c.trying
	if !nested && sortedByRandomID(s.live, false) {
		return false // then position means nothing
	}
	frames, places := len(c.frames), len(c.places)
	c.trying = true
	element := c.enterArray(s)
	element.live, element.env, element.index = s.live.First(), s.env.First(), 0
	var at spot // inside the loop, it would be moved to the heap
	for element.live.Exists() && element.env.Exists() && !c.failed {
		at = element
		c.walk(&at)
		element.live, element.env = element.live.Next(), element.env.Next()
		element.index, element.envIndex = element.index+1, element.index+1
	}
	c.failed = c.failed || element.live.Exists() || element.env.Exists()
	if nested {
		return !c.failed
	}
	failed := c.failed
	if c.trying, c.failed = false, false; failed {
		c.frames, c.places = c.frames[:frames], c.places[:places]
	}
	return !failed
}

func crosses(pairs []pair) bool {
	return !slices.IsSortedFunc(pairs, func(a, b pair) int { return a.env - b.env })
}

func pairByPosition(live, env int, flags spotFlags) []pair {
	pairs := make([]pair, min(live, env))
	for i := range pairs {
		pairs[i] = pair{i, i, flags}
	}
	return pairs
}

// pairByNaturalKey pairs objects by the string field, unique on each side and no identifier, that pairs the most.
// On a tie the first name wins. It also reports whether the sides have any such field in common.
func pairByNaturalKey(live, env []jsonview.Value) (best []pair, hasCandidate bool) {
	liveKeys, envKeys := naturalKeys(live), naturalKeys(env)
	bestName := ""
	for name, livePositions := range liveKeys {
		if envKeys[name] == nil {
			continue
		}
		hasCandidate = true
		var pairs []pair
		for value, i := range livePositions {
			if j, ok := envKeys[name][value]; ok {
				pairs = append(pairs, pair{live: i, env: j})
			}
		}
		if len(pairs) > len(best) || len(pairs) == len(best) && name < bestName {
			best, bestName = pairs, name
		}
	}
	sortByLive(best)
	return best, hasCandidate
}

func sortByLive(pairs []pair) { slices.SortFunc(pairs, func(a, b pair) int { return a.live - b.live }) }

// naturalKeys returns, for each field that could be a key, the position of each value.
func naturalKeys(elements []jsonview.Value) map[string]map[string]int {
	keys := map[string]map[string]int{}
	for i, element := range elements {
		for name, value := range element.Members() {
			if value.Kind() != jsonview.String || value.Raw() == `""` {
				continue
			}
			if i == 0 && !IsIdentifierField(name) {
				keys[name] = map[string]int{}
			}
			// A field that has missed or repeated a value has fewer than i, and stays behind.
			if positions := keys[name]; positions != nil && len(positions) == i {
				positions[value.Text()] = i
			}
		}
	}
	for name, positions := range keys {
		if len(positions) < len(elements) {
			delete(keys, name)
		}
	}
	return keys
}
