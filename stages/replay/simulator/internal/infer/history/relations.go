package history

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var referenceRule = decide.Rule{
	Name:    "reference",
	Doc:     "a column names another table's rows if its name, its random values or a text that it quotes point there, and most values are found",
	Example: `GET /books lists {"author_id":3}, and GET /authors lists {"id":3}`,
}

// Caps on the work of indexing random keys: the entities that say whether a table has them, and those indexed.
const (
	entitiesTriedForRandomKeys = 4
	mostRandomKeys             = 4096
)

// foundShare is the share of a column's values that must be a parent's. The capture need not show every parent.
const foundShare = 0.75

// findRelations finds the values that identify a table's rows, and the columns that name other rows by them.
func findRelations(app *facts.App) {
	findIDs(app)
	finder := referenceFinder{app: app, tableOfKey: tablesByRandomKey(app)}
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			if column.Name == t.Key || column.Name != words.Label(column.Name) {
				continue
			}
			view := column.Embeds
			if view == nil {
				finder.find(t, column.Name)
			} else if !t.HoldsItself(column) {
				relate(t, app.TableOf[view.Table], model.Path{column.Name, view.Key}, model.Path{view.Table.Key})
			}
		}
	}
	for _, t := range app.Tables {
		for _, relation := range t.Parents {
			learnDangling(app, t, relation)
		}
	}
}

// findIDs lists, for each table, its id and the keys that paths use.
func findIDs(app *facts.App) {
	for _, t := range app.Tables {
		if key := t.Sources[0].Key; words.IDs.Has(key) {
			t.IDs = []model.Path{{key}}
		}
	}
	for _, param := range app.Params {
		t := param.Table
		if t != nil && !pick.Some(t.IDs, func(id model.Path) bool { return id[0] == param.By }) {
			t.IDs = append(t.IDs, model.Path{param.By})
		}
	}
}

// tablesByRandomKey indexes the tables whose keys are random, since such a key names its table by itself.
func tablesByRandomKey(app *facts.App) map[string]*facts.Table {
	tables := map[string]*facts.Table{}
	hasRandomKey := func(e *facts.Entity) bool { return words.LooksRandom(e.Key) }
	for _, t := range app.Tables {
		if !pick.Some(pick.Sample(t.Entities, entitiesTriedForRandomKeys), hasRandomKey) {
			continue
		}
		for _, e := range t.Entities[:min(len(t.Entities), mostRandomKeys)] {
			tables[e.Key] = t
		}
	}
	return tables
}

// relate notes that a path in one table names rows of another, unless that path names some already.
func relate(child, parent *facts.Table, from, to model.Path) {
	if pick.Some(child.Parents, func(r *model.Relation) bool { return slices.Equal(r.From, from) }) {
		return
	}
	r := &model.Relation{Child: child.Table, Parent: parent.Table, From: from, To: to}
	child.Parents = append(child.Parents, r)
	parent.Children = append(parent.Children, r)
}

type referenceFinder struct {
	app        *facts.App
	tableOfKey map[string]*facts.Table
}

// find relates a column to the first table that has its values.
func (f referenceFinder) find(t *facts.Table, column string) {
	keys, support, ok := keysIn(t, column)
	if !ok {
		return
	}
	isPlural := names.IsPlural(names.Split(column))
	if isPlural && t.KindOf(column) != jsonview.Array {
		return // "comments": 3 counts them.
	}
	for _, parent := range f.candidates(t, column, keys) {
		if parent.Document || parent.Scoped {
			continue // No one value names such a row.
		}
		if len(keys) == 0 && parent != t {
			continue // Only "parent" is believed with no values.
		}
		to := pick.First(referableBy(parent), func(member string) bool { return hasMost(parent, member, keys) })
		if to == "" {
			continue
		}
		if decide.Accept(f.app, decide.Decision{
			About: decide.Table(t), Question: "reference/" + column, By: referenceRule, Hypothesis: "reference",
			Text: column + " names one of " + parent.Name, Support: support, Settle: "send another " + column + ", then read the entity",
		}) {
			relate(t, parent, model.Path{column}, model.Path{to})
		}
		return
	}
}

// keysIn returns the different values of a column that may name a row, and a call that showed each. It reports false if
// the column holds something that no key is.
func keysIn(t *facts.Table, column string) (keys []string, support []*facts.Call, ok bool) {
	for _, v := range t.Sampled {
		held := v.Row.Get(column)
		if held.Kind() == jsonview.Object || held.Kind() == jsonview.Bool || layout.IsContainer(held.First().Kind()) {
			return nil, nil, false
		}
		for _, key := range v.Row.Texts(model.Path{column}) {
			if key == "" || key == "0" || slices.Contains(keys, key) {
				continue
			}
			if key == v.Row.Key && words.LooksRandom(key) {
				continue // It repeats the row's own key.
			}
			keys = append(keys, key)
			support = append(support, v.ShownAt)
		}
	}
	return keys, support, true
}

// candidates returns the tables that a column's name or its values suggest.
func (f referenceFinder) candidates(t *facts.Table, column string, keys []string) []*facts.Table {
	stem := words.Stem(column)
	tables := pick.Filter(f.app.TablesNamed[stem], func(other *facts.Table) bool { return other != t })
	if words.Types.Has(column) && t.KindOf(column) == jsonview.Number {
		// Rows of any kind may have a numbered "status", so it is not enough that another's is called that.
		tables = pick.Filter(tables, func(other *facts.Table) bool { return words.Stem(other.Name) == stem })
	}
	if stem == "parent" {
		tables = append(tables, t)
	}
	// A random key may happen to look like a word, so any one of them will do.
	if key := pick.First(keys, func(key string) bool { return f.tableOfKey[key] != nil && words.LooksRandom(key) }); key != "" {
		tables = append(tables, f.tableOfKey[key])
	}
	if len(tables) == 0 && len(keys) > 0 {
		return f.unnamedCandidates(t, column)
	}
	return tables
}

func hasMost(t *facts.Table, member string, keys []string) bool {
	found := pick.Filter(keys, func(key string) bool { return len(t.Having(member, key)) > 0 })
	return float64(len(found)) >= foundShare*float64(len(keys))
}

// referableBy returns the members that another row may name the table's rows by: its ids, its names and its URL.
func referableBy(t *facts.Table) []string {
	members := []string{t.Key}
	for _, id := range t.IDs {
		members = pick.AppendNew(members, id[0])
	}
	for _, name := range t.Sources[0].Names {
		if t.Column(name) == nil || t.KindOf(name) != jsonview.String {
			continue
		}
		if words.SuggestsKey(name) || words.Links.Has(name) || name == words.LinkedID {
			members = append(members, name)
		}
	}
	return members
}
