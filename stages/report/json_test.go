package report

import (
	"encoding/json"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// fill sets everything that v leads to, so that a member which is added to a type cannot be forgotten.
// With no text it leaves every optional member out.
func fill(v reflect.Value, text string, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, text, next)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		if text == "" && !slices.Contains([]string{"Probe", "Step", "Difference"}, v.Type().Elem().Name()) {
			v.SetLen(0)
		}
		for i := range v.Len() {
			fill(v.Index(i), text, next)
		}
	case reflect.Pointer:
		if text != "" {
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), text, next)
		}
	case reflect.String:
		v.SetString(strings.Repeat(text, 1+*next%3))
	case reflect.Bool:
		v.SetBool(*next%2 == 0)
	case reflect.Float64:
		v.SetFloat(0.667)
	default:
		v.SetInt(int64(*next))
	}
}

func filled(text string) *Report {
	r := new(Report)
	fill(reflect.ValueOf(r).Elem(), text, new(int))
	return r
}

func standardJSON(v any) func(io.Writer) error {
	return func(w io.Writer) error {
		std := json.NewEncoder(w)
		std.SetEscapeHTML(false)
		std.SetIndent("", "  ")
		return std.Encode(v)
	}
}

func TestJSONIsWhatTheStandardLibraryWrites(t *testing.T) {
	for _, r := range []*Report{filled(""), filled(hostile + "\"\\\b\f\r\t\x7fé\u2028\u2029😀&")} {
		got, want := strings.Split(rendered(t, r.WriteJSON), "\n"), strings.Split(rendered(t, standardJSON(r)), "\n")
		for i := range want {
			if i >= len(got) || got[i] != want[i] {
				t.Fatalf("line %d: want %s after\n%s", i+1, want[i], strings.Join(got[max(0, i-5):min(i+1, len(got))], "\n"))
			}
		}
	}
}

func TestTheSchemaNamesEveryMember(t *testing.T) {
	text, err := os.ReadFile("../../docs/schema/report.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var root jsonschema.Schema
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	var check func(reflect.Type, *jsonschema.Schema)
	check = func(typ reflect.Type, schema *jsonschema.Schema) {
		if schema.Ref != "" {
			schema = root.Defs[strings.TrimPrefix(schema.Ref, "#/$defs/")]
		}
		switch typ.Kind() {
		case reflect.Pointer:
			check(typ.Elem(), schema)
		case reflect.Slice:
			check(typ.Elem(), schema.Items)
		case reflect.Struct:
			if len(schema.Properties) != typ.NumField() {
				t.Errorf("%s has %d members, and its schema %d", typ, typ.NumField(), len(schema.Properties))
			}
			for field := range typ.Fields() {
				name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
				if schema.Properties[name] == nil || slices.Contains(schema.Required, name) == optional {
					t.Fatalf("the schema lacks %s.%s, or is wrong about whether it is required", typ, name)
				}
				check(field.Type, schema.Properties[name])
			}
		}
	}
	check(reflect.TypeFor[Report](), &root)
}

func TestReadJSONRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`66.7% agreement`:        "not a JSON report",
		`{"log":{"entries":[]}}`: "not a report of compare or diff",
		`[]`:                     "not a report of compare or diff",
		`{"status":"complete","probes":[],"format_version":2}`:   "reads version 1, not 2",
		`{"status":"complete","probes":[{"steps":"1"}]}`:         "probes.steps: a report has no string there",
		`{"status":"complete","probes":[{"steps":1,"equal":1}]}`: "probe 0: it counts 1 equal steps of 1, but lists 0 of 0",
	} {
		if _, err := ReadJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// Whatever is read can be gated, merged and rendered, and keeps its bytes from then on.
func FuzzReadJSON(f *testing.F) {
	f.Add(rendered(f, reportOf(probeOf(hostile+"\xff", "+-")).WriteJSON))
	f.Add(`{"status":"complete","probes":[{"steps":1,"results":[{}]}],"shard":{"index":0,"of":0},"gates":{"broke":[{}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ReadJSON([]byte(text))
		if err != nil {
			return
		}
		Gates{MinAgreement: new(0.5), Baseline: r}.Check(r)
		_, _ = Merge(Part{"a", r})
		for _, write := range writers(r) {
			rendered(t, write)
		}
		once := rendered(t, r.WriteJSON)
		again, err := ReadJSON([]byte(once))
		if err != nil || rendered(t, again.WriteJSON) != once {
			t.Errorf("it changed when it was read again: %v\n%s", err, once)
		}
	})
}

func BenchmarkWriteJSON(b *testing.B) {
	r := largeReport(600, strings.Repeat("+", 49)+"-")
	for name, write := range map[string]func(io.Writer) error{"ours": r.WriteJSON, "standard": standardJSON(r)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := write(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
