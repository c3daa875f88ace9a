package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Swap puts a value's text in the place of a word or phrase.
type Swap struct {
	Old string
	New Expr
	// InCodes says that it applies inside such texts as "post_not_found", and Keys that it renames members too.
	InCodes, Keys bool
}

func (s Swap) fits(text string, at int) bool {
	end := at + len(s.Old)
	return wordAt(text, at, s.Old) && (s.InCodes || !strings.HasSuffix(text[:at], "_") && !strings.HasPrefix(text[end:], "_"))
}

// Reworded is an error's body, made to speak of another field, table or value than the recorded one.
type Reworded struct {
	Of Expr
	// Swaps are tried in order at each place.
	Swaps []Swap
}

// Eval makes the swaps in the body's strings, numbers and members' names.
func (x Reworded) Eval(e *Env) Value {
	body := x.Of.Eval(e)
	if !body.Exists() {
		return body
	}
	return Build(func(b *jsonview.Builder) { x.write(b, e, body, true) })
}

func (x Reworded) write(b *jsonview.Builder, e *Env, v Value, root bool) {
	switch v.Kind() {
	case jsonview.Object:
		b.BeginObject()
		for name, member := range v.Members() {
			if at := slices.IndexFunc(x.Swaps, func(s Swap) bool { return s.Keys && s.Old == name }); at >= 0 && NamesField(v, member, root) {
				name = x.Swaps[at].New.Eval(e).Text()
			}
			b.Key(name)
			x.write(b, e, member, false)
		}
		b.End()
	case jsonview.Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			x.write(b, e, element, false)
		}
		b.End()
	case jsonview.String:
		b.String(x.text(e, v.Text()))
	default:
		if at := slices.IndexFunc(x.Swaps, func(s Swap) bool { return s.Old == v.Raw() }); at >= 0 && v.Kind() == jsonview.Number {
			v = Cast(Or{x.Swaps[at].New, Const{v}}.Eval(e), jsonview.Number)
		}
		b.Value(v)
	}
}

// NamesField reports whether a member of an error's object may be named after a faulty field, unlike the "title" and
// "status" of a problem document.
func NamesField(object, member Value, root bool) bool {
	return !member.IsScalar() || member.Kind() == jsonview.String && (!root || object.Len() == 1)
}

func (x Reworded) text(e *Env, text string) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(x.Swaps, func(s Swap) bool { return s.fits(text, at) && s.New.Eval(e).IsScalar() })
		if i < 0 {
			out.WriteByte(text[at])
			at++
			continue
		}
		out.WriteString(x.Swaps[i].New.Eval(e).Text())
		at += len(x.Swaps[i].Old)
	}
	return out.String()
}

func (x Reworded) String() string { return x.Of.String() + " with " + joinStrings(x.Swaps, ", ") }

func (s Swap) String() string { return s.New.String() + " for " + s.Old }

// HasWord reports whether a phrase is in a text with no letter or digit on either side.
func HasWord(text, phrase string) bool {
	for at := range len(text) {
		if wordAt(text, at, phrase) {
			return true
		}
	}
	return false
}

func wordAt(text string, at int, phrase string) bool {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= 0x80)
	}
	end := at + len(phrase)
	if phrase == "" || !strings.HasPrefix(text[at:], phrase) || inWord(at-1) || inWord(end) {
		return false
	}
	dotted := at > 0 && text[at-1] == '.' && inWord(at-2) || end < len(text) && text[end] == '.' && inWord(end+1)
	return !dotted || phrase[0] < '0' || phrase[0] > '9' // a number in an address or a version is no word
}

// A Complaint is what an error says of one field, when its test holds.
type Complaint struct {
	Field string
	Test  Condition
	Body  Expr
}

// Complaints is an error's body with the first complaint that holds of each field, where the body has room for several.
type Complaints []Complaint

// Eval gathers the complaints.
func (x Complaints) Eval(e *Env) (body Value) {
	var fields []string
	for _, c := range x {
		if slices.Contains(fields, c.Field) || !c.Test.Holds(e) {
			continue
		}
		if fields = append(fields, c.Field); len(fields) == 1 {
			body = c.Body.Eval(e)
		} else if both, ok := gathered(body, c.Body.Eval(e)); ok {
			body = both
		}
	}
	return body
}

func (x Complaints) String() string { return "a complaint for each faulty field" }

// gathered joins two bodies that differ only in their arrays' elements and in which members they have.
func gathered(a, b Value) (both Value, ok bool) {
	switch {
	case !b.Exists() || EqualButClocks(a, b):
		return a, true
	case !a.Exists():
		return b, true
	case a.Kind() != b.Kind() || a.IsScalar():
		return a, false
	case a.Kind() == jsonview.Array:
		return ArrayOf(append(Elements(a), Elements(b)...)), true
	}
	ok = true
	both = joinObjects(a, b, func(name string) Value {
		member, fits := gathered(a.Get(name), b.Get(name))
		ok = ok && fits
		return member
	})
	return both, ok
}

// Pruned returns a value less the members and elements, at any depth, that drop picks.
func Pruned(v Value, drop func(Value) bool) Value {
	if v.IsScalar() || !v.Exists() {
		return v
	}
	return mapChildren(v, func(c Value) Value {
		if drop(c) {
			return Value{}
		}
		return Pruned(c, drop)
	})
}
