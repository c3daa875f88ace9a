package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A table is one kind of thing, with every site that shows it.
type table struct {
	*model.Table
	sites []*site
	// embedded holds the sites inside the table's rows, by member.
	embedded map[string]*site
	// scoped says that a key is unique only under one parent.
	scoped bool
	// within is the member that names that parent, or "".
	within   string
	entities []*entity
	byKey    map[entityKey]*entity
	byField  map[string]map[string][]*entity
	// log holds every change to the rows, in order.
	log     []timedChange
	touches []*touch
	// sampled holds some versions of some rows, for rules to be tried on.
	sampled []*version
	// paths holds the paths of the scalars, and categories the terms that split the rows by a flag or a few words.
	paths      []path
	categories []model.Term
	// linked holds the columns that tie a row to its parent, and tallied those that follow its children.
	linked, tallied map[string]bool
	// needs holds, for each column, those that its rules read.
	needs map[string][]string
	// list is the first list of the table that was learned.
	list *model.List
}

// findTables merges the sites that show one kind of thing.
func (l *learner) findTables() {
	var sites []*site
	home := map[string]*site{}
	for _, r := range l.routes {
		for _, s := range r.sites {
			s.survey()
			sites = append(sites, s)
			merge(r.sites[0], s)
		}
		if len(r.sites) == 0 || r.sites[0].document {
			continue
		}
		collection := r.collection
		if r.lists && r.handler.Reads {
			collection = r.path
		}
		if other := home[collection]; other == nil {
			home[collection] = r.sites[0]
		} else if r.sites[0].mayShare(other) {
			merge(other, r.sites[0])
		}
	}
	mergeAlike(sites)
	mergeNamesakes(sites)
	l.gather(sites)
	for round, fresh := 0, sites; round < 2; round++ {
		if fresh = findEmbedded(fresh); len(fresh) > 0 {
			sites = append(sites, fresh...)
			mergeAlike(sites)
			l.mergeStubs(fresh)
			l.gather(filter(fresh, func(s *site) bool { return s.merged != nil || s.isShared() }))
			l.gather(filter(fresh, func(s *site) bool { return s.table != nil && !slices.Contains(s.table.sites, s) }))
		}
	}
	taken := map[string]int{}
	for _, t := range l.tables {
		t.chooseKey()
		l.name(t, taken)
	}
}

func (l *learner) gather(sites []*site) {
	for _, s := range sites {
		root := s.root()
		if root.table == nil {
			root.table = &table{
				Table: &model.Table{Document: root.document, Inputs: map[string][]model.Set{}}, embedded: map[string]*site{},
				byKey: map[entityKey]*entity{}, linked: map[string]bool{}, tallied: map[string]bool{}, needs: map[string][]string{},
			}
			l.tables, l.of[root.table.Table] = append(l.tables, root.table), root.table
		}
		if s.table, root.table.sites = root.table, append(root.table.sites, s); s.route != nil {
			s.route.table = s.table
		}
	}
}

// chooseKey orders the sites, the main one first, and makes them agree on a key if they all have one member for it.
func (t *table) chooseKey() {
	rank := map[*site]int{}
	for _, s := range t.sites {
		switch {
		case s.keysOnly || len(s.sightings) == 0:
			rank[s] = 4
		case s.route == nil:
			rank[s] = 3
		case !s.reads():
			rank[s] = 2
		case s.variant != "" || t.wraps(s):
			rank[s] = 1
		}
	}
	slices.SortStableFunc(t.sites, func(a, b *site) int {
		if rank[a] != rank[b] {
			return rank[a] - rank[b]
		}
		return len(b.sightings)*len(b.names) - len(a.sightings)*len(a.names)
	})
	shown := filter(t.sites, func(s *site) bool { return rank[s] < 2 || s == t.sites[0] })
	common := first(shown, func(s *site) bool {
		return s.key != "" && every(shown, func(other *site) bool { return other.shown[s.key] > 0 })
	})
	for _, s := range t.sites {
		if common != nil && s.shown[common.key] > 0 {
			s.key = common.key
		}
	}
	if t.Key = t.sites[0].key; t.Key == "" {
		t.Key = model.HiddenKey
	}
}

// wraps reports whether a list shows rows under another key than the item's, as an index of them does.
func (t *table) wraps(s *site) bool {
	return s.route.lists && some(t.sites, func(item *site) bool { return item.isItem() && item.key != "" && s.shown[item.key] == 0 })
}

func (s *site) isItem() bool { return s.reads() && s.route.last() != nil && !s.route.lists }

func (l *learner) name(t *table, taken map[string]int) {
	main := preferring(t.sites, (*site).isItem)[0]
	if t.Name = main.member; main.route != nil {
		t.Name, t.Type = main.route.noun(), main.route.collection
	}
	var names []string
	for _, s := range t.sites {
		if s.route == nil {
			names = appendNew(names, stem(s.member))
		} else if !t.Document {
			names = appendNew(names, stem(s.route.noun()))
		}
	}
	for _, name := range names {
		l.named[name] = append(l.named[name], t)
	}
	if taken[t.Name]++; taken[t.Name] > 1 {
		t.Name += "_" + strconv.Itoa(taken[t.Name])
	}
	if t.Type == "" || taken[t.Type] > 0 {
		t.Type = strings.TrimSuffix(t.Type, "/") + "/#" + t.Name
	}
	taken[t.Type]++
	l.model.Tables = append(l.model.Tables, t.Table)
}

// goesBy reports whether a table goes by a name.
func (l *learner) goesBy(t *table, name string) bool { return slices.Contains(l.named[stem(name)], t) }

// kindOf returns the type that a member was first seen to have.
func (t *table) kindOf(member string) jsonview.Kind {
	for _, s := range t.sites {
		for _, seen := range s.sightings[:min(len(s.sightings), 16)] {
			if kind := seen.object.Get(member).Kind(); kind > jsonview.Null {
				return kind
			}
		}
	}
	return jsonview.String
}

// shows reports whether some view has a member of this name.
func (t *table) shows(member string) bool {
	return some(t.sites, func(s *site) bool {
		_, has := s.shown[member]
		return has && !s.keysOnly
	})
}
