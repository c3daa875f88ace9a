// Package graphs learns a [graph.Schema] for each GraphQL endpoint.
//
// A GraphQL answer shows whatever its query selects, so [Restate] takes the answers apart into rows, and gives the
// later phases the calls of a plain REST application with the same entities:
//
//	{ book(id: 7) { title author { id name } } }   becomes   GET /books/7 => {"id": 7, "title": …, "authorId": 3}
//	                                                   and   GET /authors/3 => {"id": 3, "name": …}
//	mutation { updateBook(id: 7, data: {…}) }      becomes   PATCH /books/7 {…}
//
// Those phases learn the tables, what the writes do and when they fail. [Complete] then learns how fields choose among
// the rows. The steps are:
//
//  1. Split each request into calls of root fields (calls.go, persisted.go).
//  2. Group the objects in their answers into classes (classes.go), and unite the classes of one type (unite.go).
//     A class whose objects are entities is a kind (kinds.go).
//  3. Give each field of a kind a column or a link (fields.go, links.go), and each entity its key (keys.go).
//  4. Find the rows that each root field reads or writes (roots.go, mutations.go).
//  5. Restate the calls (restate.go).
//  6. Once there are tables, fit each list to samples of its uses (samples.go, lists.go, arguments.go, cursors.go).
//     Then find the figures in envelopes (figures.go), and check the rules against every call (check.go).
package graphs

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An api is one endpoint, while it is learned.
type api struct {
	*graph.Schema
	app      *facts.App
	carried  *model.API
	endpoint string
	// calls is in order of time, and roots in order of first call.
	calls   []*call
	roots   []*root
	classes []*class
	kinds   []*kind
	// links holds the members, of roots and of entities, that lead to rows.
	links []*member
}

// Restate runs the first phase. It needs App.Calls, and puts restatements in the place of those that hold GraphQL.
func Restate(app *facts.App) {
	apis, callsOf := split(app)
	if len(apis) == 0 {
		return
	}
	for _, a := range apis {
		a.findClasses()
		a.uniteClasses()
		a.findKinds()
		a.findFields()
		a.findRoots()
		app.Graphs = append(app.Graphs, a)
	}
	restateCalls(app, apis, callsOf)
}

// NameTables runs once the tables are found. It ties each type to its table, and lets a table go by the names of the
// columns that link to it, so that they are found to be references.
func NameTables(app *facts.App) {
	for _, a := range apisOf(app) {
		for _, k := range a.kinds {
			route := pick.First(app.Routes, func(r *facts.Route) bool { return r.Binding == k.read })
			k.Table = &model.Table{Name: k.Noun, Key: k.Key} // It stays empty if no row was shown.
			if route != nil && route.Table != nil {
				k.table, k.Table = route.Table, route.Table.Table
			}
		}
		for _, m := range a.links {
			if target := m.target.table; target != nil && (m.field.Link == graph.ToOne || m.field.Link == graph.ToMany) {
				stem := words.Stem(m.field.Column)
				app.TablesNamed[stem] = pick.AppendNew(app.TablesNamed[stem], target)
			}
		}
	}
}

// Complete runs when the model is published.
func Complete(app *facts.App) {
	for _, a := range apisOf(app) {
		a.hideQueries()
		a.findLastNumbers()
		a.findCursors()
		a.fitLists()
		a.shareMeanings()
		a.findFigures()
		a.checkRoots()
	}
}

func apisOf(app *facts.App) (apis []*api) {
	for _, learned := range app.Graphs {
		if a, is := learned.(*api); is {
			apis = append(apis, a)
		}
	}
	return apis
}

// run returns a reader of a state.
func (a *api) run(state *model.State) *graph.Run { return &graph.Run{Schema: a.Schema, State: state} }

// decision returns a decision about a field, with some of its uses as support.
func decision(name, question string, by decide.Rule, text string, uses []*use) decide.Decision {
	d := decide.Decision{
		About: decide.RouteNamed(name), Question: question, By: by, Hypothesis: "list", Text: text,
		Settle: "select it with other arguments",
	}
	for _, u := range pick.Sample(uses, usesSearched) {
		d.Support = append(d.Support, u.call.carrier)
	}
	return d
}
