// Package tables finds the rows in answers, which of them are one kind of thing, and which are one thing.
//
// It needs the routes. It gives App.Tables, TableOf and TablesNamed, each table with its Sources, Key, Name and
// Entities; each route's Sources, Table, Lists and Handler.VariantParams; each path parameter's Table and By; and each
// call's At, Payload, Shown and Named.
//
// The steps are:
//
//  1. For each route, find where its answers have rows and which member is their key (rows.go), and which query names
//     change their members (variants.go). Each variant is a source, and each row in it an observation (sources.go).
//  2. Merge the sources that show one kind of thing into tables (merge.go). Do the same for the objects that are
//     embedded in rows (embedded.go).
//  3. Name each table, and choose its key (table.go, key.go).
//  4. Group each table's observations into entities by key (entities.go).
//  5. Find the table that each path parameter names a row of (params.go), and the rows that each call names (named.go).
//
// To add a convention, write its rule in a file of its own, add it to one of the lists (rowRules, variantRules,
// routeMergeRules, embeddedMergeRules, keyRules or scopeRules), and give it a case in the tests.
package tables

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

// Find runs the phase.
func Find(app *facts.App) {
	findSources(app)
	mergeSources(app)
	taken := map[string]int{}
	for _, t := range app.Tables {
		views := sortSources(t)
		nameTable(app, t, taken)
		chooseKey(app, t, views)
		findEntities(app, t)
	}
	for _, param := range app.Params {
		bindParam(app, param)
	}
	for _, c := range app.Calls {
		findNamed(c)
	}
}

// Rules lists the phase's rules.
func Rules() []decide.Rule {
	var rules []decide.Rule
	for _, rule := range rowRules {
		rules = append(rules, rule.Rule)
	}
	for _, rule := range variantRules {
		rules = append(rules, rule.Rule)
	}
	rules = append(rules, variantChangesMembers, variantMovesRows)
	for _, rule := range slices.Concat(routeMergeRules, embeddedMergeRules) {
		rules = pick.AppendNew(rules, rule.Rule)
	}
	rules = append(rules, sharedByOwners)
	for _, rule := range keyRules {
		rules = append(rules, rule.Rule)
	}
	for _, rule := range scopeRules {
		rules = append(rules, rule.Rule)
	}
	return append(rules, paramSelectsRows, paramNamesRow)
}

// isMost reports whether a part is more than half of a whole.
func isMost(part, whole int) bool { return 2*part > whole }

// lastArg returns the value of a call's last path parameter, or "" if it has none.
func lastArg(c *facts.Call) string {
	if len(c.Sent.Args) == 0 {
		return ""
	}
	return c.Sent.Args[len(c.Sent.Args)-1]
}
