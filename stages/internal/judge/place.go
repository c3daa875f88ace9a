package judge

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/report"
)

// A Place is one difference between two bodies, which a pass may excuse.
type Place struct {
	spot
	comparison *Comparison
	category   report.Category
	class      valueClass
	trials     []trial
	unverified bool
	token      *link // on trial
	spans      spanResult
}

// A valueClass says which of the report's counts an accepted value goes to.
type valueClass uint8

const (
	otherValue valueClass = iota
	idValue
	clockValue
	generatedValue
)

// Values returns the two sides' values. One is absent for a missing or an extra field.
func (p *Place) Values() (live, env jsonview.Value) { return p.live, p.env }

// Category returns what the difference is reported as unless it is excused.
func (p *Place) Category() report.Category { return p.category }

// Name returns the name of the nearest member.
func (p *Place) Name() string {
	if p.kind == extra {
		return p.env.Key()
	}
	return p.field.name
}

// Call returns the live request and its tool.
func (p *Place) Call() (*evidence.Request, *evidence.Tool) {
	return p.comparison.Request, p.comparison.Match.Tool
}

// Pointer returns the place's pointer in the live body.
func (p *Place) Pointer() string { return string(p.comparison.pointer(nil, &p.spot, livePointer)) }

type pointerStyle uint8

const (
	livePointer pointerStyle = iota
	envPointer
	patternPointer
)

func (c *Comparison) pointer(out []byte, s *spot, style pointerStyle) []byte {
	if s.parent < 0 {
		return out
	}
	out = append(c.pointer(out, &c.frames[s.parent], style), '/')
	value, index := s.live, s.index
	if style == envPointer && s.env.Exists() || !s.live.Exists() {
		value, index = s.env, s.envIndex
	}
	switch {
	case style == patternPointer && (s.isElement() || s.flags&keyed != 0 || evidence.FormatRule(value.Key()) != ""):
		return append(out, '*')
	case s.isElement():
		return strconv.AppendInt(out, int64(index), 10)
	}
	return append(out, jsonview.EscapeToken(value.Key())...)
}

// A Finding is a Place that outlives its step.
type Finding struct {
	Category report.Category
	// Pointer is into the live body, and Pattern is Pointer with "*" for each index and id.
	Pointer, Pattern string
	// EnvPointer is set only when details are kept.
	EnvPointer string
	Live, Env  jsonview.Value
	// Paired counts, for a length, the elements that found a partner.
	Paired int
	// Secret says that the place is at or below a credential.
	Secret bool
	// By names the pass that excused it, for good or on trial.
	By string
	// Trial is set if the end of the probe decides whether By's excuse holds.
	Trial *Trial
}

func (p *Place) finding(by string) Finding {
	c := p.comparison
	var buffer [128]byte
	f := Finding{Category: p.category, Live: p.live, Env: p.env, Paired: int(p.paired), Secret: c.isSecret(&p.spot), By: by}
	f.Pointer = string(c.pointer(buffer[:0], &p.spot, livePointer))
	f.Pattern = string(c.pointer(buffer[:0], &p.spot, patternPointer))
	if c.memory.rules.Details {
		f.EnvPointer = string(c.pointer(buffer[:0], &p.spot, envPointer))
	}
	if by != "" && len(p.trials) > 0 {
		f.Trial = &Trial{slices.Clone(p.trials), by, p.class, p.unverified, p.field.named, p.token}
	}
	return f
}

// Close ends a place: by names the pass that excused it, or is "". It counts a sure excuse, and returns a Finding
// for a difference, for an excuse on trial, and for every place when details are kept.
func (p *Place) Close(by string) (Finding, bool) {
	m := p.comparison.memory
	if by != "" && len(p.trials) == 0 {
		if m.tally.count(by, p.class, p.unverified); !m.rules.Details {
			return Finding{}, false
		}
	}
	return p.finding(by), true
}

func (t *Tally) count(by string, class valueClass, unverified bool) {
	row := slices.IndexFunc(t.ByPass, func(e report.Excused) bool { return e.By == by })
	if row < 0 {
		row, t.ByPass = len(t.ByPass), append(t.ByPass, report.Excused{By: by})
	}
	t.ByPass[row].Count++
	if unverified {
		t.Unverified++
	}
	switch class {
	case idValue:
		t.IDs++
	case clockValue:
		t.Clocks++
	case generatedValue:
		t.Generated++
	}
}

// accept notes what kind of value was excused, and returns true.
func (p *Place) accept(class valueClass) bool {
	p.class = class
	return true
}

// texts returns the two values if they are strings that differ.
func (p *Place) texts() (live, env string, ok bool) {
	if p.kind != scalars || p.live.Kind() != jsonview.String || p.env.Kind() != jsonview.String {
		return "", "", false
	}
	return p.live.Text(), p.env.Text(), true
}
