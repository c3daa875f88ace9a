package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Code is a text, and then one more than the largest number that a column has had after that text.
//
//	"INV-0008" after "INV-0007", and "OPS-3" after "OPS-2" and "WEB-9"
type Code struct {
	Table *Table
	Path  Path
	// The text is the value of Group, which may be nil, and then Prefix.
	Group  Expr
	Prefix string
	// Width is what the number is padded to with zeros.
	Width int
}

// Start returns the text before the number.
func (c Code) Start(e *Env) string {
	if c.Group == nil {
		return c.Prefix
	}
	return c.Group.Eval(e).Text() + c.Prefix
}

// NumberAfter returns the number that follows a text in a value, or 0.
func NumberAfter(start string, v Value) int64 {
	digits, found := strings.CutPrefix(v.Text(), start)
	if !found {
		return 0
	}
	return integer(Str(digits))
}

// Eval issues the next code.
func (c Code) Eval(e *Env) Value {
	s, start := e.State, c.Start(e)
	sequence := c.Table.Name + "\x00" + c.Path.id() + "\x00" + start
	last, started := s.sequences[sequence]
	if !started {
		for _, row := range slices.Concat(c.Table.Rows, s.Rows(c.Table)) { // A deleted row's number is not used again.
			last = max(last, NumberAfter(start, row.At(c.Path)))
		}
	}
	hinted := NumberAfter(start, e.Hint)
	if hinted > last {
		s.NextNumber(sequence, hinted-1)
	}
	if hinted > 0 {
		return e.Hint
	}
	return Str(fmt.Sprintf("%s%0*d", start, c.Width, s.NextNumber(sequence, last)))
}

func (c Code) String() string {
	text := strconv.Quote(c.Prefix) + " + the next number"
	if c.Group == nil {
		return text
	}
	return c.Group.String() + " + " + text
}

func (c Code) inner() []Expr {
	if c.Group == nil {
		return nil
	}
	return []Expr{c.Group}
}
