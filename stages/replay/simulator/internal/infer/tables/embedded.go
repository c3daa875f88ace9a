package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// ownersSearched is how many rows of each source are searched for two that embed one object. It is a cap on work.
const ownersSearched = 256

// sharedByOwners decides on the embedded sources that no merge rule placed. The rest stay plain values of their rows.
var sharedByOwners = decide.Rule{
	Name:    "shared-by-owners",
	Doc:     "embedded objects are rows of a table of their own if two rows hold the same one",
	Example: `GET /books => [{"id": 7, "author": {"id": 3, "name": "Ann"}}, {"id": 8, "author": {"id": 3, "name": "Ann"}}]`,
}

// findEmbedded returns a new source for each member in which the rows of these hold objects with ids.
func findEmbedded(sources []*facts.Source) (found []*facts.Source) {
	for _, outer := range sources {
		if outer.Table == nil || outer.KeysOnly {
			continue
		}
		for _, member := range outer.Names {
			key := outer.EmbeddedKey(member)
			if key == "" {
				continue
			}
			inner := outer.Table.Embedded[member]
			if inner == nil {
				inner = &facts.Source{Owner: outer.Table, Member: member, Key: key}
				outer.Table.Embedded[member] = inner
				found = append(found, inner)
			}
			observeEmbedded(inner, outer)
		}
	}
	for _, s := range found {
		s.Survey()
	}
	return found
}

// observeEmbedded adds the objects inside an outer source's rows, but not one that is the same as the last of its key.
func observeEmbedded(inner, outer *facts.Source) {
	last := map[facts.EntityKey]string{}
	add := func(c *facts.Call, object jsonview.Value) {
		key := object.Get(inner.Key)
		if !layout.IsKey(key) {
			return
		}
		id := facts.EntityKey{Capture: c.Capture, Key: key.Raw()}
		if last[id] != object.Raw() {
			last[id] = object.Raw()
			inner.Add(c, object)
		}
	}
	for _, seen := range outer.Observations {
		held := seen.Object.Get(inner.Member) // It is one object, or an array of them.
		add(seen.Call, held)
		for _, element := range held.Elements() {
			add(seen.Call, element)
		}
	}
}

// addEmbeddedToTables gives a table to each embedded source that was merged with another, or whose objects are shared.
func addEmbeddedToTables(app *facts.App, sources []*facts.Source) {
	var rows []*facts.Source
	for _, s := range sources {
		if s.Merged != nil || decideIfShared(app, s) {
			rows = append(rows, s)
		}
	}
	addToTables(app, rows)
	// A source that stands for its group has just got the group's table, and may not be in it yet.
	isLeftOut := func(s *facts.Source) bool { return s.Table != nil && !slices.Contains(s.Table.Sources, s) }
	addToTables(app, pick.Filter(sources, isLeftOut))
}

func decideIfShared(app *facts.App, s *facts.Source) bool {
	return isShared(s) && decide.Structure(app, decide.Decision{
		About: decide.RouteNamed(sourceName(s)), Question: "table of its own", By: sharedByOwners,
		Text: "shows rows that their owners share", Support: callsShowing(s),
	})
}

// isShared reports whether two rows hold one of an embedded source's objects.
func isShared(s *facts.Source) bool {
	owners := map[string]string{} // the key of the last row that held each key
	for _, outer := range s.Owner.Sources {
		for _, seen := range pick.Sample(outer.Observations, ownersSearched) {
			hasOtherOwner := func(key jsonview.Value) bool {
				owner, held := owners[key.Text()]
				owners[key.Text()] = seen.Key()
				return held && owner != seen.Key()
			}
			if (model.Path{s.Member, s.Key}).Any(seen.Object, hasOtherOwner) {
				return true
			}
		}
	}
	return false
}
