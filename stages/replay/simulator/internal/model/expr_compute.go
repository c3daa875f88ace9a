package model

import (
	"math"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the expressions that compute one value from others.

// Apply is a function of another expression. It is absent if that is, and as a rule null if that is.
//
//	slug(title)
type Apply struct {
	Function *Function
	To       Expr
}

// Eval calls the function.
func (x Apply) Eval(e *Env) Value {
	v := x.To.Eval(e)
	if !v.Exists() {
		return v
	}
	if v.Kind() == jsonview.Null && !x.Function.takesNull() {
		return v
	}
	return x.Function.Call(v)
}

func (x Apply) String() string { return x.Function.String() + "(" + x.To.String() + ")" }
func (x Apply) inner() []Expr  { return []Expr{x.To} }

// Join is a string made of the texts of scalars. Null adds nothing, and any other value makes it absent.
//
//	"/books/" + id
type Join []Expr

// Eval joins the texts.
func (j Join) Eval(e *Env) Value {
	hint := e.Hint
	defer func() { e.Hint = hint }()

	var text strings.Builder
	for _, part := range j {
		e.Hint = hintFor(part, hint, text.String())
		v := part.Eval(e)
		if !v.IsScalar() {
			return Value{}
		}
		if v.Kind() != jsonview.Null {
			text.WriteString(v.Text())
		}
	}
	return Str(text.String())
}

// hintFor returns what a token takes from the hint of a whole string, after the text so far. No other part takes any.
func hintFor(part Expr, whole Value, soFar string) Value {
	token, isToken := part.(Token)
	if !isToken {
		return Value{}
	}
	rest, fits := strings.CutPrefix(whole.Text(), soFar)
	if !fits || len(rest) < len(token.Like) {
		return Value{}
	}
	return Str(rest[:len(token.Like)])
}

func (j Join) String() string { return joinStrings(j, " + ") }
func (j Join) inner() []Expr  { return j }

// A Choice gives a fixed value for each value of another.
//
//	"Urgent" goes with the priority 1, and "Low" with 3
type Choice struct {
	By Expr
	// Cases is keyed by text. Else is for a value that was never seen.
	Cases map[string]Value
	Else  Value
}

// Eval looks the value up.
func (c Choice) Eval(e *Env) Value {
	key := c.By.Eval(e).Text()
	if v, ok := c.Cases[key]; ok {
		return v
	}
	return c.Else
}

func (c Choice) String() string { return "the value that goes with " + c.By.String() }
func (c Choice) inner() []Expr  { return []Expr{c.By} }

// Arithmetic is the sum, difference or product of two numbers, which may be written as strings.
//
//	price * quantity
type Arithmetic struct {
	A, B Expr
	// Sign is '+', '-' or '*'.
	Sign byte
}

// roundingScale rounds to eight decimals, so that 0.1 + 0.2 is 0.3.
const roundingScale = 1e8

// Eval computes the number. It is null unless both are numbers.
func (x Arithmetic) Eval(e *Env) Value {
	a, errA := strconv.ParseFloat(x.A.Eval(e).Text(), 64)
	b, errB := strconv.ParseFloat(x.B.Eval(e).Text(), 64)
	if errA != nil || errB != nil {
		return Null
	}
	var n float64
	switch x.Sign {
	case '+':
		n = a + b
	case '-':
		n = a - b
	default:
		n = a * b
	}
	n = math.Round(n*roundingScale) / roundingScale
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return Null // JSON cannot write it.
	}
	return Cast(Str(formatNumber(n)), jsonview.Number)
}

func (x Arithmetic) String() string { return x.A.String() + " " + string(x.Sign) + " " + x.B.String() }
func (x Arithmetic) inner() []Expr  { return []Expr{x.A, x.B} }
