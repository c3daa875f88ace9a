// Package history is the phase that gives each table its schema, and each entity its past.
//
// It needs the tables, the entities and the mutations. In order, it gives:
//
//  1. Links: which rows are below which value of a path's parameter ([model.Handler.Lookups], and each list's links).
//  2. Views: the columns of each table, and the members under which each source shows them.
//  3. Versions: each entity's row after each change, with the call that caused it. The rows that no call made are the
//     initial state. From here on, [facts.App.StateAt] knows the state at any call.
//  4. Fields: the names by which a query may mean a value.
//  5. Relations: the columns that name other rows, and what becomes of them when such a row is deleted.
//
// To add a sign that a row was made during the capture, add a value to birthRules. To add another name for a field, add
// one to aliasRules. Give it a case in history_test.go.
package history

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
)

// Build runs the phase.
func Build(app *facts.App) {
	findLinks(app)
	findViews(app)
	findVersions(app)
	if app.Ctx.Err() != nil {
		return // Some entities have no versions.
	}
	for _, t := range app.Tables {
		findFields(app, t)
		findKeyedArrays(app, t)
	}
	findRelations(app)
}

// Rules returns the phase's rules.
func Rules() []decide.Rule {
	rules := []decide.Rule{
		shownLinkRule, hiddenLinkRule, outerLinkRule, memberListRule, reverseLinkRule,
		separateColumnRule, optionalMemberRule, embeddedRowRule, flagSetByReadRule,
		renderedTextRule, keyedArrayRule, referenceRule, danglingRule,
	}
	for _, rule := range birthRules {
		rules = append(rules, rule.Rule)
	}
	for _, rule := range aliasRules {
		rules = append(rules, rule.Rule)
	}
	return rules
}
