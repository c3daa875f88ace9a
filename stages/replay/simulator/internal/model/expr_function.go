package model

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Function is a named change to a value.
type Function struct {
	Name string
	Call func(Value) Value
	// Text is what Call does to a string, if that is all it does.
	Text func(string) string
	// TakesNull says that Call has a result for null.
	TakesNull bool
}

// Apply is a function of another expression. It is absent if that is, and as a rule null if that is.
type Apply struct {
	Function *Function
	To       Expr
}

// Eval calls the function.
func (x Apply) Eval(e *Env) Value {
	v := x.To.Eval(e)
	if !v.Exists() || v.Kind() == jsonview.Null && !x.Function.TakesNull {
		return v
	}
	return x.Function.Call(v)
}

func (x Apply) String() string { return x.Function.Name + "(" + x.To.String() + ")" }

// OnText returns a function that changes strings and leaves other values alone.
func OnText(name string, change func(string) string) *Function {
	return &Function{Name: name, Text: change, Call: func(v Value) Value {
		if v.Kind() != jsonview.String {
			return v
		}
		return Str(change(v.Text()))
	}}
}

// The functions that need no learning.
var (
	AsString  = &Function{Name: "string", Call: func(v Value) Value { return Cast(v, jsonview.String) }}
	AsNumber  = &Function{Name: "number", Call: func(v Value) Value { return Cast(v, jsonview.Number) }}
	AsBool    = &Function{Name: "boolean", Call: func(v Value) Value { return Cast(v, jsonview.Bool) }}
	Negate    = &Function{Name: "not", Call: func(v Value) Value { return Bool(IsBlank(v)) }}
	PlusOne   = &Function{Name: "one more than", Call: func(v Value) Value { return Cast(Int(integer(v)+1), v.Kind()) }}
	Length    = &Function{Name: "length", Call: length, TakesNull: true}
	IsFilled  = &Function{Name: "filled", Call: func(v Value) Value { return Bool(!IsBlank(v)) }, TakesNull: true}
	WordCount = &Function{Name: "words", Call: wordCount, TakesNull: true}
	Slug      = OnText("slug", func(s string) string { return slug(s, '-') })
	Snake     = OnText("snake case", func(s string) string { return slug(s, '_') })
	Lower     = OnText("lower case", strings.ToLower)
	Upper     = OnText("upper case", strings.ToUpper)
	Trim      = OnText("trimmed", strings.TrimSpace)
	InPath    = OnText("path-escaped", url.PathEscape)
	InHTML    = OnText("HTML-escaped", html.EscapeString)
	BaseName  = OnText("last segment", func(s string) string { return s[strings.LastIndexByte(s, '/')+1:] })
	Base64    = OnText("base64", func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) })
	Split     = &Function{Name: "split", Call: split}
	Sorted    = SortedBy(nil)
)

func integer(v Value) int64 {
	n, _ := strconv.ParseInt(v.Text(), 10, 64)
	return n
}

func length(v Value) Value {
	if v.Kind() == jsonview.String {
		return Int(int64(len(v.Text())))
	}
	return Int(int64(v.Len()))
}

func split(v Value) Value {
	if v.Kind() != jsonview.String {
		return v
	}
	var parts []Value
	for part := range strings.SplitSeq(v.Text(), ",") {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, Str(part))
		}
	}
	return ArrayOf(parts)
}

// slug drops accents and apostrophes, lowers the case, and puts one separator between words.
func slug(text string, separator rune) string {
	var out strings.Builder
	pending := false
	for _, r := range norm.NFD.String(text) {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if pending && out.Len() > 0 {
				out.WriteRune(separator)
			}
			out.WriteRune(unicode.ToLower(r))
			pending = false
		case !unicode.Is(unicode.Mn, r) && r != '\'' && r != '’':
			pending = true
		}
	}
	return out.String()
}

// SortedBy returns the function that sorts an array by a path in its elements.
func SortedBy(path Path) *Function {
	return &Function{Name: strings.TrimSuffix("sorted by "+path.String(), " by "), Call: func(v Value) Value {
		if v.Kind() != jsonview.Array {
			return v
		}
		elements := Elements(v)
		slices.SortStableFunc(elements, func(a, b Value) int { return compareScalar(path.In(a), path.In(b).Text()) })
		return ArrayOf(elements)
	}}
}

// Between returns the function that drops a prefix and a suffix.
func Between(prefix, suffix string) *Function {
	return OnText("without "+strconv.Quote(prefix)+" and "+strconv.Quote(suffix), func(s string) string {
		return strings.TrimSuffix(strings.TrimPrefix(s, prefix), suffix)
	})
}

// Respelled returns the function that writes a clock in another format.
func Respelled(format ClockFormat) *Function {
	return &Function{Name: "respelled", Call: func(v Value) Value {
		if instant, _, ok := ParseClock(v); ok {
			return format.Spell(instant)
		}
		return v
	}}
}

// Decimal returns the function that writes a number as a string with so many decimals.
func Decimal(digits int) *Function {
	return &Function{Name: "decimal", Call: func(v Value) Value {
		if n, err := strconv.ParseFloat(v.Text(), 64); err == nil {
			return Str(strconv.FormatFloat(n, 'f', digits, 64))
		}
		return v
	}}
}

func wordCount(v Value) Value {
	if v.Kind() != jsonview.String {
		return Int(0)
	}
	return Int(int64(len(strings.Fields(v.Text()))))
}
