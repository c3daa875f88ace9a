package scan

import (
	"bytes"
	"errors"
	"iter"
	"math"
	"strings"
	"unsafe"

	"github.com/buger/jsonparser"

	"github.com/fidelity/fidelity/evidence/internal/lex"
)

// Raw is one valid JSON value, or none. It is read with jsonparser, one level at a time and with each type checked,
// because jsonparser's paths can answer with a sibling's value.
type Raw struct {
	data  []byte // as written; a string is without its quotes, as jsonparser gives it
	first byte
}

var errStop = errors.New("the loop ended")

func rawOf(written []byte) Raw {
	if written[0] == '"' {
		return Raw{written[1 : len(written)-1], '"'}
	}
	return Raw{written, written[0]}
}

func partOf(value []byte, kind jsonparser.ValueType) Raw {
	if kind == jsonparser.String {
		return Raw{value, '"'}
	}
	return Raw{value, value[0]}
}

// Is reports whether the value begins with c: a bracket, a quote, or the first letter of true, false or null.
func (r Raw) Is(c byte) bool { return r.first == c }

// Clone returns a copy that outlasts the Scanner's window.
func (r Raw) Clone() Raw { return Raw{bytes.Clone(r.data), r.first} }

// Members yields an object's members in the order written, with their keys decoded.
func (r Raw) Members() iter.Seq2[[]byte, Raw] {
	return func(yield func([]byte, Raw) bool) {
		if !r.Is('{') {
			return
		}
		// The text is valid, so the only error is errStop.
		_ = jsonparser.ObjectEach(r.data, func(key, value []byte, kind jsonparser.ValueType, _ int) error {
			if !yield(key, partOf(value, kind)) {
				return errStop
			}
			return nil
		})
	}
}

// Elements returns an array's elements.
func (r Raw) Elements() []Raw {
	var elements []Raw
	if r.Is('[') {
		_, _ = jsonparser.ArrayEach(r.data, func(value []byte, kind jsonparser.ValueType, _ int, _ error) {
			elements = append(elements, partOf(value, kind))
		})
	}
	return elements
}

// Get returns an object's member. Of duplicates the last wins.
func (r Raw) Get(key string) (found Raw) {
	for name, value := range r.Members() {
		if string(name) == key {
			found = value
		}
	}
	return found
}

// Leading returns the characters of a string member that usually comes first. If it does, the rest is not looked at.
func (r Raw) Leading(key string) []byte {
	text := unsafe.String(unsafe.SliceData(r.data), len(r.data))
	if start := lex.Space(text, 1) + 1; r.Is('{') && strings.HasPrefix(text[start:], key) &&
		strings.HasPrefix(text[start+len(key):], `":`) {
		if quote := lex.Space(text, start+len(key)+2); text[quote] == '"' {
			if end := lex.Plain(text, quote+1); text[end] == '"' {
				return r.data[quote+1 : end]
			}
		}
	}
	return r.Get(key).Bytes()
}

// Text returns a string's characters, or "" for any other value.
func (r Raw) Text() string { return string(r.Bytes()) }

// Bytes is Text without the copy, where the string has no escape.
func (r Raw) Bytes() []byte {
	if !r.Is('"') {
		return nil
	}
	if bytes.IndexByte(r.data, '\\') < 0 {
		return r.data
	}
	text, _ := jsonparser.Unescape(r.data, nil)
	return text
}

// Number returns a number, rounded.
func (r Raw) Number() (float64, bool) {
	if r.first != '-' && r.first-'0' > 9 {
		return 0, false
	}
	n, err := jsonparser.ParseFloat(r.data)
	return n, err == nil
}

// Int returns a whole number however it is spelt: 200, 200.0 or 2e2.
func (r Raw) Int() (int, bool) {
	n, ok := r.Number()
	if !ok || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}
