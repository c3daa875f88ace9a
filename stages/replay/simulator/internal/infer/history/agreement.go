package history

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

// Caps on the work of comparing sources: the entities, and the observations of each.
const (
	entitiesCompared     = 128
	observationsCompared = 128
)

// everyMember stands for a member's name where two whole objects were the same.
const everyMember = ""

// A comparison is two sources, in order of time, and a member that both have.
type comparison struct {
	earlier, later *facts.Source
	member         string
}

// counts holds how often each comparison came out one way.
type counts map[comparison]int

func (c counts) between(a, b *facts.Source, member string) int {
	return c[comparison{a, b, member}] + c[comparison{b, a, member}]
}

// An agreement says how the sources of one table compare where they show the same entity.
type agreement struct {
	// clashed counts the differences that no write explains.
	agreed, clashed counts
	// unsteady holds the members that change with no write even within one source, as a count of views does.
	unsteady map[string]bool
}

func compareSources(app *facts.App, t *facts.Table) agreement {
	a := agreement{agreed: counts{}, clashed: counts{}, unsteady: map[string]bool{}}
	seenTwice := pick.Filter(t.Entities, func(e *facts.Entity) bool { return len(e.Observations) > 1 })
	for _, e := range pick.Sample(seenTwice, entitiesCompared) {
		var latest []*facts.Observation // of each source
		for _, seen := range e.Observations[:min(len(e.Observations), observationsCompared)] {
			if seen.Source.KeysOnly || seen.Source.Implied {
				continue
			}
			for _, earlier := range latest {
				a.compare(earlier, seen, app.LastWrite[seen.Call.Time])
			}
			latest = slices.DeleteFunc(latest, func(other *facts.Observation) bool { return other.Source == seen.Source })
			latest = append(latest, seen)
		}
	}
	maps.DeleteFunc(a.clashed, func(c comparison, _ int) bool {
		return a.unsteady[c.member] && !layout.IsContainer(t.KindOf(c.member))
	})
	return a
}

func (a agreement) compare(earlier, later *facts.Observation, lastWrite *facts.Call) {
	if earlier.Object.Raw() == later.Object.Raw() {
		a.agreed[comparison{earlier.Source, later.Source, everyMember}]++
		return
	}
	noWriteBetween := facts.TimeOf(lastWrite) <= earlier.Call.Time
	for name, v := range later.Object.Members() {
		held := earlier.Object.Get(name)
		c := comparison{earlier.Source, later.Source, name}
		switch {
		case !held.Exists():
			if noWriteBetween && earlier.Source != later.Source && leavesOut(earlier, name) {
				a.clashed[c]++
			}
		case jsonview.Equal(held, v):
			a.agreed[c]++
		case noWriteBetween && earlier.Source == later.Source:
			a.unsteady[name] = true
		case noWriteBetween || haveOtherShapes(held, v):
			a.clashed[c]++
		}
	}
}

// leavesOut reports whether an answer lacks a member that its route shows for other rows, as one that omits nulls does.
func leavesOut(seen *facts.Observation, name string) bool {
	return seen.Source.Route != nil && !seen.Call.ShowsPart() && seen.Source.Shown[name] > 0
}

// haveOtherShapes reports whether two values differ as no write makes them: an id in one, and an object in the other.
func haveOtherShapes(a, b jsonview.Value) bool {
	if a.Kind() == b.Kind() || !layout.HasValue(a.Kind()) || !layout.HasValue(b.Kind()) {
		return false
	}
	return !a.IsScalar() || !b.IsScalar()
}
