package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Test is a condition on one value: an operation and its arguments. The functions of this file make each kind.
type Test struct {
	Of Expr
	Op TestOp

	// Each operation reads only the arguments that its function sets.
	Value     Value
	Kind      jsonview.Kind
	Compare   Op
	Bound     float64
	Low, High float64
	Choices   []string
	Pattern   *regexp.Regexp
	Table     *Table
}

// A TestOp is what a [Test] asks of its value.
type TestOp uint8

// The operations, each named after the function that makes it.
const (
	testIs TestOp = iota
	testBlank
	testAbsent
	testGiven
	testEmpty
	testNotOfKind
	testNotANumber
	testBeyond
	testNotBetween
	testLengthBeyond
	testNoneOf
	testMisspelled
	testNoSortField
)

// Is tests that a value equals another.
//
//	old.state is "closed"
func Is(x Expr, v Value) Test { return Test{Of: x, Op: testIs, Value: v} }

// Blank tests that a value is absent, null, false, zero or empty.
func Blank(x Expr) Test { return Test{Of: x, Op: testBlank} }

// Absent tests that a value is not there. Null is there.
func Absent(x Expr) Test { return Test{Of: x, Op: testAbsent} }

// Given tests that a value is there.
func Given(x Expr) Test { return Test{Of: x, Op: testGiven} }

// Empty tests that a value is null, "", [] or {}. Unlike [Blank], it does not hold for 0, false or no value.
func Empty(x Expr) Test { return Test{Of: x, Op: testEmpty} }

// NotOfKind tests that a value is there, is not null, and is not of a kind. A text that spells the kind counts as one.
//
//	for a number: "many" and [3], but not "3"
func NotOfKind(x Expr, kind jsonview.Kind) Test { return Test{Of: x, Op: testNotOfKind, Kind: kind} }

// NotANumber tests that a value is not blank and spells no number.
//
//	?limit=many, but not ?limit=
func NotANumber(x Expr) Test { return Test{Of: x, Op: testNotANumber} }

// Beyond tests that a value spells a number on one side of a bound. The operator is Gt, Ge, Lt or Le.
//
//	sent.price < 0
func Beyond(x Expr, op Op, bound float64) Test {
	return Test{Of: x, Op: testBeyond, Compare: op, Bound: bound}
}

// NotBetween tests that a value spells a number below low or above high.
//
//	between 1 and 5: 0 and "6", but not 5
func NotBetween(x Expr, low, high float64) Test {
	return Test{Of: x, Op: testNotBetween, Low: low, High: high}
}

// LengthBeyond tests that a string has more (Gt) or fewer (Lt) characters than a bound.
//
//	Lt 3: "né", but not "née"
func LengthBeyond(x Expr, op Op, bound float64) Test {
	return Test{Of: x, Op: testLengthBeyond, Compare: op, Bound: bound}
}

// NoneOf tests that a scalar is not blank and is, in any case, none of some choices, which are given in lower case.
//
//	of asc and desc: "up", but not "DESC"
func NoneOf(x Expr, choices []string) Test { return Test{Of: x, Op: testNoneOf, Choices: choices} }

// Misspelled tests that a value is not blank and does not match a pattern. With a nil pattern it never holds.
//
//	for the pattern of an email address: "nobody"
func Misspelled(x Expr, pattern *regexp.Regexp) Test {
	return Test{Of: x, Op: testMisspelled, Pattern: pattern}
}

// NoSortField tests that a value is not blank and names no field that a table can be sorted by.
//
//	?sort=-colour, when no row has a colour
func NoSortField(x Expr, t *Table) Test { return Test{Of: x, Op: testNoSortField, Table: t} }

// Holds tests the value.
func (t Test) Holds(e *Env) bool {
	v := t.Of.Eval(e)
	switch t.Op {
	case testIs:
		return jsonview.Equal(t.Value, v)
	case testBlank:
		return IsBlank(v)
	case testAbsent:
		return !v.Exists()
	case testGiven:
		return v.Exists()
	case testEmpty:
		return isEmpty(v)
	case testNotOfKind:
		return isNotOfKind(v, t.Kind)
	case testNotANumber:
		return !IsBlank(v) && Cast(v, jsonview.Number).Kind() != jsonview.Number
	case testBeyond:
		number := Cast(v, jsonview.Number)
		return number.Kind() == jsonview.Number && t.Compare.accepts(compareScalar(number, formatNumber(t.Bound)))
	case testNotBetween:
		n, err := strconv.ParseFloat(v.Text(), 64)
		return err == nil && (n < t.Low || n > t.High)
	case testLengthBeyond:
		length := float64(utf8.RuneCountInString(v.Text()))
		return v.Kind() == jsonview.String && t.Compare.accepts(cmp.Compare(length, t.Bound))
	case testNoneOf:
		return v.IsScalar() && !IsBlank(v) && !slices.Contains(t.Choices, strings.ToLower(v.Text()))
	case testMisspelled:
		return t.Pattern != nil && !IsBlank(v) && !t.Pattern.MatchString(v.Text())
	case testNoSortField:
		return !IsBlank(v) && ParseOrder(t.Table, v.Text(), false) == nil
	}
	return false
}

func isEmpty(v Value) bool {
	switch v.Kind() {
	case jsonview.Absent, jsonview.Number, jsonview.Bool:
		return false
	}
	return IsBlank(v)
}

func isNotOfKind(v Value, kind jsonview.Kind) bool {
	if IsNullOrAbsent(v) || v.Kind() == kind {
		return false
	}
	if kind == jsonview.String {
		return true // Every scalar spells a string, so that excuses nothing.
	}
	return Cast(v, kind).Kind() != kind
}

func (t Test) String() string { return t.Of.String() + " " + t.predicate() }

// predicate words what the test asks, such as "is blank".
func (t Test) predicate() string {
	switch t.Op {
	case testIs:
		return "is " + Const{t.Value}.String()
	case testBlank:
		return "is blank"
	case testAbsent:
		return "is absent"
	case testGiven:
		return "is given"
	case testEmpty:
		return "is empty"
	case testNotOfKind:
		return "is not " + kindNames[t.Kind]
	case testNotANumber:
		return "is not a number"
	case testBeyond:
		return t.Compare.String() + " " + formatNumber(t.Bound)
	case testNotBetween:
		return fmt.Sprintf("is not between %v and %v", t.Low, t.High)
	case testLengthBeyond:
		if t.Compare == Lt {
			return "is shorter than " + plural(int(t.Bound), "character")
		}
		return "is longer than " + plural(int(t.Bound), "character")
	case testNoneOf:
		return "is none of the known choices"
	case testMisspelled:
		return "is not spelled like the others"
	case testNoSortField:
		return "names no field"
	}
	return ""
}

func (t Test) operands() []Expr { return []Expr{t.Of} }
