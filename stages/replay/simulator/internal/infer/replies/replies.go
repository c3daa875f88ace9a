// Package replies is the phase that learns how answers are made from the state.
//
// It needs each route's table and list, and the formulas of phase writes. In order, it gives:
//
//  1. The names under which columns hold made-up values ([model.Model.Issued]).
//  2. For each read, the rows that it is about ([model.Handler.Target]) and its body and headers
//     ([model.Handler.Replies]). A read that no rule explains is left to be replayed.
//  3. The paging headers that a list is assumed to share with others, and the envelopes that it shares with another of
//     its table.
//  4. The answers of reads that were never seen to succeed.
//
// Phase writes calls [WriteReply] for the answers of writes, and phase failures [LearnReply] for errors. A body or a
// header is decided under the rule of package solve that explains it.
//
// To add a kind of read, add a value to readRules. To add a kind of answer to a write, add one to answerRules. Give it a
// case in replies_test.go. To let envelopes say something more of their page, add an operand in addPage.
package replies

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// Learn runs the phase.
func Learn(app *facts.App) {
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			noteIssued(app, words.Label(column.Name), column.Formula)
		}
	}
	reads := pick.Filter(app.Routes, func(r *facts.Route) bool { return r.Handler.Reads })
	// The lists that were paged say most about envelopes, so the others learn from them.
	reads = pick.Preferring(reads, wasPaged)
	l := &learner{app: app}
	for _, r := range reads {
		if app.Ctx.Err() != nil {
			return
		}
		l.learnRead(r)
	}
	assumeHeaders(app, reads)
	assumeEnvelopes(app, reads)
	for _, r := range app.Routes {
		assumeReadFromCreate(app, r)
	}
}

// Rules returns the phase's rules.
func Rules() (rules []decide.Rule) {
	for _, rule := range readRules {
		rules = append(rules, rule.Rule)
	}
	for _, rule := range answerRules {
		rules = append(rules, rule.Rule)
	}
	return append(rules, rowProjectionRule, readSetsFlagRule, sharedEnvelopeRule, sharedHeadersRule, readAsCreateRule)
}
