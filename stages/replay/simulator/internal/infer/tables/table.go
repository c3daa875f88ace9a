package tables

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findTables merges the sites that show one kind of thing.
func findTables(app *facts.App) {
	var sites []*facts.Source
	home := map[string]*facts.Source{}
	for _, r := range app.Routes {
		for _, s := range r.Sources {
			s.Survey()
			sites = append(sites, s)
			merge(r.Sources[0], s)
		}
		if len(r.Sources) == 0 || r.Sources[0].Document {
			continue
		}
		collection := r.Collection
		if r.Lists && r.Handler.Reads {
			collection = r.Path
		}
		if other := home[collection]; other == nil {
			home[collection] = r.Sources[0]
		} else if mayShare(r.Sources[0], other) {
			merge(other, r.Sources[0])
		}
	}
	mergeAlike(sites)
	mergeNamesakes(sites)
	gather(app, sites)
	for round, fresh := 0, sites; round < 2; round++ {
		if fresh = findEmbedded(fresh); len(fresh) > 0 {
			sites = append(sites, fresh...)
			mergeAlike(sites)
			mergeStubs(app, fresh)
			gather(app, pick.Filter(fresh, func(s *facts.Source) bool { return s.Merged != nil || isShared(s) }))
			gather(app, pick.Filter(fresh, func(s *facts.Source) bool { return s.Table != nil && !slices.Contains(s.Table.Sources, s) }))
		}
	}
	taken := map[string]int{}
	for _, t := range app.Tables {
		chooseKey(t)
		name(app, t, taken)
	}
}

func gather(app *facts.App, sites []*facts.Source) {
	for _, s := range sites {
		root := root(s)
		if root.Table == nil {
			root.Table = &facts.Table{
				Table: &model.Table{Document: root.Document, Inputs: map[string][]model.Set{}}, Embedded: map[string]*facts.Source{},
				ByKey: map[facts.EntityKey]*facts.Entity{}, Linked: map[string]bool{}, Tallied: map[string]bool{}, Needs: map[string][]string{},
			}
			app.Tables, app.TableOf[root.Table.Table] = append(app.Tables, root.Table), root.Table
		}
		if s.Table, root.Table.Sources = root.Table, append(root.Table.Sources, s); s.Route != nil {
			s.Route.Table = s.Table
		}
	}
}

// chooseKey orders the sites, the main one first, and makes them agree on a key if they all have one member for it.
func chooseKey(t *facts.Table) {
	rank := map[*facts.Source]int{}
	for _, s := range t.Sources {
		switch {
		case s.KeysOnly || len(s.Observations) == 0:
			rank[s] = 4
		case s.Route == nil:
			rank[s] = 3
		case !s.Reads():
			rank[s] = 2
		case s.Variant != "" || wraps(t, s):
			rank[s] = 1
		}
	}
	slices.SortStableFunc(t.Sources, func(a, b *facts.Source) int {
		if rank[a] != rank[b] {
			return rank[a] - rank[b]
		}
		return len(b.Observations)*len(b.Names) - len(a.Observations)*len(a.Names)
	})
	shown := pick.Filter(t.Sources, func(s *facts.Source) bool { return rank[s] < 2 || s == t.Sources[0] })
	common := pick.First(shown, func(s *facts.Source) bool {
		return s.Key != "" && pick.Every(shown, func(other *facts.Source) bool { return other.Shown[s.Key] > 0 })
	})
	for _, s := range t.Sources {
		if common != nil && s.Shown[common.Key] > 0 {
			s.Key = common.Key
		}
	}
	if t.Key = t.Sources[0].Key; t.Key == "" {
		t.Key = model.HiddenKey
	}
}

// wraps reports whether a list shows rows under another key than the item's, as an index of them does.
func wraps(t *facts.Table, s *facts.Source) bool {
	return s.Route.Lists && pick.Some(t.Sources, func(item *facts.Source) bool { return item.IsItem() && item.Key != "" && s.Shown[item.Key] == 0 })
}

func name(app *facts.App, t *facts.Table, taken map[string]int) {
	main := pick.Preferring(t.Sources, (*facts.Source).IsItem)[0]
	if t.Name = main.Member; main.Route != nil {
		t.Name, t.Type = main.Route.Noun(), main.Route.Collection
	}
	var names []string
	for _, s := range t.Sources {
		if s.Route == nil {
			names = pick.AppendNew(names, words.Stem(s.Member))
		} else if !t.Document {
			names = pick.AppendNew(names, words.Stem(s.Route.Noun()))
		}
	}
	for _, name := range names {
		app.TablesNamed[name] = append(app.TablesNamed[name], t)
	}
	if taken[t.Name]++; taken[t.Name] > 1 {
		t.Name += "_" + strconv.Itoa(taken[t.Name])
	}
	if t.Type == "" || taken[t.Type] > 0 {
		t.Type = strings.TrimSuffix(t.Type, "/") + "/#" + t.Name
	}
	taken[t.Type]++
	app.Model.Tables = append(app.Model.Tables, t.Table)
}
