package jsonview_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func Example() {
	body, err := jsonview.Parse(`{"books": [{"id": 9007199254740993, "title": "Caf\u00e9"}]}`)
	if err != nil {
		panic(err)
	}
	for _, book := range body.Get("books").Elements() {
		fmt.Println(book.Get("id").Text(), book.Get("title").Text())
	}
	// Output: 9007199254740993 Café
}

func parse(t *testing.T, text string) jsonview.Value {
	t.Helper()
	v, err := jsonview.Parse(text)
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return v
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`1`, `1.0`, true}, {`1`, `1e0`, true}, {`120`, `1.2E+2`, true}, {`0`, `-0.0`, true}, {`1e999`, `10e998`, true},
		{`1e999`, `1e998`, false}, {`9007199254740993`, `9007199254740992`, false}, {`1`, `"1"`, false},
		{`"é"`, `"\u00e9"`, true}, {`"a/b"`, `"a\/b"`, true}, {`"😀"`, `"\ud83d\ude00"`, true},
		{`"\ud800"`, `"\ud801"`, false}, {"\"\xff\"", "\"\xfe\"", false}, {`"\\ud800"`, `"\u005cud800"`, true},
		{`{"a":1,"a":2}`, `{"a":2}`, true}, {`{"a":1,"\u0061":2}`, `{"a":2}`, true}, {`{"id":1}`, `{"ID":1}`, false},
		{`{"a":1,"b":[2]}`, `{ "b" : [ 2 ], "a" : 1 }`, true}, {`{"a":null}`, `{}`, false}, {`[1,2]`, `[2,1]`, false},
		{`{"a":1,"b":2}`, `{"b":2,"a":1,"c":3}`, false}, {`[]`, `{}`, false},
	} {
		a, b := parse(t, c.a), parse(t, c.b)
		if jsonview.Equal(a, b) != c.want || jsonview.Equal(b, a) != c.want || (a.Hash() == b.Hash()) != c.want {
			t.Errorf("%s and %s: Equal or Hash does not say %v", c.a, c.b, c.want)
		}
	}
}

func TestCompactHasOneSpelling(t *testing.T) {
	got := parse(t, `[1.0, 1.50, 1e21, 1e-7, 0.000001, 12e2, "\u00e9<\/", "\ud800", {"a" : "\u0000"}]`).AppendCompact(nil, 0)
	if want := `[1,1.5,1e+21,1e-7,0.000001,1200,"é</","\ud800",{"a":"\u0000"}]`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPointersReachOddKeys(t *testing.T) {
	v := parse(t, `{"":1,"a/b":2,"~":3,"[0]":4,"q\"\\":5,"far"`+strings.Repeat(" ", 300)+`:6,"n":null,"l":[7]}`)
	for pointer, want := range map[string]string{
		"/": "1", "/a~1b": "2", "/~0": "3", "/[0]": "4", `/q"\`: "5", "/far": "6", "/l/0": "7", "/n/0": "", "/l/1": "",
	} {
		if got := v.At(pointer).Raw(); got != want {
			t.Errorf("At(%q) = %q, want %q", pointer, got, want)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	var syntax *jsonview.SyntaxError
	if _, err := jsonview.Parse(strings.Repeat("[", 5_000_000)); !errors.As(err, &syntax) || !syntax.TooDeep {
		t.Errorf("got %v", err)
	}
}

func decode(v jsonview.Value) any {
	switch v.Kind() {
	case jsonview.Object:
		members := map[string]any{}
		for key, member := range v.Members() {
			members[key] = decode(member)
		}
		return members
	case jsonview.Array:
		elements := []any{}
		for _, element := range v.Elements() {
			elements = append(elements, decode(element))
		}
		return elements
	case jsonview.String:
		return v.Text()
	case jsonview.Number:
		return json.Number(v.Raw())
	case jsonview.Bool:
		return v.Raw() == "true"
	}
	return nil
}

func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,2.5e3,-0,true,null,"x\n\u00e9\ud83d\ude00"],"a":{"b":{}},"c\"":[]}`, `404 page not found`, `12x`,
		`{"a":1,"b":`, `NaN`, `[1,]`, "\"a long string with a \x01 in it\"", `01`, ` "\ud800" `, `{"a":1}{"a":2}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := jsonview.Parse(text)
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("json.Valid says %v, Parse says %v", valid, err)
		}
		if err != nil {
			return
		}
		compact := string(v.AppendCompact(nil, 0))
		if !utf8.ValidString(compact) || !json.Valid([]byte(compact)) {
			t.Fatalf("compact form %q is not valid", compact)
		}
		if !utf8.ValidString(text) {
			return
		}
		var b jsonview.Builder
		b.BeginObject()
		b.Key(text)
		b.Value(v)
		b.End()
		for _, copied := range []jsonview.Value{parse(t, compact), b.Finish().Get(text)} {
			if !jsonview.Equal(v, copied) || v.Hash() != copied.Hash() {
				t.Fatalf("copy %s differs", copied.Raw())
			}
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		loneSurrogate := strings.Contains(compact, `\ud`) // which encoding/json replaces
		if got := decode(v); !loneSurrogate && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
