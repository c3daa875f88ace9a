// Package clocks is the strict rules' pass for times.
package clocks

import (
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/normalise/internal/timefield"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts two times of one format, whatever instants they name. Two of different formats are a clock-format
// difference.
//
//	"2026-01-05T06:30:00Z" and "2027-11-23T19:02:41Z"
var Pass = step.Pass{
	Name:   "clocks",
	Doc:    "two timestamps of the same format",
	Excuse: excuse,
}

func excuse(p *step.Place) bool {
	live, env, ok := timefield.At(p)
	if !ok {
		return false
	}
	timefield.Note(p, live, env)
	if live.TimeFormat == env.TimeFormat || provedTrimmed(p, live, env) {
		return p.Accept(step.TimeValue)
	}
	p.SetCategory(report.ClockFormat)
	return false
}

// provedTrimmed reports whether the simulator proved that this write drops the field's trailing zeros.
func provedTrimmed(p *step.Place, live, env scalar.Timestamp) bool {
	proved := p.Step().Answer.Proof
	if proved == nil || !p.Is(step.OwnField) || !timefield.DifferOnlyInWidth(live, env) {
		return false
	}
	widest, trims := proved.Trimmed[p.Field()]
	return trims && max(live.Digits, env.Digits) <= widest
}
