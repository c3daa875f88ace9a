package writes

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var aggregateRule = decide.Rule{
	Name:    "child-aggregate",
	Doc:     "a number or an array that no write sends, and that always matches the row's children, follows them",
	Example: `GET /posts/1 has "comment_count":1, POST /posts/1/comments follows, and then it has 2`,
}

// Caps on the work of finding aggregates.
const (
	tablesCountedByDocument = 8
	changedParentsTried     = 8
	parentsTried            = 12
	observationsOfEach      = 4
	deepestCount            = 3
)

// The evidence for an aggregate is how many different values it matched. The less its name says, the more it needs.
const (
	valuesIfNamedForChild = 1
	valuesIfNamedAsCount  = 2
	valuesIfUnnamed       = 3
)

// learnAggregates finds a table's values that count or list other rows.
func learnAggregates(app *facts.App, t *facts.Table) {
	relations := countableRelations(app, t)
	if len(relations) == 0 {
		return
	}
	changed := pick.Filter(t.Entities, func(e *facts.Entity) bool { return len(e.Versions) > 1 })
	parents := slices.Concat(pick.Sample(changed, changedParentsTried), pick.Sample(t.Entities, parentsTried))
	for _, at := range aggregatePaths(t) {
		shows := func(seen *facts.Observation) bool {
			return seen.Source.Column[at[0]] == at[0] && at.In(seen.Object).Exists()
		}
		var observations []*facts.Observation
		for _, e := range parents {
			observations = append(observations, pick.Sample(pick.Filter(e.Observations, shows), observationsOfEach)...)
		}
		for _, r := range relations {
			if learnAggregate(app, r, at, observations) {
				break
			}
		}
	}
	learnTallies(app, t, relations, parents)
}

// countableRelations returns the relations to children that changed. A lone document, such as /stats, may count any
// table, and gets a relation with no paths to each.
func countableRelations(app *facts.App, t *facts.Table) []*model.Relation {
	relations := pick.Filter(t.Children, func(r *model.Relation) bool { return len(app.TableOf[r.Child].Log) > 0 })
	if !t.Document || len(t.Rows) != 1 {
		return relations
	}
	changed := pick.Filter(app.Tables, func(child *facts.Table) bool { return !child.Document && len(child.Log) > 0 })
	for _, child := range pick.Sample(changed, tablesCountedByDocument) {
		relations = append(relations, &model.Relation{Child: child.Table, Parent: t.Table})
	}
	return relations
}

// aggregatePaths returns the places that hold a number or an array, and that no write sends.
func aggregatePaths(t *facts.Table) (paths []model.Path) {
	for _, column := range t.Columns {
		name := column.Name
		if name == t.Key || !isPlainColumn(name) {
			continue
		}
		values := t.Values(model.Path{name})
		if len(values) == 0 || pick.Some(someMutations(t), func(w *facts.Mutation) bool { return sendsValue(w, name) }) {
			continue
		}
		isReference := pick.Some(t.Parents, func(r *model.Relation) bool { return r.From[0] == name })
		if kind := t.KindOf(name); kind == jsonview.Array || kind == jsonview.Number && !isReference {
			paths = append(paths, model.Path{name})
		}
		if column.Embeds != nil {
			continue // The counts in there are the other table's.
		}
		layout.Leaves(values[0], model.Path{name}, deepestCount, true, func(at model.Path, v jsonview.Value) {
			if v.Kind() == jsonview.Number && words.Counts.Inside(at.String()) {
				paths = append(paths, at)
			}
		})
	}
	return paths
}

// sendsValue reports whether a write sent what a column then held. Children that a create brings along, whole, are not that.
func sendsValue(w *facts.Mutation, column string) bool {
	sent := w.Sent.Get(column)
	sendsObjects := w.Effect == facts.Created && sent.Kind() == jsonview.Array && sent.First().Kind() == jsonview.Object
	bringsRows := sendsObjects && w.After.Row.Get(column).First().IsScalar()
	return sent.Exists() && !bringsRows
}

// learnAggregate reports whether a value follows the children of a relation, and makes it do so if that is trusted.
func learnAggregate(app *facts.App, r *model.Relation, at model.Path, observations []*facts.Observation) bool {
	t, child := app.TableOf[r.Parent], app.TableOf[r.Child]
	needed := valuesNeeded(r, at)
	for _, terms := range countedRows(child, at.String(), r) {
		aggregate := &model.ChildAggregate{Relation: r, Path: at, Terms: terms}
		by := listedBy(child, at, observations)
		support, values := checkAggregate(app, aggregate, by, observations)
		if values < needed {
			continue
		}
		counted := model.Count{Table: r.Child, Terms: terms}.Counted()
		if decide.Accept(app, decide.Decision{
			About: decide.Table(t), Question: "aggregate/" + at.String(), By: aggregateRule, Hypothesis: "tally",
			Text: at.String() + " follows " + counted, Support: support,
			Settle: "add one of " + child.Name + ", then read its " + t.Name,
		}) {
			addAggregate(t, child, aggregate, by)
		}
		return true
	}
	return false
}

func valuesNeeded(r *model.Relation, at model.Path) int {
	switch {
	case model.Fold(at.String()) == "count" || words.PhrasesOf(at.String()).Has(words.Stem(r.Child.Name)):
		return valuesIfNamedForChild
	case r.From == nil || words.Counts.Inside(at.String()):
		return valuesIfNamedAsCount
	}
	return valuesIfUnnamed
}

// listedBy returns the member of its children that an array holds: their key, or else a text such as a title or a URL.
func listedBy(child *facts.Table, at model.Path, observations []*facts.Observation) string {
	filled := pick.First(observations, func(seen *facts.Observation) bool { return at.In(seen.Object).First().Exists() })
	if filled == nil || at.In(filled.Object).First().Kind() != jsonview.String {
		return child.Key
	}
	text := at.In(filled.Object).First().Text()
	members := append([]string{child.Key}, child.Sources[0].Names...)
	return cmp.Or(pick.First(members, func(member string) bool { return len(child.Having(member, text)) > 0 }), child.Key)
}

func addAggregate(t, child *facts.Table, aggregate *model.ChildAggregate, by string) {
	column := aggregate.Path[0]
	if aggregate.Relation.From == nil {
		aggregate.Fixed = t.Rows[0].Key
	}
	if t.KindOf(column) == jsonview.Array && len(aggregate.Path) == 1 {
		aggregate.Element = model.Field{Path: model.Path{by}}
		if view := t.Column(column).Embeds; view != nil {
			aggregate.Element = model.Self{View: view}
		}
	}
	t.Aggregated[column] = true
	child.Aggregates = append(child.Aggregates, aggregate)
}

// countedRows returns the ways to pick the children that count, the likeliest first: by a word in the aggregate's name,
// as in open_issues; as the table's list does; all of them; or by any other category.
func countedRows(child *facts.Table, name string, r *model.Relation) [][]model.Term {
	var named, others [][]model.Term
	for _, term := range child.Categories {
		at := term.Paths[0]
		switch {
		case r.From != nil && at[0] == r.From[0]: // The reference itself splits nothing.
		case words.PhrasesOf(name).Has(model.Fold(term.Values[0])):
			named = append(named, []model.Term{term})
		case len(at) == 1 || words.States.Inside(at[0]):
			others = append(others, []model.Term{term})
		}
	}
	slices.SortStableFunc(named, func(a, b []model.Term) int {
		return cmp.Or(len(a[0].Paths[0])-len(b[0].Paths[0]), len(b[0].Values[0])-len(a[0].Values[0]))
	})
	if model.Fold(name) == "count" && child.List != nil && child.List.Defaults != nil {
		named = append(named, child.List.Defaults)
	}
	return slices.Concat(named, [][]model.Term{nil}, others)
}

// checkAggregate returns the calls that bear an aggregate out, and how many different values they have. That is 0 if one
// contradicts it. A parent may count more than is known, if its children were not all listed.
func checkAggregate(app *facts.App, aggregate *model.ChildAggregate, by string, observations []*facts.Observation) (support []*facts.Call, values int) {
	r := aggregate.Relation
	matched := map[int]bool{}
	unlisted := 0
	for _, seen := range observations {
		state := app.StateAt(seen.Call)
		parent := state.Row(r.Parent, seen.Entity.Key)
		if parent == nil {
			continue
		}
		terms := aggregate.Terms
		if r.From != nil {
			terms = append([]model.Term{model.Equals(r.From, parent.Texts(r.To)...)}, terms...)
		}
		held := aggregate.Path.In(seen.Object)
		if listsAStranger(state, r.Child, by, terms, held) {
			return nil, 0
		}
		stated, known := sizeOf(held), state.Count(r.Child, terms)
		switch {
		case known == stated:
			matched[known] = true
			if known > 0 {
				support = append(support, seen.Call)
			}
		case known > stated:
			return nil, 0
		case seen.Call.Capture > 0: // A further capture need not list them all.
		case seen.Entity.CreatedBy == nil && r.From != nil:
			unlisted++
		default:
			return nil, 0 // All the children of a new parent are known.
		}
	}
	if len(support) == 0 || unlisted > len(support) {
		return nil, 0
	}
	return support, len(matched)
}

// sizeOf returns a number, or the length of an array.
func sizeOf(v jsonview.Value) int {
	if v.Kind() == jsonview.Array {
		return v.Len()
	}
	n, _ := v.Int()
	return int(n)
}

// listsAStranger reports whether an array starts with something that is none of the children.
func listsAStranger(state *model.State, child *model.Table, by string, terms []model.Term, held jsonview.Value) bool {
	if held.Kind() != jsonview.Array {
		return false
	}
	key := layout.KeysOf(held.First(), child.Key)
	return key.Exists() && state.Find(child, model.Path{by}, key.Text(), terms...) == nil
}
