package judge

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/walk"
	"github.com/fidelity/fidelity/stages/report"
)

// A Place is one node, while the passes are asked about it.
type Place struct {
	walk.Node
	Category report.Category
	Excuse   Excuse

	Turn   *Turn
	Passes Passes
	handle Handle[Place]
}

// Handle returns what converts to a *step.Place.
func (p *Place) Handle() *Handle[Place] { return &p.handle }

// PlaceOf returns what a *step.Place stands for.
func PlaceOf[H ~struct{ to *Place }](h *H) *Place { return Handle[Place](*h).to }

// Passes is the passes in force. The normalise stage provides it.
type Passes interface {
	// Step returns the *step.Learned that is being judged.
	Step() any
	// Explained and Claimed are as step.Place has them.
	Explained(p *Place) bool
	Claimed(p *Place, q Question) bool
}

// A Question is a step.Question, which documents the values.
type Question uint8

// The questions.
const (
	AnyReference Question = iota
	UnknownID
	PartOfID
	ProvedFresh
)

// A ValueKind says which of the report's counts an accepted value goes to.
type ValueKind uint8

// The kinds of value.
const (
	OtherValue ValueKind = iota
	IDValue
	TimeValue
	GeneratedValue
)

// A Verdict is the end of a trial.
type Verdict uint8

// The verdicts.
const (
	Rejected Verdict = iota
	Unverified
	Verified
)

// If returns v if a condition holds, and else Rejected.
func (v Verdict) If(holds bool) Verdict {
	if holds {
		return v
	}
	return Rejected
}

// An Excuse is what the passes have said about a place.
type Excuse struct {
	// By names the pass.
	By         string
	Kind       ValueKind
	Unverified bool
	HoldsTime  bool // see step.HoldsTime
	// Deferred must all hold, once the whole probe has been seen.
	Deferred []func() Verdict
	// Token is the pair of tokens that they are about, or nil.
	Token *idmap.Pair
}

// Defer puts the place's excuse on trial.
func (p *Place) Defer(decide func() Verdict) { p.Excuse.Deferred = append(p.Excuse.Deferred, decide) }

// Remember adds a pair of texts to the map unless either has a partner, and reports whether it did.
func (p *Place) Remember(pair *idmap.Pair) bool {
	texts := p.Turn.Memory.Collections.Texts
	if !texts.IsFree(pair.Live, pair.Env) {
		return false
	}
	pair.SetSecret(pair.Live != pair.Env && p.Turn.Walker.IsSecret(&p.Node))
	texts.Put(pair)
	return true
}

// A Trial is an excuse that was given before its evidence could be known, such as a reference before its target.
type Trial struct {
	excuse Excuse
	named  bool // the field's name suggests a reference
}

// IsOnTrial reports whether the excuse is counted only at the end of the probe: it waits for evidence, or is a doubt
// that the report will show.
func (p *Place) IsOnTrial() bool {
	m := p.Turn.Memory
	return len(p.Excuse.Deferred) > 0 || p.Excuse.Unverified && (m.Details || m.ListsDoubts)
}

// Trial returns the place's excuse in a form that outlives it, or nil if there is nothing to decide or to doubt.
func (p *Place) Trial() *Trial {
	if !p.IsOnTrial() {
		return nil
	}
	t := &Trial{excuse: p.Excuse, named: p.Field.Named}
	t.excuse.Deferred = slices.Clone(p.Excuse.Deferred)
	return t
}

// Decide gives the verdict, once the probe has ended, and counts the excuse if it holds.
func (t *Trial) Decide(memory *Memory) Verdict {
	verdict := Verified
	if t.excuse.Unverified {
		verdict = Unverified
	}
	for _, decide := range t.excuse.Deferred {
		verdict = min(verdict, decide())
	}
	t.excuse.Unverified = verdict == Unverified
	if verdict != Rejected {
		memory.Counts.Add(&t.excuse)
	}
	return verdict
}

// IsUnverified reports whether the trial ended in a doubt.
func (t *Trial) IsUnverified() bool { return t.excuse.Unverified }

// Kind returns the kind of the values on trial.
func (t *Trial) Kind() ValueKind { return t.excuse.Kind }

// Recurs reports whether the values on trial name something that comes back, so that there is something to map.
func (t *Trial) Recurs() bool { return t.named || t.excuse.Token != nil && t.excuse.Token.Shown > 1 }
