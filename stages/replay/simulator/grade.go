package simulator

import (
	"fmt"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Grade says how well the capture supports a rule. No rule that the capture contradicts has one.
// A *Grade can be a command-line flag.
type Grade uint8

// The grades, weakest first.
const (
	// Assumed is a convention that the capture never tests.
	Assumed = Grade(model.Assumed)
	// Seen rests on one example that a simpler rule gets wrong.
	Seen = Grade(model.Seen)
	// Confirmed rests on two or more.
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
