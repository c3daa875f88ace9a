package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnTallies finds the values that count or list other rows.
func (l *learner) learnTallies() {
	for _, t := range l.tables {
		relations := filter(t.Children, func(r *model.Relation) bool { return len(l.of[r.Child].log) > 0 })
		if t.Document && len(t.Rows) == 1 {
			for _, child := range sample(filter(l.tables, func(child *table) bool { return !child.Document && len(child.log) > 0 }), 8) {
				relations = append(relations, &model.Relation{Child: child.Table, Parent: t.Table})
			}
		}
		if len(relations) == 0 {
			continue
		}
		sightings := slices.Concat(sample(filter(t.entities, (*entity).varied), 8), sample(t.entities, 12))
		for _, at := range t.tallyPaths() {
			var seen []*sighting
			for _, e := range sightings {
				seen = append(seen, sample(filter(e.sightings, func(s *sighting) bool { return s.site.column[at[0]] == at[0] && at.In(s.object).Exists() }), 4)...)
			}
			_ = some(relations, func(r *model.Relation) bool { return l.learnTally(t, at, r, seen) })
		}
	}
}

func (e *entity) varied() bool { return len(e.versions) > 1 }

// tallyPaths returns the places that hold a number or an array, and that no write sends.
func (t *table) tallyPaths() (paths []path) {
	for _, column := range filter(t.Columns, func(c *model.Column) bool {
		return c.Name != t.Key && c.Name == label(c.Name) && !model.IsHidden(c.Name)
	}) {
		values := t.values(path{column.Name})
		if len(values) == 0 || some(sample(t.touches, 64), func(w *touch) bool { return w.sent.Get(column.Name).Exists() }) {
			continue
		}
		if kind := t.kindOf(column.Name); kind == jsonview.Array || kind == jsonview.Number && !some(t.Parents, func(r *model.Relation) bool { return r.From[0] == column.Name }) {
			paths = append(paths, path{column.Name})
		}
		leaves(values[0], path{column.Name}, 3, true, func(at path, v value) {
			if v.Kind() == jsonview.Number && column.Embeds == nil && countWords.inside(at.String()) {
				paths = append(paths, at)
			}
		})
	}
	return paths
}

func (l *learner) learnTally(t *table, at path, r *model.Relation, seen []*sighting) bool {
	child := l.of[r.Child]
	name := model.Fold(at.String())
	named := strings.Contains(name, stem(child.Name)) || name == "count"
	for _, terms := range child.tallyTerms(name, r) {
		tally := &model.Tally{Relation: r, Path: at, Terms: terms}
		support, distinct := l.checkTally(tally, seen)
		if distinct < 1 || distinct < 3 && !named && (distinct < 2 || !countWords.inside(name) && r.From != nil) {
			continue
		}
		text := at.String() + " follows " + strings.TrimPrefix(model.Count{Table: r.Child, Terms: terms}.String(), "the number of ")
		if !l.admit(claim{t.Name, "tally", text, support, "add one of " + child.Name + ", then read its " + t.Name}) {
			return true
		}
		if r.From == nil {
			tally.Fixed = t.Rows[0].Key
		}
		if t.kindOf(at[0]) == jsonview.Array && len(at) == 1 {
			if tally.Element = (model.Field{Path: path{child.Key}}); t.Column(at[0]).Embeds != nil {
				tally.Element = model.Self{View: t.Column(at[0]).Embeds}
			}
		}
		t.tallied[at[0]], child.Tallies = true, append(child.Tallies, tally)
		return true
	}
	return false
}

// tallyTerms returns the ways to pick the rows that count: by a word in the tally's name, as the table's list does,
// all of them, or by any other category.
func (t *table) tallyTerms(name string, r *model.Relation) [][]model.Term {
	var named, others [][]model.Term
	for _, term := range filter(t.categories, func(term model.Term) bool { return r.From == nil || term.Paths[0][0] != r.From[0] }) {
		if strings.Contains(name, model.Fold(term.Values[0])) {
			named = append(named, []model.Term{term})
		} else if len(term.Paths[0]) == 1 || stateWords.inside(term.Paths[0][0]) {
			others = append(others, []model.Term{term})
		}
	}
	slices.SortStableFunc(named, func(a, b []model.Term) int {
		return cmp.Or(len(a[0].Paths[0])-len(b[0].Paths[0]), len(b[0].Values[0])-len(a[0].Values[0]))
	})
	if name == "count" && t.list != nil && t.list.Defaults != nil {
		named = append(named, t.list.Defaults)
	}
	return slices.Concat(named, [][]model.Term{nil}, others)
}

// checkTally returns the sightings that bear a tally out, and how many different values they have, or -1 if one
// contradicts it. A parent may count more than is known, if its children were not all listed.
func (l *learner) checkTally(tally *model.Tally, seen []*sighting) (support []*call, distinct int) {
	r, values, short := tally.Relation, map[int]bool{}, 0
	for _, s := range seen {
		state, held, terms := l.stateAt(s.call), tally.Path.In(s.object), tally.Terms
		parent := state.Row(r.Parent, s.entity.key)
		if parent == nil {
			continue
		}
		if r.From != nil {
			terms = append([]model.Term{model.Equals(r.From, parent.Texts(r.To)...)}, terms...)
		}
		want, _ := held.Int()
		if held.Kind() == jsonview.Array {
			want = int64(held.Len())
			if key := keysOf(held.First(), r.Child.Key); key.Exists() && state.Find(r.Child, path{r.Child.Key}, key.Text(), terms...) == nil {
				return nil, -1
			}
		}
		switch n := state.Count(r.Child, terms); {
		case int64(n) == want:
			if values[n] = true; n > 0 {
				support = append(support, s.call)
			}
		case int64(n) < want && s.call.Capture > 0: // a further capture need not list them all
		case int64(n) < want && s.entity.born == nil && r.From != nil:
			short++
		default:
			return nil, -1
		}
	}
	if len(support) == 0 || short > len(support) {
		return nil, -1
	}
	return support, len(values)
}
