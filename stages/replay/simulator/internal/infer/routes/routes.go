// Package routes groups calls into routes, such as GET /books/{id}, by finding which parts of their addresses are keys.
//
// It needs App.Calls. It gives App.Routes, Params, ByPath and ParamAfter; each call's Route, Args, Sent and Body; and
// each route's Calls, Successes and a Handler that only replays and knows whether it reads.
//
// The steps are:
//
//  1. Split the segments that hold two parts, as Books(7) does (joints.go). Give a key member to rows that keep their
//     key somewhere else (extract.go).
//  2. Walk the tree of addresses from its root (tree.go). At each level, decide which segments are keys (keys.go).
//     The calls with keys go on together, under one parameter. Every other segment is a literal.
//  3. Make a route for each intent and operation at the end of an address (route.go).
//  4. Decide which submissions only read (reads.go).
//
// To add a convention, write its rule in a file of its own, add it to one of the lists (extractRules, plainKeyRules,
// answerKeyRules, besideKeyRules or readRules), and give it a case in the tests.
package routes

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
)

// Find runs the phase.
func Find(app *facts.App) {
	splitSegments(app)
	extractKeys(app)
	newTree(app).descend(app.Calls, nil, nil)
	for _, r := range app.Routes {
		complete(r)
		markRead(app, r)
	}
}

// Rules lists the phase's rules.
func Rules() []decide.Rule {
	rules := []decide.Rule{keyInBrackets, verbAfterColon}
	for _, rule := range extractRules {
		rules = append(rules, rule.Rule)
	}
	rules = append(rules, keyWithSlashes)
	for _, rule := range slices.Concat(plainKeyRules, answerKeyRules, besideKeyRules) {
		rules = append(rules, rule.Rule)
	}
	rules = append(rules, keysHoldOtherThings)
	for _, rule := range readRules {
		rules = append(rules, rule.Rule)
	}
	return rules
}
