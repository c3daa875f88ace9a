// Package normalise is the sixth stage: it offers each place where two answers differ to the passes, and keeps those
// that none excuses. It also holds the built-in passes. [Stage] states the judge's rules.
package normalise

import (
	"context"
	"errors"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/finding"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/walk"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. These are the rules of the whole judge, in the order they apply to a step.
//
// In translate:
//
//  1. The live request is rewritten with what earlier steps taught: whole values through the id map, and parts of
//     strings by each pass's Rewrite.
//
// In learn:
//
//  2. Each pass's Prepare may restate the two sides, as when XML is read as structure. If a body is too large or was
//     not recorded, only the statuses compare.
//  3. The bodies are walked together. Members pair by name. Elements pair by a natural key or, if a pass has
//     ByCollection, by likeness. Pairing excuses nothing.
//  4. Ids are learned from the whole answer, if the environment's was made for this call or recorded from it.
//
// Here, for each place in the order of the live body:
//
//  5. Lists of scalars and objects keyed by ids pair, through what has just been learned.
//  6. Equal values are shown to each pass's Observe. They differ only if the id map gives the live one another partner.
//  7. A difference is offered to each pass's Excuse in turn. The first that accepts it is credited, and the later ones
//     only observe it, and may put its excuse on trial. Before the id map or a pass takes a place on weak evidence, it
//     asks every pass's Claims.
//  8. The first pass that asks for it has two strings explained from left to right. At each mismatch the Spans of all
//     passes are tried by rank: origins, times, escaped ids, signed and known tokens, made-up words, ids, new tokens. If any
//     part is left unexplained, the strings differ.
//
// In diff:
//
//  9. The statuses must be equal, and ignore rules and noise apply to what no pass excused.
//
// In aggregate, once the probe has ended:
//
//  10. Each pass's Settle runs, and then the deferred verdicts. An excuse holds if none of its verdicts rejects it.
//
// The probe's id map must have been made with the same passes.
func Stage(passes []*step.Pass) pipeline.Stage[*step.Learned, *step.Normalised] {
	spans := rankSpans(passes)
	explain := func(replayed any, name, live, env string) func() bool {
		return explainOutside(normaliser{passes: passes, spans: spans}, replayed.(*step.Replayed), name, live, env)
	}
	run := func(_ context.Context, s *step.Learned) (*step.Normalised, error) {
		out := &step.Normalised{Learned: s}
		if memory := judge.MemoryOf(s.Probe.Memory); memory.Explain == nil {
			memory.Explain = explain
		}
		if s.Places == nil {
			return out, nil
		}
		turn := (*judge.Comparison)(s.Places).Turn()
		if turn == nil {
			return nil, errors.New("the step's places are not the learn stage's, or have been judged already")
		}
		n := &normaliser{passes: passes, spans: spans, out: out}
		turn.Places(n, n.judge)
		return out, nil
	}
	return pipeline.Stage[*step.Learned, *step.Normalised]{Name: "normalise", Run: run}
}

// A normaliser asks the passes about the places of one step.
type normaliser struct {
	passes []*step.Pass
	spans  []spanRule
	out    *step.Normalised

	// asking is the pass whose function is running.
	asking      *step.Pass
	explanation explanation
}

func (n *normaliser) Step() any { return n.out.Learned }

func (n *normaliser) judge(p *judge.Place) {
	n.explanation.tried = false
	if p.Kind == walk.Equal {
		observe(n.passes, p)
		if !p.Turn.Mode.Contradicts(p) {
			return
		}
	}
	n.excuse(p)
	memory := p.Turn.Memory
	isSettled := p.Excuse.By != "" && !p.IsOnTrial()
	if isSettled {
		memory.Counts.Add(&p.Excuse)
	}
	if !isSettled || memory.Details {
		n.out.Findings = append(n.out.Findings, finding.At(p))
	}
}

func (n *normaliser) excuse(p *judge.Place) {
	for i, pass := range n.passes {
		n.asking = pass
		if pass.Excuse == nil || !pass.Excuse((*step.Place)(p.Handle())) {
			continue
		}
		e := &n.explanation
		p.Excuse.By, p.Excuse.HoldsTime = pass.Name, e.tried && e.credited == pass && e.holdsTime
		if p.Kind != walk.Equal {
			observe(n.passes[i+1:], p)
		}
		return
	}
}

func observe(passes []*step.Pass, p *judge.Place) {
	for _, pass := range passes {
		if pass.Observe != nil {
			pass.Observe((*step.Place)(p.Handle()))
		}
	}
}

// Claimed asks all the passes, so that what they note does not depend on their order.
func (n *normaliser) Claimed(p *judge.Place, q judge.Question) bool {
	asker, claimed := n.asking, false
	for _, pass := range n.passes {
		n.asking = pass
		if pass.Claims != nil && pass.Claims((*step.Place)(p.Handle()), step.Question(q)) {
			claimed = true
		}
	}
	n.asking = asker
	return claimed
}
