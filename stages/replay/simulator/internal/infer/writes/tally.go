package writes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnChildAggregates finds the values that count or list other rows.
func learnChildAggregates(app *facts.App) {
	for _, t := range app.Tables {
		relations := pick.Filter(t.Children, func(r *model.Relation) bool { return len(app.TableOf[r.Child].Log) > 0 })
		if t.Document && len(t.Rows) == 1 {
			for _, child := range pick.Sample(pick.Filter(app.Tables, func(child *facts.Table) bool { return !child.Document && len(child.Log) > 0 }), 8) {
				relations = append(relations, &model.Relation{Child: child.Table, Parent: t.Table})
			}
		}
		if len(relations) == 0 {
			continue
		}
		sightings := slices.Concat(pick.Sample(pick.Filter(t.Entities, varied), 8), pick.Sample(t.Entities, 12))
		for _, at := range tallyPaths(t) {
			var seen []*facts.Observation
			for _, e := range sightings {
				seen = append(seen, pick.Sample(pick.Filter(e.Observations, func(s *facts.Observation) bool { return s.Source.Column[at[0]] == at[0] && at.In(s.Object).Exists() }), 4)...)
			}
			_ = pick.Some(relations, func(r *model.Relation) bool { return learnTally(app, t, at, r, seen) })
		}
	}
}

func varied(e *facts.Entity) bool { return len(e.Versions) > 1 }

// tallyPaths returns the places that hold a number or an array, and that no write sends.
func tallyPaths(t *facts.Table) (paths []model.Path) {
	for _, column := range pick.Filter(t.Columns, func(c *model.Column) bool {
		return c.Name != t.Key && c.Name == words.Label(c.Name) && !model.IsHidden(c.Name)
	}) {
		values := t.Values(model.Path{column.Name})
		if len(values) == 0 || pick.Some(pick.Sample(t.Mutations, 64), func(w *facts.Mutation) bool { return w.Sent.Get(column.Name).Exists() }) {
			continue
		}
		if kind := t.KindOf(column.Name); kind == jsonview.Array || kind == jsonview.Number && !pick.Some(t.Parents, func(r *model.Relation) bool { return r.From[0] == column.Name }) {
			paths = append(paths, model.Path{column.Name})
		}
		layout.Leaves(values[0], model.Path{column.Name}, 3, true, func(at model.Path, v jsonview.Value) {
			if v.Kind() == jsonview.Number && column.Embeds == nil && words.Counts.Inside(at.String()) {
				paths = append(paths, at)
			}
		})
	}
	return paths
}

func learnTally(app *facts.App, t *facts.Table, at model.Path, r *model.Relation, seen []*facts.Observation) bool {
	child := app.TableOf[r.Child]
	name := model.Fold(at.String())
	named := strings.Contains(name, words.Stem(child.Name)) || name == "count"
	for _, terms := range tallyTerms(child, name, r) {
		tally := &model.Tally{Relation: r, Path: at, Terms: terms}
		support, distinct := checkTally(app, tally, seen)
		if distinct < 1 || distinct < 3 && !named && (distinct < 2 || !words.Counts.Inside(name) && r.From != nil) {
			continue
		}
		text := at.String() + " follows " + strings.TrimPrefix(model.Count{Table: r.Child, Terms: terms}.String(), "the number of ")
		if !decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "tally", Text: text, Support: support, Settle: "add one of " + child.Name + ", then read its " + t.Name}) {
			return true
		}
		if r.From == nil {
			tally.Fixed = t.Rows[0].Key
		}
		if t.KindOf(at[0]) == jsonview.Array && len(at) == 1 {
			if tally.Element = (model.Field{Path: model.Path{child.Key}}); t.Column(at[0]).Embeds != nil {
				tally.Element = model.Self{View: t.Column(at[0]).Embeds}
			}
		}
		t.Tallied[at[0]], child.Tallies = true, append(child.Tallies, tally)
		return true
	}
	return false
}

// tallyTerms returns the ways to pick the rows that count: by a word in the tally's name, as the table's list does,
// all of them, or by any other category.
func tallyTerms(t *facts.Table, name string, r *model.Relation) [][]model.Term {
	var named, others [][]model.Term
	for _, term := range pick.Filter(t.Categories, func(term model.Term) bool { return r.From == nil || term.Paths[0][0] != r.From[0] }) {
		if strings.Contains(name, model.Fold(term.Values[0])) {
			named = append(named, []model.Term{term})
		} else if len(term.Paths[0]) == 1 || words.States.Inside(term.Paths[0][0]) {
			others = append(others, []model.Term{term})
		}
	}
	slices.SortStableFunc(named, func(a, b []model.Term) int {
		return cmp.Or(len(a[0].Paths[0])-len(b[0].Paths[0]), len(b[0].Values[0])-len(a[0].Values[0]))
	})
	if name == "count" && t.List != nil && t.List.Defaults != nil {
		named = append(named, t.List.Defaults)
	}
	return slices.Concat(named, [][]model.Term{nil}, others)
}

// checkTally returns the sightings that bear a tally out, and how many different values they have, or -1 if one
// contradicts it. A parent may count more than is known, if its children were not all listed.
func checkTally(app *facts.App, tally *model.Tally, seen []*facts.Observation) (support []*facts.Call, distinct int) {
	r, values, short := tally.Relation, map[int]bool{}, 0
	for _, s := range seen {
		state, held, terms := app.StateAt(s.Call), tally.Path.In(s.Object), tally.Terms
		parent := state.Row(r.Parent, s.Entity.Key)
		if parent == nil {
			continue
		}
		if r.From != nil {
			terms = append([]model.Term{model.Equals(r.From, parent.Texts(r.To)...)}, terms...)
		}
		want, _ := held.Int()
		if held.Kind() == jsonview.Array {
			want = int64(held.Len())
			if key := layout.KeysOf(held.First(), r.Child.Key); key.Exists() && state.Find(r.Child, model.Path{r.Child.Key}, key.Text(), terms...) == nil {
				return nil, -1
			}
		}
		switch n := state.Count(r.Child, terms); {
		case int64(n) == want:
			if values[n] = true; n > 0 {
				support = append(support, s.Call)
			}
		case int64(n) < want && s.Call.Capture > 0: // a further capture need not list them all
		case int64(n) < want && s.Entity.CreatedBy == nil && r.From != nil:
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
