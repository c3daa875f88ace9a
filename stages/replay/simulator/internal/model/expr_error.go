package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the expressions that make the body of an error from recorded ones.

// A Swap puts a value's text in the place of a word or phrase.
type Swap struct {
	Old string
	New Expr
	// InCodes says that it applies inside such texts as "post_not_found", and Keys that it renames members too.
	InCodes, Keys bool
}

// appliesAt reports whether the old phrase stands at an index of a text.
func (s Swap) appliesAt(text string, at int) bool {
	if !isWordAt(text, at, s.Old) {
		return false
	}
	inCode := strings.HasSuffix(text[:at], "_") || strings.HasPrefix(text[at+len(s.Old):], "_")
	return s.InCodes || !inCode
}

func (s Swap) String() string { return s.New.String() + " for " + s.Old }

// Reworded is an error's body, made to speak of another field, table or value than the recorded one.
//
//	{"message": "book 7 not found"} with "author" for book, the path's key for 7
type Reworded struct {
	Of Expr
	// Swaps are tried in order at each place.
	Swaps []Swap
	// renamed is set below the member that names the field, since no other there does.
	renamed bool
}

// Eval makes the swaps in the body's strings, numbers and members' names.
func (x Reworded) Eval(e *Env) Value {
	body := x.Of.Eval(e)
	if !body.Exists() {
		return body
	}
	return Build(func(b *jsonview.Builder) { x.reword(b, e, body, true) })
}

func (x Reworded) reword(b *jsonview.Builder, e *Env, v Value, isRoot bool) {
	switch v.Kind() {
	case jsonview.Object:
		b.BeginObject()
		for name, member := range v.Members() {
			renamed, inside := name, x
			// A text with others beside it, as "code" has "message", is a part of every error and names no field.
			if NamesField(v, member, isRoot) && (!member.IsScalar() || v.Len() == 1) && !x.renamed {
				renamed = x.rewordName(e, name)
				inside.renamed = renamed != name
			}
			b.Key(renamed)
			inside.reword(b, e, member, false)
		}
		b.End()
	case jsonview.Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			x.reword(b, e, element, false)
		}
		b.End()
	case jsonview.String:
		b.String(x.rewordText(e, v.Text()))
	case jsonview.Number:
		b.Value(x.rewordNumber(e, v))
	default:
		b.Value(v)
	}
}

func (x Reworded) rewordName(e *Env, name string) string {
	for _, swap := range x.Swaps {
		if swap.Keys && swap.Old == name {
			return swap.New.Eval(e).Text()
		}
	}
	return name
}

func (x Reworded) rewordNumber(e *Env, number Value) Value {
	for _, swap := range x.Swaps {
		if swap.Old == number.Raw() {
			return Cast(Or{swap.New, Const{number}}.Eval(e), jsonview.Number)
		}
	}
	return number
}

func (x Reworded) rewordText(e *Env, text string) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(x.Swaps, func(s Swap) bool { return s.appliesAt(text, at) && s.New.Eval(e).IsScalar() })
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

func (x Reworded) inner() []Expr {
	all := []Expr{x.Of}
	for _, swap := range x.Swaps {
		all = append(all, swap.New)
	}
	return all
}

// NamesField reports whether a member of an error's object may be named after a faulty field.
//
//	"title" may be in {"title": ["is empty"]} and in {"errors": {"title": "is empty"}},
//	but not in the problem document {"title": "Bad request", "status": 400}
func NamesField(object, member Value, isRoot bool) bool {
	if !member.IsScalar() {
		return true
	}
	return member.Kind() == jsonview.String && (!isRoot || object.Len() == 1)
}

// A Complaint is what an error says of one field, when its test holds.
type Complaint struct {
	Field string
	Test  Condition
	Body  Expr
}

// Complaints is an error's body with the first complaint that holds of each field, where the body has room for several.
//
//	{"title": ["is empty"]} and {"year": ["is not a number"]} give {"title": ["is empty"], "year": ["is not a number"]}
type Complaints []Complaint

// Eval gathers the complaints.
func (x Complaints) Eval(e *Env) Value {
	var body Value
	var reported []string
	for _, c := range x {
		if slices.Contains(reported, c.Field) || !c.Test.Holds(e) {
			continue
		}
		reported = append(reported, c.Field)
		next := c.Body.Eval(e)
		if both, ok := combineErrors(body, next); ok {
			body = both
		}
	}
	return body
}

func (Complaints) String() string { return "a complaint for each faulty field" }

func (x Complaints) inner() []Expr {
	var all []Expr
	for _, c := range x {
		all = append(all, c.Test.operands()...)
		all = append(all, c.Body)
	}
	return all
}

// combineErrors joins two bodies that differ only in their arrays' elements and in which members they have.
func combineErrors(a, b Value) (both Value, ok bool) {
	switch {
	case !b.Exists() || EqualButTimes(a, b):
		return a, true
	case !a.Exists():
		return b, true
	case a.Kind() != b.Kind() || a.IsScalar():
		return a, false // There is room for only one, such as one message.
	case a.Kind() == jsonview.Array:
		return ArrayOf(append(Elements(a), Elements(b)...)), true
	}
	ok = true
	both = joinObjects(a, b, func(name string) Value {
		member, fits := combineErrors(a.Get(name), b.Get(name))
		ok = ok && fits
		return member
	})
	return both, ok
}
