package effects

import (
	"slices"
	"sort"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// deletesSearched is how many deletes after a row's last observation are tried as the cause of its end. It is a cap on work.
const deletesSearched = 64

// A causeRule recognises a delete that may have removed a row which it did not name.
type causeRule struct {
	decide.Rule
	// weight chooses between deletes: the highest wins, and then the earliest.
	weight int
	holds  func(app *facts.App, del *facts.Call, e *facts.Entity) bool
}

// causeRules are tried in order on each delete. The first that holds gives its weight.
var causeRules = []causeRule{deleteByQuery, deleteNearby, deleteCascades}

// deleteVanished notes the end of each entity that a list stopped showing, with no call that named it.
func (m *mutator) deleteVanished(writes []*facts.Route) {
	var deletes []*facts.Call
	for _, r := range writes {
		if r.Intent == protocol.Remove || r.Write != nil && r.Write.Delete {
			deletes = append(deletes, r.Successes...)
		}
	}
	if len(deletes) == 0 {
		return
	}
	slices.SortFunc(deletes, func(a, b *facts.Call) int { return a.Time - b.Time })
	for _, r := range m.app.Routes {
		if r.Lists && r.Intent == protocol.Read {
			m.deleteVanishedFrom(r, deletes)
		}
	}
}

// deleteVanishedFrom looks for calls of a list that show fewer rows than the same request did before.
func (m *mutator) deleteVanishedFrom(list *facts.Route, deletes []*facts.Call) {
	latest := map[string]*facts.Call{}
	for _, c := range list.Successes {
		request := c.Sent.Line()
		before := latest[request]
		latest[request] = c
		if before == nil || before.Capture != c.Capture || len(c.Shown) >= len(before.Shown) {
			continue
		}
		for _, seen := range before.Shown {
			m.deleteIfVanished(seen.Entity, c, deletes)
		}
	}
}

// deleteIfVanished puts the end of an entity down to the likeliest delete before a shorter list.
func (m *mutator) deleteIfVanished(e *facts.Entity, shorter *facts.Call, deletes []*facts.Call) {
	lastSeen := lastObservation(e).Call.Time
	if lastSeen >= shorter.Time || isDeleted(e) {
		return // It is still there, or its end is known.
	}
	if e.Changed() && e.Mutations[len(e.Mutations)-1].Call.Time > lastSeen {
		return // An update may have taken it out of the list.
	}
	from := sort.Search(len(deletes), func(i int) bool { return deletes[i].Time > lastSeen })
	var cause *facts.Call
	var best causeRule
	for _, del := range deletes[from:min(len(deletes), from+deletesSearched)] {
		if del.Time >= shorter.Time {
			break
		}
		rule := pick.First(causeRules, func(rule causeRule) bool { return rule.holds(m.app, del, e) })
		if rule.weight > best.weight {
			cause = del
			best = rule
		}
	}
	if cause == nil {
		return
	}
	d := decide.Decision{Question: "deletes from " + e.Table.Type, By: best.Rule, Text: "deletes rows that it does not name"}
	if m.decideOnce(cause, d) {
		addMutation(cause, e, facts.Deleted, jsonview.Value{})
	}
}

func lastObservation(e *facts.Entity) *facts.Observation {
	return e.Observations[len(e.Observations)-1]
}

// namesNoRows reports whether neither the address nor the input of a delete says which rows it is about.
func namesNoRows(del *facts.Call) bool {
	w := del.Route.Write
	return w == nil || w.Target == model.Listed
}

var deleteByQuery = causeRule{
	Rule: decide.Rule{
		Name:    "delete-by-query",
		Doc:     "a delete that names no rows removed a vanished row that has a value of its query",
		Example: `DELETE /search?q=author:ann, and then GET /books lacks {"id": 7, "author": "Ann"}`,
	},
	weight: 3,
	holds: func(_ *facts.App, del *facts.Call, e *facts.Entity) bool {
		if !namesNoRows(del) {
			return false
		}
		return pick.Some(del.Sent.Pairs, func(pair evidence.QueryPair) bool {
			operand := pair.Value[strings.LastIndexAny(pair.Value, ":.=")+1:] // as in author:ann, eq.ann or author=ann
			return strings.Contains(strings.ToLower(lastObservation(e).Object.Raw()), strings.ToLower(operand))
		})
	},
}

var deleteNearby = causeRule{
	Rule: decide.Rule{
		Name:    "delete-nearby",
		Doc:     "a delete that names no rows may have removed a vanished row of a table near its address",
		Example: "DELETE /books/expired, and then GET /books lacks a book",
	},
	weight: 1,
	holds: func(app *facts.App, del *facts.Call, e *facts.Entity) bool {
		return namesNoRows(del) && slices.Contains(nearbyTables(app, del.Route), e.Table)
	},
}

var deleteCascades = causeRule{
	Rule: decide.Rule{
		Name:    "delete-cascades",
		Doc:     "a delete removed a vanished row that refers to the deleted one, or was under it",
		Example: `DELETE /authors/3, and then GET /books lacks {"id": 7, "author_id": 3}`,
	},
	weight: 2,
	holds: func(app *facts.App, del *facts.Call, e *facts.Entity) bool {
		return pick.Some(del.Mutations, func(mutation *facts.Mutation) bool {
			return mutation.Effect == facts.Deleted && dependsOn(app, e, mutation.Entity)
		})
	},
}

// dependsOn reports whether an entity was under another, or had its key when last seen.
func dependsOn(app *facts.App, e, other *facts.Entity) bool {
	object := lastObservation(e).Object
	if object.First().Exists() && slices.Contains(e.Under, other) {
		return true
	}
	for name, v := range object.Members() {
		key := layout.KeysOf(v, other.Table.Key).Text()
		// Any member may have a small number by chance, so its name must agree.
		if key == other.Key && (app.GoesBy(other.Table, name) || words.LooksRandom(key)) {
			return true
		}
	}
	return false
}
