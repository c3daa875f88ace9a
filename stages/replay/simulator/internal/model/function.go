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

// A Function is a change to one value: an operation and its arguments. [Apply] makes an expression of it.
type Function struct {
	Op FunctionOp

	// Each operation reads only the arguments that its constructor sets.
	Path           Path
	Prefix, Suffix string
	Format         TimeFormat
	Digits         int
}

// A FunctionOp is what a [Function] does. Its text is the name that people are shown.
type FunctionOp string

const (
	opString    FunctionOp = "string"
	opNumber    FunctionOp = "number"
	opBool      FunctionOp = "boolean"
	opNegate    FunctionOp = "not"
	opPlusOne   FunctionOp = "one more than"
	opLength    FunctionOp = "length"
	opIsFilled  FunctionOp = "filled"
	opWordCount FunctionOp = "words"
	opSplit     FunctionOp = "split"
	opFirst     FunctionOp = "first"
	opSorted    FunctionOp = "sorted"
	opRespelled FunctionOp = "respelled"
	opDecimal   FunctionOp = "decimal"

	// These change strings and leave other values alone.
	opSlug     FunctionOp = "slug"
	opSnake    FunctionOp = "snake case"
	opLower    FunctionOp = "lower case"
	opUpper    FunctionOp = "upper case"
	opTrim     FunctionOp = "trimmed"
	opInPath   FunctionOp = "path-escaped"
	opInHTML   FunctionOp = "HTML-escaped"
	opBaseName FunctionOp = "last segment"
	opBase64   FunctionOp = "base64"
	opBetween  FunctionOp = "without"
)

// The functions that take no arguments.
var (
	AsString  = &Function{Op: opString}    // 3 gives "3"
	AsNumber  = &Function{Op: opNumber}    // "3" gives 3
	AsBool    = &Function{Op: opBool}      // "yes" gives true
	Negate    = &Function{Op: opNegate}    // 0 gives true
	PlusOne   = &Function{Op: opPlusOne}   // 3 gives 4, and "3" gives "4"
	Length    = &Function{Op: opLength}    // [7, 8] gives 2; a string gives its bytes
	IsFilled  = &Function{Op: opIsFilled}  // "a" gives true, and null false
	WordCount = &Function{Op: opWordCount} // "to be" gives 2
	Split     = &Function{Op: opSplit}     // "a, b" gives ["a", "b"]
	First     = &Function{Op: opFirst}     // [7, 8] gives 7, and [] null
	Sorted    = &Function{Op: opSorted}    // [10, 9] gives [9, 10]
	Slug      = &Function{Op: opSlug}      // "Zoë's Café" gives "zoes-cafe"
	Snake     = &Function{Op: opSnake}     // "Due date" gives "due_date"
	Lower     = &Function{Op: opLower}     // "Ab" gives "ab"
	Upper     = &Function{Op: opUpper}     // "Ab" gives "AB"
	Trim      = &Function{Op: opTrim}      // " a " gives "a"
	InPath    = &Function{Op: opInPath}    // "a b" gives "a%20b"
	InHTML    = &Function{Op: opInHTML}    // "a&b" gives "a&amp;b"
	BaseName  = &Function{Op: opBaseName}  // "docs/a.md" gives "a.md"
	Base64    = &Function{Op: opBase64}    // "hi" gives "aGk="
)

// SortedBy returns the function that sorts an array by a path in its elements.
//
//	by name, [{"name": "b"}, {"name": "a"}] gives [{"name": "a"}, {"name": "b"}]
func SortedBy(path Path) *Function { return &Function{Op: opSorted, Path: path} }

// Between returns the function that drops a prefix and a suffix.
//
//	between "<p>" and "</p>", "<p>Hi</p>" gives "Hi"
func Between(prefix, suffix string) *Function {
	return &Function{Op: opBetween, Prefix: prefix, Suffix: suffix}
}

// Respelled returns the function that writes a time in another format.
//
//	as a date, "2026-03-02T09:00:01Z" gives "2026-03-02"
func Respelled(format TimeFormat) *Function { return &Function{Op: opRespelled, Format: format} }

// Decimal returns the function that writes a number as a string with so many decimals.
//
//	with 2 digits, 4.5 gives "4.50"
func Decimal(digits int) *Function { return &Function{Op: opDecimal, Digits: digits} }

// Call returns what the function makes of a value. A value that it does not apply to mostly comes back as it is.
func (f *Function) Call(v Value) Value {
	switch f.Op {
	case opString:
		return Cast(v, jsonview.String)
	case opNumber:
		return Cast(v, jsonview.Number)
	case opBool:
		return Cast(v, jsonview.Bool)
	case opNegate:
		return Bool(IsBlank(v))
	case opPlusOne:
		return Cast(Int(integer(v)+1), v.Kind())
	case opLength:
		return length(v)
	case opIsFilled:
		return Bool(!IsBlank(v))
	case opWordCount:
		return wordCount(v)
	case opSplit:
		return splitAtCommas(v)
	case opFirst:
		return Or{Const{v.First()}, Const{Null}}.Eval(nil)
	case opSorted:
		return sortedBy(v, f.Path)
	case opRespelled:
		return respelled(v, f.Format)
	case opDecimal:
		return withDecimals(v, f.Digits)
	}
	if v.Kind() != jsonview.String {
		return v
	}
	return Str(f.Text(v.Text()))
}

// Text is Call for a function that only changes strings. Any other function returns the text as it is.
func (f *Function) Text(text string) string {
	switch f.Op {
	case opSlug:
		return slug(text, '-')
	case opSnake:
		return slug(text, '_')
	case opLower:
		return strings.ToLower(text)
	case opUpper:
		return strings.ToUpper(text)
	case opTrim:
		return strings.TrimSpace(text)
	case opInPath:
		return url.PathEscape(text)
	case opInHTML:
		return html.EscapeString(text)
	case opBaseName:
		return text[strings.LastIndexByte(text, '/')+1:]
	case opBase64:
		return base64.StdEncoding.EncodeToString([]byte(text))
	case opBetween:
		return strings.TrimSuffix(strings.TrimPrefix(text, f.Prefix), f.Suffix)
	}
	return text
}

// takesNull reports whether the function has a result for null, as the length of null is 0.
func (f *Function) takesNull() bool {
	return f.Op == opLength || f.Op == opIsFilled || f.Op == opWordCount
}

func (f *Function) String() string {
	switch {
	case f.Op == opBetween:
		return "without " + strconv.Quote(f.Prefix) + " and " + strconv.Quote(f.Suffix)
	case f.Op == opSorted && f.Path.String() != "":
		return "sorted by " + f.Path.String()
	}
	return string(f.Op)
}

func length(v Value) Value {
	if v.Kind() == jsonview.String {
		return Int(int64(len(v.Text())))
	}
	return Int(int64(v.Len()))
}

func wordCount(v Value) Value {
	if v.Kind() != jsonview.String {
		return Int(0)
	}
	return Int(int64(len(strings.Fields(v.Text()))))
}

func splitAtCommas(v Value) Value {
	if v.Kind() != jsonview.String {
		return v
	}
	var parts []Value
	for part := range strings.SplitSeq(v.Text(), ",") {
		if trimmed := strings.TrimSpace(part); trimmed != "" {
			parts = append(parts, Str(trimmed))
		}
	}
	return ArrayOf(parts)
}

func sortedBy(v Value, path Path) Value {
	if v.Kind() != jsonview.Array {
		return v
	}
	elements := Elements(v)
	slices.SortStableFunc(elements, func(a, b Value) int { return compareScalar(path.In(a), path.In(b).Text()) })
	return ArrayOf(elements)
}

func respelled(v Value, format TimeFormat) Value {
	instant, _, ok := ParseTime(v)
	if !ok {
		return v
	}
	return format.Spell(instant)
}

func withDecimals(v Value, digits int) Value {
	n, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil {
		return v
	}
	return Str(strconv.FormatFloat(n, 'f', digits, 64))
}

// slug drops accents and apostrophes, lowers the case, and puts one separator between words.
func slug(text string, separator rune) string {
	var out strings.Builder
	betweenWords := false
	for _, r := range norm.NFD.String(text) {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if betweenWords && out.Len() > 0 {
				out.WriteRune(separator)
			}
			out.WriteRune(unicode.ToLower(r))
			betweenWords = false
		case unicode.Is(unicode.Mn, r) || r == '\'' || r == '’':
			// An accent or an apostrophe does not end a word.
		default:
			betweenWords = true
		}
	}
	return out.String()
}
