package solve

import (
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// nearCall is how far a timestamp may be from its call and still be that call's time. It allows for a server whose clock is a little off.
	nearCall = 10 * time.Minute
	// firstRealYear sorts after the epoch and the zero time, which stand for "never".
	firstRealYear = "1971"
)

var timestampRule = decide.Rule{
	Name:    "time-of-call",
	Doc:     "the value is the time of the call, or a fixed while after it",
	Example: `POST /notes at noon answers {"created_at":"2026-03-01T12:00:00Z"}`,
}

func proposeTimestamp(p *Problem, try func(model.Expr) bool) {
	now, atCall, ok := p.readTimestamps()
	if !ok {
		return
	}
	hasTime := now.Format.Layout != time.DateOnly
	ownTime := now
	ownTime.Later = 0
	switch {
	case !p.Fresh:
		// Only one side of a condition may be a time, as "closed_at" is once the state is closed.
		if p.Branched && hasTime {
			try(ownTime)
		}
	case atCall, hasTime && p.isNamedForWrite():
		try(ownTime)
	case p.respellsInput():
		return // It is the caller's own time, written otherwise.
	case hasTime && now.Format.Unit == 0 && !p.IsConstant():
		try(now) // It is an expiry. A bare number that is far from the call is more likely no time at all.
	}
}

// respellsInput reports whether each expected time is the instant that one value of the request names.
func (p *Problem) respellsInput() bool {
	return pick.Some(p.usable(), func(a *Operand) bool {
		if !a.FromRequest {
			return false
		}
		for i, at := range p.Cases {
			sent, _, isTime := model.ParseTime(p.Value(a, at))
			want, _, _ := model.ParseTime(p.Expected[i])
			if !isTime || !sent.Equal(want) {
				return false
			}
		}
		return true
	})
}

// isNamedForWrite reports whether the value is named as "created_at" and "updated" are, and is set.
func (p *Problem) isNamedForWrite() bool {
	named := words.Creation.Inside(p.Name()) || words.Update.Inside(p.Name())
	return named && p.Expected[0].Text() > firstRealYear
}

// readTimestamps returns the expected values' format and how long after their calls they are, and reports whether each
// is the time of its call. It is not ok if one is no timestamp.
func (p *Problem) readTimestamps() (now model.Now, atCall, ok bool) {
	atCall = true
	widths := map[int]bool{}
	for i, want := range p.Expected {
		instant, format, isTimestamp := model.ParseTime(want)
		if !isTimestamp {
			return model.Now{}, false, false
		}
		widths[format.FractionDigits()] = true
		if len(format.Layout) >= len(now.Format.Layout) {
			now.Format = format
		}
		start := p.example(i).Call.Start
		gap := instant.Sub(start)
		if format.Layout == time.DateOnly {
			atCall = atCall && want.Text() == start.UTC().Format(time.DateOnly)
		} else if gap.Abs() > nearCall && !start.IsZero() {
			atCall = false
			now.Later = gap.Round(time.Hour)
		}
	}
	now.Trimmed = len(widths) > 1
	if !now.Trimmed && p.isColumn() {
		now.Format, now.Trimmed = widestFormat(p.Table.Values(model.Path{p.Column}), now.Format)
	}
	return now, atCall, true
}

// widestFormat widens a format's fraction of a second to the widest among some timestamps. It reports whether the
// widths differ, which shows that the server trims zeros: ".5" beside ".512".
func widestFormat(values []jsonview.Value, format model.TimeFormat) (widest model.TimeFormat, trimmed bool) {
	if format.FractionDigits() == 0 {
		return format, false
	}
	for _, v := range values {
		_, other, ok := model.ParseTime(v)
		if !ok || other.FractionDigits() == 0 || other.FractionDigits() == format.FractionDigits() {
			continue
		}
		trimmed = true
		if other.FractionDigits() > format.FractionDigits() {
			format = other
		}
	}
	return format, trimmed
}
