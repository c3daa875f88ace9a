// Package effects finds which rows each write created, updated or deleted.
//
// It needs the routes and the tables, with their entities. It gives each writing route's Write; the Mutations of each
// call, entity and table; each entity's CreatedBy; and App.LastWrite. It revises Handler.Reads and Source.KeysOnly.
//
// The steps are:
//
//  1. Find the submissions that turn out only to list rows (reads.go).
//  2. Find the answers to writes that name a row without showing it (receipts.go).
//  3. For each writing route, find how its calls name their rows (target.go).
//  4. For each successful write, in order, note what it did to each of those rows (mutations.go).
//  5. For each row that a list stopped showing, find the delete that removed it (vanished.go).
//
// To add a convention, write its rule in a file of its own, add it to one of the lists (receiptRules, targetRules or
// causeRules), and give it a case in the tests.
package effects

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

// Find runs the phase.
func Find(app *facts.App) {
	for _, r := range app.Routes {
		markRead(app, r)
	}
	for _, t := range app.Tables {
		markReceipts(app, t)
	}
	writes := pick.Filter(app.Routes, func(r *facts.Route) bool { return !r.Handler.Reads && len(r.Successes) > 0 && !r.IsRPC() })
	for _, r := range writes {
		findTarget(app, r)
	}
	m := &mutator{app: app, stands: map[question]bool{}}
	m.applyWrites()
	m.deleteVanished(writes)
}

// Rules lists the phase's rules.
func Rules() []decide.Rule {
	rules := []decide.Rule{readByAnswers}
	for _, rule := range receiptRules {
		rules = append(rules, rule.Rule)
	}
	for _, rule := range targetRules {
		rules = append(rules, rule.Rule)
	}
	rules = append(rules, deleteByFlag)
	for _, rule := range causeRules {
		rules = append(rules, rule.Rule)
	}
	return rules
}
