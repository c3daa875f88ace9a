package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// Adjusted is a number with another added or subtracted, or an array with some elements added or taken out.
// It is absent for any other values.
//
//	old.balance plus sent.amount, and old.tags less sent.tag
type Adjusted struct {
	Of, By    Expr
	Subtracts bool
}

// Eval makes the change.
func (x Adjusted) Eval(e *Env) Value {
	held, by := x.Of.Eval(e), x.By.Eval(e)
	if IsNullOrAbsent(by) {
		return Value{}
	}
	if held.Kind() == jsonview.Array {
		return x.elements(held, by)
	}
	return x.number(held, by)
}

// elements keeps those that were not mentioned where they were, and holds none twice.
func (x Adjusted) elements(held, by Value) Value {
	elements := Elements(held)
	for _, v := range OneOrMany(by) {
		isSame := func(element Value) bool { return jsonview.Equal(element, v) }
		if x.Subtracts {
			elements = slices.DeleteFunc(elements, isSame)
		} else if !slices.ContainsFunc(elements, isSame) {
			elements = append(elements, v)
		}
	}
	return ArrayOf(elements)
}

// number writes the result as the held number was written: "4.50" plus 1 is "5.50". Null counts as zero.
func (x Adjusted) number(held, by Value) Value {
	if held.Kind() == jsonview.Null {
		held = Int(0)
	}
	sum := Arithmetic{A: Const{held}, B: Const{by}, Sign: '+'}
	if x.Subtracts {
		sum.Sign = '-'
	}
	result := sum.Eval(nil)
	switch {
	case result.Kind() != jsonview.Number:
		return Value{}
	case held.Kind() != jsonview.String:
		return result
	}
	if _, decimals, ok := strings.Cut(held.Text(), "."); ok {
		return withDecimals(result, len(decimals))
	}
	return Cast(result, jsonview.String)
}

func (x Adjusted) String() string {
	if x.Subtracts {
		return x.Of.String() + " less " + x.By.String()
	}
	return x.Of.String() + " plus " + x.By.String()
}

func (x Adjusted) inner() []Expr { return []Expr{x.Of, x.By} }

// Replaced is a value with another in one place. If it has no such place, it is as it was.
//
//	{"error": "no such book", "trace": a fresh UUID}
type Replaced struct {
	Of, With Expr
	At       Path
}

// Eval makes the replacement.
func (x Replaced) Eval(e *Env) Value {
	whole, inner := x.Of.Eval(e), *e
	inner.Hint = x.At.In(e.Hint)
	return x.At.Replace(whole, x.With.Eval(&inner))
}

func (x Replaced) String() string {
	return x.Of.String() + " with " + x.With.String() + " at " + x.At.String()
}
func (x Replaced) inner() []Expr { return []Expr{x.Of, x.With} }
