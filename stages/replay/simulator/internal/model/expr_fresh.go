package model

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the expressions for values that the application makes up. They depend only on the calls that the session
// has made. While a capture is rerun, each takes the Env's Hint, if that is a value of its kind.

// Now is the time of the call. The clock gains a second with each write.
type Now struct {
	Format TimeFormat
	// Trimmed says that the application drops a fraction's trailing zeros.
	Trimmed bool
	// Later is added, for a time such as an expiry.
	Later time.Duration
}

// clockFraction has no zero, so it reads the same whether or not the application drops trailing zeros.
const clockFraction = 123456789 * time.Nanosecond

// Eval reads the state's clock.
func (n Now) Eval(e *Env) Value {
	if _, _, ok := ParseTime(e.Hint); ok {
		return e.Hint
	}
	return n.Format.Spell(e.State.Now().Add(n.Later))
}

// Now returns the time by the state's clock.
func (s *State) Now() time.Time {
	return s.model.Start.Add(time.Duration(s.writes)*time.Second + clockFraction)
}

func (n Now) String() string {
	if n.Later != 0 {
		return "now + " + n.Later.String()
	}
	return "now"
}

func (Now) inner() []Expr { return nil }

// Token is a fresh random string, spelled like a recorded one.
//
//	after "usr_", like "k3Fa9": "usr_p7Qc2"
type Token struct {
	// Like is the recorded value's random part, and Prefix and Suffix the text around it that never varies.
	Prefix, Like, Suffix string
	// Number says that the value is written as a number.
	Number bool
}

// IsUUID reports whether the whole value is a UUID.
func (t Token) IsUUID() bool { return t.Prefix == "" && t.Suffix == "" && isUUID(t.Like) }

// Eval draws the state's next value.
func (t Token) Eval(e *Env) Value {
	if e.Hint.IsScalar() && !IsBlank(e.Hint) {
		return e.Hint
	}
	v := Str(t.Prefix + e.State.draw(t.Like) + t.Suffix)
	if t.Number {
		return Cast(v, jsonview.Number)
	}
	return v
}

func (t Token) String() string {
	if t.IsUUID() {
		return "a fresh UUID"
	}
	return "a fresh token"
}

func (Token) inner() []Expr { return nil }

// Revision is a version that is one more than another's counter, and a fresh token.
//
//	"2-9f3c" after "1-77ab"
type Revision struct {
	Of    Expr
	Token Token
}

// Eval returns the next version.
func (r Revision) Eval(e *Env) Value {
	counter, _, _ := strings.Cut(r.Of.Eval(e).Text(), "-")
	n, _ := strconv.Atoi(counter) // A new row has none, and starts at 1.
	token := r.Token
	token.Prefix = strconv.Itoa(n+1) + "-"
	return token.Eval(e)
}

func (r Revision) String() string { return "the revision after " + r.Of.String() }
func (r Revision) inner() []Expr  { return []Expr{r.Of, r.Token} }

// Next is one more than the largest number that a column has ever held, so that none is used twice.
//
//	8 after the ids 3 and 7, even if 7 was deleted
type Next struct {
	Table *Table
	Path  Path
	// Within is the path that names the parent, where each parent has its own numbers.
	Within Path
	// Floor is the least that is given.
	Floor int64
	// Quoted says that the number is written as a string, padded with zeros to Width.
	Quoted bool
	Width  int
}

// Eval issues the next number.
func (n Next) Eval(e *Env) Value {
	sequence := n.Table.Name + "\x00" + n.Path.id()
	var siblings *Term
	if n.Within != nil {
		parent := e.read(e.Row, n.Within).Text()
		sequence += "\x00" + parent
		siblings = new(Equals(n.Within, parent))
	}
	s := e.State
	last, started := s.sequences[sequence]
	if !started {
		last = max(s.largest(sequence, n.Table, n.Path, siblings), n.Floor-1)
	}
	next := last + 1
	if hinted := integer(e.Hint); hinted > 0 {
		next = hinted
	}
	setEntry(&s.journal, &s.sequences, sequence, max(last, next))
	if n.Quoted {
		return Str(fmt.Sprintf("%0*d", n.Width, next))
	}
	return Int(next)
}

func (n Next) String() string {
	if n.Within != nil {
		return "the next number for its " + strings.TrimPrefix(n.Within[0], hiddenPrefix)
	}
	return "the next number"
}

func (Next) inner() []Expr { return nil }

// Unique is a text with a number after it if another row has it.
//
//	"news-2", when a post has the slug "news"
type Unique struct {
	Of     Expr
	Table  *Table
	Column string
	// First is the number that the first repeat gets.
	First int
}

// Eval returns the first spelling that no earlier row holds.
func (u Unique) Eval(e *Env) Value {
	base := u.Of.Eval(e)
	if IsBlank(base) {
		return base
	}
	v := base
	for n := u.First; u.isTaken(e, v); n++ {
		v = Str(base.Text() + "-" + strconv.Itoa(n))
	}
	return v
}

// isTaken reports whether a row has v that was added before the one being computed.
func (u Unique) isTaken(e *Env, v Value) bool {
	other := e.State.Find(u.Table, Path{u.Column}, v.Text())
	return other != nil && (e.Row == nil || other.Seq < e.Row.Seq)
}

func (u Unique) String() string { return u.Of.String() + ", numbered if it is taken" }
func (u Unique) inner() []Expr  { return []Expr{u.Of} }

// Serial is a number that goes up by one with each write of the application, whatever its table.
//
//	41 in {"taskUid": 41}
type Serial struct{ First int64 }

// Eval returns the number of the write being made.
func (s Serial) Eval(e *Env) Value {
	if e.Hint.Kind() == jsonview.Number {
		return e.Hint
	}
	return Int(s.First + int64(e.State.writes) - 1)
}

func (Serial) String() string { return "the write's number" }
func (Serial) inner() []Expr  { return nil }
