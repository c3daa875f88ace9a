package pairing

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// ByNaturalKey pairs objects by the string field, unique on each side and no id, that pairs the most. On a tie the
// first name wins. It also reports whether the sides have any such field in common.
//
//	[{"id": 701, "name": "Yarrow"}] and [{"id": 1, "name": "Yarrow"}] pair by name
func ByNaturalKey(live, env []jsonview.Value) (best []Pair, hasCandidate bool) {
	liveKeys, envKeys := naturalKeys(live), naturalKeys(env)
	bestName := ""
	for name, livePositions := range liveKeys {
		if envKeys[name] == nil {
			continue
		}
		hasCandidate = true
		var pairs []Pair
		for value, i := range livePositions {
			if j, ok := envKeys[name][value]; ok {
				pairs = append(pairs, Pair{Live: i, Env: j})
			}
		}
		if len(pairs) > len(best) || len(pairs) == len(best) && name < bestName {
			best, bestName = pairs, name
		}
	}
	slices.SortFunc(best, func(a, b Pair) int { return a.Live - b.Live })
	return best, hasCandidate
}

// naturalKeys returns, for each field that could be a key, the position of each value.
func naturalKeys(elements []jsonview.Value) map[string]map[string]int {
	keys := map[string]map[string]int{}
	for i, element := range elements {
		for name, value := range element.Members() {
			if value.Kind() != jsonview.String || value.Raw() == `""` {
				continue
			}
			if i == 0 && !names.IsStrictID(name) {
				keys[name] = map[string]int{}
			}
			// A field that has missed or repeated a value has fewer than i, and stays behind.
			if positions := keys[name]; positions != nil && len(positions) == i {
				positions[value.Text()] = i
			}
		}
	}
	maps.DeleteFunc(keys, func(_ string, positions map[string]int) bool { return len(positions) < len(elements) })
	return keys
}
