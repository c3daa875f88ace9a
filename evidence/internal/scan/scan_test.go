package scan

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/internal/source"
)

// walk decodes the containers down to a depth with the Scanner, and what is below with jsonparser.
func walk(s *Scanner, depth int) any {
	switch first := s.Peek(); {
	case depth > 0 && first == '{':
		members := map[string]any{}
		for key := range s.Members() {
			name := string(key)
			members[name] = walk(s, depth-1)
		}
		return members
	case depth > 0 && first == '[':
		elements := []any{}
		for range s.Elements() {
			elements = append(elements, walk(s, depth-1))
		}
		return elements
	case depth > 0 && first == '"':
		text, _ := s.Text()
		return text
	}
	return decode(s.Raw())
}

func decode(r Raw) any {
	switch r.first {
	case '{':
		members := map[string]any{}
		for key, value := range r.Members() {
			members[string(key)] = decode(value)
		}
		return members
	case '[':
		elements := []any{}
		for _, value := range r.Elements() {
			elements = append(elements, decode(value))
		}
		return elements
	case '"':
		return r.Text()
	case 't', 'f':
		return r.Is('t')
	}
	if n, ok := r.Number(); ok {
		return n
	}
	return nil
}

var surrogate = regexp.MustCompile(`(?i)\\ud[89a-f]`)

// The window is made tiny, so that its edge falls inside every kind of token.
func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a" : [1,-2.5e3,true,null,"x\n\u00e9\\\"", {"":[]}],"a":{"b":{}},"c\"":[12345678901234567890123]}`,
		`{"a":null,"b":[7]}`, `404 page not found`, `12x`, `{"a":1,"b":`, `[1,]`, `{"a":1,}`, "[\"a long string with a \x01 in it\"]",
		`["\ud83d\ude00\ud800"]`, `[[[ ]]] `, `{"a"}`, `{"a":}`, `[tru]`,
	} {
		for window := range 8 {
			f.Add(seed, uint8(window*3), uint8(window))
		}
	}
	f.Fuzz(func(t *testing.T, text string, window, depth uint8) {
		s := &Scanner{r: strings.NewReader(text), limits: source.Limits{}.OrDefault(), buffers: &buffers{window: make([]byte, 1+int(window))}}
		got := walk(s, int(depth))
		err := s.Finish()
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("json.Valid says %v, the Scanner says %v", valid, err)
		}
		var want any
		if json.Unmarshal([]byte(text), &want) != nil || !utf8.ValidString(text) || surrogate.MatchString(text) {
			return // encoding/json refuses huge numbers, and replaces what is not Unicode
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
