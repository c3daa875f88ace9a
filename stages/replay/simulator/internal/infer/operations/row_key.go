package operations

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findKey chooses the likeliest member that tells apart the rows of every answer, and notes the sightings by it.
func (k *kind) findKey() {
	candidates := pick.Filter(k.members, func(name string) bool { return k.keyRank(name) < notAKey })
	slices.SortStableFunc(candidates, func(a, b string) int { return k.keyRank(a) - k.keyRank(b) })
	k.key = pick.First(candidates, k.tellsApart)
	k.sightings = map[string][]sighting{}
	for _, c := range k.operations[0].api.calls {
		for _, row := range c.rows {
			if key := row.Get(k.key); c.operation.shows == k && layout.IsKey(key) {
				k.sightings[key.Text()] = append(k.sightings[key.Text()], sighting{c, row})
			}
		}
	}
}

// How likely a member is to be its row's key, by its name.
const (
	plainID = iota
	ownID
	otherID
	argumentName
	usualName
	notAKey
)

func (k *kind) keyRank(member string) int {
	switch {
	case model.Fold(member) == "id":
		return plainID
	case endsInID(member) && k.goesBy(member):
		return ownID
	case words.IDs.Has(member), member == k.members[0] && endsInID(member) && !k.isReference(member):
		return otherID
	case k.isRemovedBy(member):
		return argumentName
	case words.KeyRank(member) < words.OtherRank:
		return usualName
	}
	return notAKey
}

// isRemovedBy reports whether an operation that is named for removing the kind's rows is sent a member of theirs.
//
//	chat.delete {"channel": "C1", "ts": "1772366400.000100"}
func (k *kind) isRemovedBy(member string) bool {
	return !k.isReference(member) && pick.Some(k.operations[0].api.operations, func(o *operation) bool {
		if o.title.verb != protocol.Removing || !o.title.isOnlyAbout(k) || len(o.successes) == 0 {
			return false
		}
		return k.has(member, o.successes[0].Arguments.Value.Get(member).Text())
	})
}

// isReference reports whether a member is named for another kind.
func (k *kind) isReference(member string) bool {
	return pick.Some(k.operations[0].api.kinds, func(other *kind) bool { return other != k && other.goesBy(member) })
}

func (k *kind) tellsApart(member string) bool {
	for _, o := range k.operations {
		for _, c := range pick.Sample(o.successes, callsSearched) {
			seen := map[string]bool{}
			for _, row := range c.rows {
				v := row.Get(member)
				if v.Exists() && (!layout.IsKey(v) || seen[v.Text()]) {
					return false
				}
				seen[v.Text()] = v.Exists()
			}
		}
	}
	return true
}
