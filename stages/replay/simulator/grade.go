package simulator

import (
	"fmt"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Grade says how well the capture supports an answer or a rule.
// A *Grade can be a command-line flag.
type Grade uint8

// The grades, weakest first.
const (
	// Assumed rests on something that the capture never shows, or that no rule explains.
	Assumed = Grade(model.Assumed)
	// Seen rests on what the capture shows, though no hidden call bears it out.
	Seen = Grade(model.Seen)
	// Confirmed was recorded, or is like calls that were hidden from the learner and then predicted.
	Confirmed = Grade(model.Confirmed)
)

// ParseGrade reads "confirmed", "seen" or "assumed".
func ParseGrade(name string) (Grade, error) {
	for _, grade := range []Grade{Assumed, Seen, Confirmed} {
		if grade.String() == name {
			return grade, nil
		}
	}
	return 0, fmt.Errorf("%q is not a grade: use confirmed, seen or assumed", name)
}

// String returns the grade's name.
func (g Grade) String() string { return model.Grade(g).String() }

// Set parses a grade's name into g.
func (g *Grade) Set(name string) error {
	grade, err := ParseGrade(name)
	if err == nil {
		*g = grade
	}
	return err
}

// Type names a flag's value in help text.
func (*Grade) Type() string { return "grade" }

// MarshalText returns the grade's name.
func (g Grade) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText parses a grade's name.
func (g *Grade) UnmarshalText(name []byte) error { return g.Set(string(name)) }
