package model

import (
	"math"
	"strconv"
)

// A Choice gives a fixed value for each value of another, as a status has its label.
type Choice struct {
	By Expr
	// Cases is keyed by text. Else is for a value that was never seen.
	Cases map[string]Value
	Else  Value
}

// Eval looks the value up.
func (c Choice) Eval(e *Env) Value {
	if v, ok := c.Cases[c.By.Eval(e).Text()]; ok {
		return v
	}
	return c.Else
}

func (c Choice) String() string { return "the value that goes with " + c.By.String() }

// Arithmetic is the sum, difference or product of two numbers, which may be written as strings.
type Arithmetic struct {
	A, B Expr
	// Sign is '+', '-' or '*'.
	Sign byte
}

// Eval computes the number, rounded so that binary fractions do not show. It is null unless both are numbers.
func (x Arithmetic) Eval(e *Env) Value {
	const precision = 1e8
	a, errA := strconv.ParseFloat(x.A.Eval(e).Text(), 64)
	b, errB := strconv.ParseFloat(x.B.Eval(e).Text(), 64)
	n := a * b
	switch x.Sign {
	case '+':
		n = a + b
	case '-':
		n = a - b
	}
	if n = math.Round(n*precision) / precision; errA != nil || errB != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return Null
	}
	return AsNumber.Call(Str(strconv.FormatFloat(n, 'f', -1, 64)))
}

func (x Arithmetic) String() string { return x.A.String() + " " + string(x.Sign) + " " + x.B.String() }
