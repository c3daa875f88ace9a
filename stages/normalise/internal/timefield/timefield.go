// Package timefield reads the times at a place by the strict rules, and keeps what a field has shown of its fractions.
// The passes about times share it.
package timefield

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// epoch is the separator of a count since 1970, whose Digits are all that it has.
const epoch = 'e'

// At returns the two times at a place: ISO 8601 under any name, or seconds or milliseconds under a time's name.
func At(p *step.Place) (live, env scalar.Timestamp, ok bool) {
	if !p.Is(step.Changed) {
		return live, env, false
	}
	liveValue, envValue := p.Values()
	live, ok = read(p, liveValue)
	if !ok {
		return live, env, false
	}
	env, ok = read(p, envValue)
	return live, env, ok
}

func read(p *step.Place, v jsonview.Value) (scalar.Timestamp, bool) {
	if v.Kind() == jsonview.String {
		return scalar.ParseTime(v.Text())
	}
	if v.Kind() != jsonview.Number || !p.Is(step.TimeName) || p.Is(step.Element|step.Keyed) {
		return scalar.Timestamp{}, false
	}
	count := scalar.IDText(v)
	hasLength := len(count) == scalar.SecondsDigits || len(count) == scalar.MillisecondsDigits
	return scalar.Timestamp{TimeFormat: scalar.TimeFormat{Separator: epoch, Digits: len(count)}}, hasLength && scalar.IsDigits(count)
}

// DifferOnlyInWidth reports whether two times could be of one format that drops a fraction's trailing zeros.
//
//	…:43.07Z and …:14.575Z, but not …:43.07Z and …:14.570Z
func DifferOnlyInWidth(a, b scalar.Timestamp) bool {
	if a.Separator == epoch || a.Padded || b.Padded {
		return false
	}
	return a.Separator == b.Separator && a.Zone == b.Zone
}

// Widths is what a field's times have shown of their fractions.
type Widths struct {
	// Live and Env have a bit for each number of digits.
	Live, Env uint16
	// Padded says that some fraction ended in a zero, so zeros are not dropped.
	Padded bool
}

// Note adds two times to the Widths of a place's field.
func Note(p *step.Place, live, env scalar.Timestamp) {
	w := step.FieldState[Widths](p)
	w.Live |= 1 << live.Digits
	w.Env |= 1 << env.Digits
	w.Padded = w.Padded || live.Padded || env.Padded
}
