package report

import (
	"strings"
	"testing"
)

func TestAHeadlineNeverHidesWhatHadNoPartner(t *testing.T) {
	for want, spoil := range map[string]func(*Report){
		"1 file had no partner":                   func(r *Report) { r.Unpaired = []string{"live/b.har"} },
		"1 call of the other side had no partner": func(r *Report) { r.Probes[0].Leftovers = []Leftover{{Method: "GET", Path: "/a"}} },
		"1 probe failed":                          func(r *Report) { r.Probes[0].Failure = "it broke" },
	} {
		r := reportOf(probeOf("a.har", "++"))
		spoil(r)
		r.Total()
		if got := r.headline(); !strings.Contains(got, want) || strings.Contains(got, "100%") {
			t.Errorf("got %q, want %q", got, want)
		}
		if r.overview(nil).NotCompared != 1 {
			t.Errorf("%s is not counted as not compared", want)
		}
	}
}

func TestAHeadlineOfAllStepsSaysWhatWasNoStep(t *testing.T) {
	r := reportOf(probeOf("a.har", "++"))
	r.Probes[0].Unobserved = []Unobserved{{Ordinal: 2, Reason: "no-answer"}}
	r.Total()
	if got, want := r.headline(), "100% agreement: 2 of 2 steps; 1 record not compared"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValuesReadPlainly(t *testing.T) {
	r := &Report{Command: "diff", LiveName: "v1", Environment: Environment{Name: "v2"}}
	for want, d := range map[string]Difference{
		"v1 1 item, v2 0 items":                     {Category: Length, Live: "1 items", Env: "0 items (0 paired)"},
		"v1 2 items, v2 2 items (1 with a partner)": {Category: Length, Live: "2 items", Env: "2 items (1 paired)"},
		`v1 JSON {"a":1}, v2 no body`:               {Category: Value, Live: `{"kind":"json","value":{"a":1}}`, Env: `{"kind":"none"}`},
		`v1 text "Gone", v2 bytes 8950`:             {Category: Value, Live: `{"kind":"text","text":"Gone"}`, Env: `{"kind":"base64","encoded":"iVA=","whole":true}`},
		`v1 "pay", v2 "p\u0430y"`:                   {Category: Value, Pointer: "/a", Live: `"pay"`, Env: "\"p\u0430y\""},
		`v1 "a", v2 "a "`:                           {Category: "requests", Pointer: "/body/a", Live: "a", Env: "a "},
		`v1 "\u00e9", v2 "e\u0301"`:                 {Category: Value, Pointer: "/a", Live: "\"\u00e9\"", Env: "\"e\u0301\""},
		"v2 has no such call":                       {Category: NotServed},
	} {
		if got := r.values(d); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADiffSpeaksOfRoutes(t *testing.T) {
	step := func(tool, method, path string) Step { return Step{Tool: &tool, Method: method, Path: path} }
	r := &Report{Command: "diff", Probes: []Probe{{Results: []Step{
		step("book", "GET", "/books/7"), step("user", "GET", "/users/ann"), step("user", "GET", "/users/bo"),
		step("rpc_add", "POST", "/rpc"), step("rpc_drop", "POST", "/rpc"),
	}}}}
	for tool, want := range map[string]string{"book": "GET /books/*", "user": "GET /users/*", "rpc_add": "POST /rpc (rpc_add)"} {
		if got := r.toolTitles().of(tool); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
