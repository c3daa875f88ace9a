package collectionids

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/pairing"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

// AllowsAnyKeys is false because {"left": {…}} against {"right": {…}} is more likely a renamed field.
func (*mode) AllowsAnyKeys() bool { return false }

// minKeyChanges is how often the kind of character must change in a key for it to be an id. Names such as
// "oauth2Client" have two changes.
const minKeyChanges = 3

// IsIDKey takes a key that the map knows, or a long one that looks random.
func (m *mode) IsIDKey(key string) bool {
	if len(key) < scalar.MinShortToken {
		return false
	}
	if m.ids.Texts.ByLive(key) != nil {
		return true
	}
	if len(key) < scalar.MinRandomID {
		return false
	}
	all, changes := scalar.Classes(key)
	return all&scalar.Digit != 0 && changes >= minKeyChanges
}

// PairEntries pairs the entries that are alike, and that are entities.
func (m *mode) PairEntries(n walk.Node, live, env []jsonview.Value, sameKeys bool) []pairing.Pair {
	if sameKeys && !holdsOwnKey(live[0]) {
		return nil // The same keys may name other entries only if the entries themselves say so.
	}
	return slices.DeleteFunc(m.pairByLikeness(&n, live, env), func(p pairing.Pair) bool {
		return p.Basis == pairing.Weak || isFigures(live[p.Live])
	})
}

func holdsOwnKey(entry jsonview.Value) bool { return entity.IDOf(entry) == entry.Key() }

// isFigures reports whether an entry's key is data, such as a year or a status code.
//
//	"404": {"hits": 3}
func isFigures(entry jsonview.Value) bool {
	const depth = 3
	return scalar.IsCounter(entry.Key()) && !holdsOwnKey(entry) && !holdsWords(entry, depth)
}

func holdsWords(v jsonview.Value, depth int) bool {
	for child := v.First(); child.Exists() && depth > 0; child = child.Next() {
		if child.Kind() == jsonview.String && child.Raw() != `""` || holdsWords(child, depth-1) {
			return true
		}
	}
	return false
}

// KeyMap returns the map of the collection that an object's name gives or, where the keys are not the same on both
// sides, of one that turns them all into the environment's.
func (m *mode) KeyMap(n walk.Node) walk.KeyMap {
	live, env := entity.Children(n.Live), entity.Children(n.Env)
	named, envKeys := m.ids.Existing(m.Walker.ObjectAt(&n).Noun), entity.KeysOf(env)
	if mapsKeys(named, live, envKeys) {
		return m.through(named)
	}
	if entity.SharedKeys(live, env) == len(live) {
		if live[0].Kind() != jsonview.Object {
			return m.through(nil) // {"1": 20, "2": 4} on both sides may be a histogram.
		}
		return m.through(named)
	}
	for _, other := range slices.Backward(m.ids.Recent()) {
		if mapsKeys(other, live, envKeys) {
			return m.through(other)
		}
	}
	return m.through(cmp.Or(m.shiftedKeys(live, envKeys), named))
}

func mapsKeys(ids *idmap.Collection, live []jsonview.Value, envKeys map[string]bool) bool {
	return !slices.ContainsFunc(live, func(entry jsonview.Value) bool {
		mapped, ok := ids.Lookup("", entry.Key())
		return !ok || !envKeys[mapped]
	})
}

// shiftedKeys maps keys of which a collection knows only some, or returns nil. Those must all have moved by one
// amount, and the others with them. The others are counted as unverified.
//
//	with feed 552→210, the keys 552 and 553 are 210 and 211
func (m *mode) shiftedKeys(live []jsonview.Value, envKeys map[string]bool) *idmap.Collection {
	for _, ids := range m.ids.Recent() {
		if shifted, unknown := shiftAlong(ids, live, envKeys); shifted != nil {
			m.Memory.Counts.Unverified += unknown
			return shifted
		}
	}
	return nil
}

func shiftAlong(ids *idmap.Collection, live []jsonview.Value, envKeys map[string]bool) (shifted *idmap.Collection, unknown int) {
	first := slices.IndexFunc(live, func(entry jsonview.Value) bool { return ids.ByLive(entry.Key()) != nil })
	if first < 0 || ids.IsMerged() {
		return nil, 0
	}
	shift, weight := ids.ByLive(live[first].Key()).Shift(), 0
	shifted = &idmap.Collection{}
	for _, entry := range live {
		key := entry.Key()
		number, err := strconv.Atoi(key)
		envKey := strconv.Itoa(number + shift)
		if err != nil || !envKeys[envKey] || ids.Contradicts(key, envKey) {
			return nil, 0
		}
		shifted.Put(&idmap.Pair{Live: key, Env: envKey})
		if ids.ByLive(key) != nil {
			weight += idmap.Weight(key, envKey)
		} else {
			unknown++
		}
	}
	if shift == 0 || weight < idmap.DistinctiveWeight {
		return nil, 0
	}
	return shifted, unknown
}
