package wire

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

var tool = &evidence.Tool{
	Method: "POST", Template: "/a/{numeric}/{file}.json", Query: []string{"body", "id", "query_id", strings.Repeat("z", 65)},
	Params: []evidence.Param{{Index: 1, Name: "id"}, {Index: 2, Name: "file", Suffix: ".json", Rest: true}},
}

func schemaOf(t testing.TB, text string) *Schema {
	schema, err := ParseSchema([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func callOf(query string, body evidence.Body) *step.Call {
	return &step.Call{
		Request: evidence.Request{Method: "POST", Path: "/a/7/b/c%20d.json", Query: query, Body: body},
		Match:   evidence.Match{Tool: tool, Args: []string{"7", "b/c%20d"}},
	}
}

func TestNamesThatClashOrAreLong(t *testing.T) {
	n := NamesOf(tool)
	if got, want := fmt.Sprint(n.path, n.query, n.body), "[id file] [body query_id query_query_id query_4]request_body"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestArgumentsFitAnotherServersSchema(t *testing.T) {
	schema := schemaOf(t, `{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{
		"id":{"type":"integer"},"file":{},"done":{"type":"boolean"},"tag":{"type":"array"},
		"request_body":{"properties":{"kind":{"enum":["a"]}},"required":["kind"]}}}`)
	for body, want := range map[string]string{
		`{"kind":"a"}`:      `{"id":7,"file":"b/c%20d","tag":["x y"],"done":true,"request_body":{"kind":"a"}}`,
		`{"kind":"secret"}`: "Invalid arguments: request_body.kind is not among the values that the tool takes",
		`{"other":1e999}`:   "Invalid arguments: request_body.kind is required",
	} {
		arguments, _, err := NamesOf(tool).Arguments(callOf("tag=x+y&done=true&id=1", evidence.NewBody("application/json", body)), schema)
		got := arguments.Raw()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func addBodies(add func(mediaType, text string)) {
	for _, text := range []string{"", `{"b":1.0,"a":"\ud800"}`, `"text"`, "[1]", "a=1", "\xff", "{", "null", "7"} {
		add("application/json", text)
		add("text/html", text)
	}
}

func sameBody(a, b evidence.Body) bool {
	return a.Kind == b.Kind && (a.Text == b.Text || a.Kind == evidence.JSONBody && jsonview.Equal(a.JSON, b.JSON))
}

// A call that is flattened and read back is the same call.
func FuzzCall(f *testing.F) {
	addBodies(func(mediaType, text string) { f.Add("id=1&other=%zz&body=a+b&id=2", mediaType, text) })
	names := NamesOf(tool)
	schema := names.InputSchema([]string{"object", "array", "string"})
	f.Fuzz(func(t *testing.T, query, mediaType, text string) {
		call := callOf(strings.ToValidUTF8(query, ""), evidence.NewBody(mediaType, text))
		arguments, sent, err := names.Arguments(call, schema)
		if err != nil {
			if !call.Request.Body.JSON.IsScalar() {
				t.Fatal(err)
			}
			return
		}
		back, err := names.Call(arguments, &sent)
		got, want := back.Request, call.Request
		if err != nil || got.Path != want.Path || got.Query != want.Query || !sameBody(got.Body, want.Body) {
			t.Errorf("%+v came back as %+v, %v", want, got, err)
		}
	})
}

// A result that is written and read back has the same body, and no text makes the reader panic.
func FuzzResult(f *testing.F) {
	addBodies(func(mediaType, text string) { f.Add(mediaType, text) })
	f.Add("", `{"status":200,"body":"!","replay":{"body_encoding":"base64"},"state":{"id":1}}`)
	f.Fuzz(func(t *testing.T, mediaType, text string) {
		asResult, _ := jsonview.Parse(text)
		_, _ = ReadResult(asResult, "")
		result := Result{Status: 200, Body: evidence.NewBody(strings.ToValidUTF8(mediaType, ""), text), Replay: &Replay{}}
		written, err := jsonview.Parse(string(result.JSON()))
		if err != nil {
			t.Fatal(err)
		}
		if back, err := ReadResult(written, kindNames[result.Body.Kind]); err != nil || !sameBody(back.Body, result.Body) {
			t.Errorf("%s came back as %+v, %v", written.Raw(), back.Body, err)
		}
	})
}
