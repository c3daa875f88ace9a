package model

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// Token is a fresh random string, spelled like a recorded one.
type Token struct {
	// Like is the recorded value's random part, and Prefix and Suffix the text around it that never varies.
	Prefix, Like, Suffix string
	// Number says that the value is written as a number.
	Number bool
}

// IsUUID reports whether the whole value is a UUID.
func (t Token) IsUUID() bool { return t.Prefix+t.Suffix == "" && evidence.FormatRule(t.Like) == "uuid" }

// Eval draws the state's next value.
func (t Token) Eval(e *Env) Value {
	if !IsBlank(e.Hint) && e.Hint.IsScalar() {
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

// draw returns random text with each character of the kind that like has there. It depends only on how many were
// drawn before.
func (s *State) draw(like string) string {
	s.draws++
	random := rand.New(rand.NewPCG(uint64(s.draws), uint64(s.model.Start.Unix())))
	if evidence.FormatRule(like) == "uuid" {
		var b [16]byte
		for i := range b {
			b[i] = byte(random.Uint32())
		}
		b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
		h := hex.EncodeToString(b[:])
		return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
	}
	letters := 26
	if strings.Trim(like, "0123456789abcdefABCDEF-") == "" {
		letters = 6
	}
	text := []byte(like)
	for i, c := range text {
		switch {
		case c >= '0' && c <= '9':
			text[i] = '1' + byte(random.IntN(9))
		case c >= 'a' && c <= 'z':
			text[i] = 'a' + byte(random.IntN(letters))
		case c >= 'A' && c <= 'Z':
			text[i] = 'A' + byte(random.IntN(letters))
		}
	}
	return string(text)
}

// Revision is a version such as "2-9f3c": one more than another's counter, and a fresh token.
type Revision struct {
	Of    Expr
	Token Token
}

// Eval returns the next version.
func (r Revision) Eval(e *Env) Value {
	counter, _, _ := strings.Cut(r.Of.Eval(e).Text(), "-")
	n, _ := strconv.Atoi(counter)
	token := r.Token
	token.Prefix = strconv.Itoa(n+1) + "-"
	return token.Eval(e)
}

func (r Revision) String() string { return "the revision after " + r.Of.String() }

// Next is one more than the largest number that a column has ever held, so that none is used twice.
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
	s, id := e.State, n.Table.Name+"\x00"+n.Path.id()
	var terms []Term
	if n.Within != nil {
		parent := e.read(e.Row, n.Within).Text()
		id, terms = id+"\x00"+parent, []Term{Equals(n.Within, parent)}
	}
	last, known := s.issued[id]
	if !known {
		last = max(n.Table.largest(id, n.Path, terms), n.Floor-1)
		if o := s.changes(n.Table); o != nil {
			keys := o.log
			if terms != nil {
				keys = o.changed(n.Table, &terms[0])
			}
			for _, key := range keys {
				if row := o.rows[key]; row != nil && Match(row, terms) {
					last = max(last, integer(row.At(n.Path)))
				}
			}
		}
	}
	next := last + 1
	if hinted := integer(e.Hint); hinted > 0 {
		next = hinted
	}
	if s.issued == nil {
		s.issued = map[string]int64{}
	}
	s.issued[id] = max(last, next)
	if n.Quoted {
		return Str(fmt.Sprintf("%0*d", n.Width, next))
	}
	return Int(next)
}

func (n Next) String() string {
	if n.Within != nil {
		return "the next number for its " + strings.TrimPrefix(n.Within[0], "@")
	}
	return "the next number"
}

// Unique is a text with a number after it if another row has it, as in "news-2".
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
	for v, n := base, u.First; ; n++ {
		holder := e.State.Find(u.Table, Path{u.Column}, v.Text())
		if IsBlank(base) || holder == nil || e.Row != nil && holder.Seq >= e.Row.Seq {
			return v
		}
		v = Str(base.Text() + "-" + strconv.Itoa(n))
	}
}

func (u Unique) String() string { return u.Of.String() + ", numbered if it is taken" }

// Serial is a number that goes up by one with each write of the application, such as a task's.
type Serial struct{ First int64 }

// Eval returns the number of the write being made.
func (s Serial) Eval(e *Env) Value {
	if e.Hint.Kind() == jsonview.Number {
		return e.Hint
	}
	return Int(s.First + int64(e.State.ticks) - 1)
}

func (Serial) String() string { return "the write's number" }
