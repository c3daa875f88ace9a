package tables

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/spread"
)

// itemsSearched is how many items are searched for a member that repeats their parent. It is a cap on work.
const itemsSearched = 16

// A scopeRule recognises a table whose keys are unique only under one parent.
type scopeRule struct {
	decide.Rule
	// find returns the source that shows this, or nil, and the member that names the parent, or "".
	find func(*facts.Table) (shownBy *facts.Source, parentMember string)
}

// scopeRules are tried in order. The first that holds decides.
var scopeRules = []scopeRule{scopedByMember, scopedByReuse}

// findEntities groups a table's observations by the thing that they show.
func findEntities(app *facts.App, t *facts.Table) {
	decideScope(app, t)
	var all []*facts.Observation
	for _, s := range t.Sources {
		all = append(all, s.Observations...)
	}
	slices.SortStableFunc(all, func(a, b *facts.Observation) int { return a.Call.Time - b.Call.Time })
	keyOf := (*facts.Observation).Key
	if t.Scoped {
		keyOf = scopedKeys(t, all)
	}
	expected := len(t.Sources[0].Observations)
	t.ByKey = make(map[facts.EntityKey]*facts.Entity, expected)
	for i, key := range spread.Map(all, keyOf) {
		seen := all[i]
		seen.Entity = t.Entity(seen.Call.Capture, key)
		seen.Entity.Observations = append(seen.Entity.Observations, seen)
	}
	if !isMost(len(t.ByKey), expected) {
		t.ByKey = maps.Collect(maps.All(t.ByKey)) // The rows were shown again and again, so most of the room is spare.
	}
}

func decideScope(app *facts.App, t *facts.Table) {
	if t.Document {
		return // Its key is all of its address already.
	}
	for _, rule := range scopeRules {
		source, member := rule.find(t)
		if source == nil {
			continue
		}
		stands := decide.Structure(app, decide.Decision{
			About: decide.Table(t), Question: "scope", By: rule.Rule,
			Text: "has keys that are unique only under one parent", Support: callsShowing(source),
		})
		if stands {
			t.Scoped = true
			t.Within = member
			t.Key = model.HiddenKey
			return
		}
	}
}

// scopedKeys returns the function that gives the key of a scoped table's observation. A row that is shown without its
// parent is taken for the first that had its key.
func scopedKeys(t *facts.Table, all []*facts.Observation) func(*facts.Observation) string {
	firstParent := map[string]string{}
	for _, seen := range all {
		key := seen.Key()
		firstParent[key] = cmp.Or(firstParent[key], parentInAddress(seen))
	}
	return func(seen *facts.Observation) string {
		key := seen.Key()
		return scopedKey(cmp.Or(seen.Object.Get(t.Within).Text(), parentInAddress(seen), firstParent[key]), key)
	}
}

func scopedKey(parent, key string) string { return parent + "/" + key }

// parentInAddress returns the key of the parent that a row was shown under, or "".
// It is 3 for both GET /shelves/3/books and GET /shelves/3/books/7.
func parentInAddress(seen *facts.Observation) string {
	r := seen.Source.Route
	if r == nil {
		return ""
	}
	args := seen.Call.Sent.Args
	if r.LastParam() != nil && !r.Lists {
		args = args[:len(args)-1] // The last is the row's own.
	}
	if len(args) == 0 {
		return ""
	}
	return args[len(args)-1]
}

var scopedByMember = scopeRule{
	Rule: decide.Rule{
		Name:    "scoped-by-member",
		Doc:     "items that are known by a name, and repeat their parent's key, are unique only under that parent",
		Example: `GET /spaces/1/pods/web => {"name": "web", "space": 1}`,
	},
	find: func(t *facts.Table) (*facts.Source, string) {
		item := pick.First(t.Sources, func(s *facts.Source) bool {
			return s.IsItem() && len(s.Route.Params) > 1 && hasRows(s) && !words.IDs.Has(s.Key)
		})
		if item == nil {
			return nil, ""
		}
		examples := pick.Sample(item.Observations, itemsSearched)
		member := pick.First(item.Names, func(name string) bool {
			repeatsParent := func(seen *facts.Observation) bool { return seen.Object.Get(name).Text() == parentInAddress(seen) }
			return name != item.Key && pick.Every(examples, repeatsParent)
		})
		if member == "" {
			return nil, ""
		}
		return item, member
	},
}

var scopedByReuse = scopeRule{
	Rule: decide.Rule{
		Name:    "scoped-by-reuse",
		Doc:     "keys are unique only under one parent if one key names different things under two",
		Example: `GET /books/7/pages => [{"id": 1, "title": "Ebb"}], and GET /books/8/pages => [{"id": 1, "title": "Sand"}]`,
	},
	find: func(t *facts.Table) (*facts.Source, string) { return pick.First(t.Sources, reusesKeys), "" },
}

func reusesKeys(s *facts.Source) bool {
	if s.Route == nil || len(s.Route.Params) == 0 {
		return false
	}
	latest := map[string]*facts.Observation{}
	for _, seen := range s.Observations {
		key := seen.Key()
		other := latest[key]
		latest[key] = seen
		if other == nil || other.Call.Capture != seen.Call.Capture || parentInAddress(other) == parentInAddress(seen) {
			continue
		}
		if jsonview.Equal(seen.Object, other.Object) {
			continue // One row may be under two parents, as a label is.
		}
		// With an id, the same row may have changed a little between the two calls.
		if !words.IDs.Has(s.Key) || !alike(seen, other) {
			return true
		}
	}
	return false
}
