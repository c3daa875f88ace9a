package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/report"
)

func TestIgnoreRules(t *testing.T) {
	const calls = `GET /books/7 => {"id":"a","took":«1|2»,"tookMs":«1|2»,"meta":{"rows":[{"rank":«1|2»}]}}`
	for rule, want := range map[string]string{
		"/took":                     "0 value /tookMs, 0 value /meta/rows/0/rank",
		"/took*":                    "0 value /meta/rows/0/rank",
		"/meta":                     "0 value /took, 0 value /tookMs",
		"/**/rank":                  "0 value /took, 0 value /tookMs",
		"/*/rank":                   "0 value /took, 0 value /tookMs, 0 value /meta/rows/0/rank",
		"get_books_by_id:":          "",
		"get_other:/took":           "0 value /took, 0 value /tookMs, 0 value /meta/rows/0/rank",
		"GET /books/{id}:/meta/*/*": "0 value /took, 0 value /tookMs",
		"PUT /books/*:/meta":        "0 value /took, 0 value /tookMs, 0 value /meta/rows/0/rank",
		"order get_books_by_id:":    "0 value /took, 0 value /tookMs, 0 value /meta/rows/0/rank",
	} {
		r := diffOf(t, calls, compare.Options{Ignore: []string{rule}})
		counted := report.Excused{By: "ignore " + rule, Count: 3 - strings.Count(want, "value")}
		if got := differences(r); got != want || r.Excused[len(r.Excused)-1] != counted {
			t.Errorf("%s: got %q and %v, want %q and %v", rule, got, r.Excused, want, counted)
		}
	}
	if got := differences(diffOf(t, `GET /a => «200|500» {}`, compare.Options{Ignore: []string{"/**"}})); got != "0 status" {
		t.Errorf("a rule excused a status: %q", got)
	}
	for _, rule := range []string{"", "id", ":/id", "/a~2", "/a**", "GET books:/id", "a b c:/id", "tool:id"} {
		if _, err := compare.Run(t.Context(), recorded(nil), nil, compare.Options{Ignore: []string{rule}}); err == nil {
			t.Errorf("rule %q was accepted", rule)
		}
	}
}

func TestNoiseIsOnlyWhatThePassesLeave(t *testing.T) {
	live, twin := sides(writers + `GET /pick => {"writer":«2|3»,"load":«1|2»,"tags":[«"a","b"|"b","a"»],"key":"` + uuids1 + `","copy":"` + uuids1 + `"}`)
	options := compare.Options{Twins: []compare.Twin{{Live: compare.Loaded(live), Again: compare.Loaded(twin)}}}
	r := diffOf(t, writers+`GET /pick => {"writer":«2|4»,"load":«1|9»,"tags":[«"a","b"|"a","c"»],"key":"«0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851|none»"}`, options)
	if got, want := differences(r), "1 value /writer, 1 value /tags/1, 1 value /key"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := fmt.Sprint(r.Judge.Noise), "[order get_pick:/tags unverified get_pick:/copy unverified get_pick:/key value get_pick:/load]"; got != want {
		t.Errorf("learned %s, want %s", got, want)
	}
}

func TestOneExtraCallCostsOneStep(t *testing.T) {
	read := func(id, name string) string {
		return `GET /writers/` + id + ` => {"id":` + id + `,"name":"` + name + `"}` + "\n"
	}
	live, other := []string{read("1", "Ann"), read("2", "Bo"), read("3", "Cy")}, []string{read("2", "Ann"), read("3", "Bo"), read("4", "Cy")}
	for name, c := range map[string]struct {
		live, other, want string
		leftovers         int
	}{
		"live has one more":      {live[0] + live[1] + live[2], other[0] + other[2], "2 not-served", 0},
		"live has one more, led": {live[0] + live[1] + live[2], other[1] + other[2], "1 not-served", 0},
		"the other has one more": {live[0] + live[2], other[0] + other[1] + other[2], "", 1},
		"reordered":              {live[0] + live[1] + live[2], other[2] + other[0] + other[1], "", 0},
		"an asset more":          {"GET /app.js => x\n" + live[0], other[0] + "GET /logo.png => y\n", "1 not-served", 1},
		"a hashed asset":         {"GET /app.3f9a1c2e.js => x\n", "GET /app.b71d04aa.js => x\n", "", 0},
		"a read before a write":  {"GET /a => 1\nPUT /a => 0\nGET /a => 2\n", "PUT /a => 0\nGET /a => 2\n", "1 not-served", 0},
	} {
		r := diffOf(t, writers+"«"+c.live+"|"+c.other+"»", compare.Options{})
		if got := differences(r); got != c.want || r.Summary.Leftovers != c.leftovers {
			t.Errorf("%s: got %q and %d leftovers, want %q and %d", name, got, r.Summary.Leftovers, c.want, c.leftovers)
		}
	}
}

func TestStepsAreChargedToTheWriteThatFailed(t *testing.T) {
	r := diffOf(t, `
		POST /books {"title":"Salt"} => «201 {"id":3,"title":"Salt"}|500 {"error":"disk"}»
		GET /books/3 => «{"id":3,"title":"Salt"}|404 {"error":"none"}»
		GET /books => {"total":«1|0»,"items":[«{"id":3,"title":"Salt"}|»]}
		GET /shops => [{"n":"a","open":«true|false»},{"n":"b","open":«true|false»}]`, compare.Options{})
	var got []string
	for _, c := range r.Causes {
		got = append(got, fmt.Sprint(c.Tool, " ", c.Category, " ", c.Pointer, " ", c.Steps, c.KnockOn))
	}
	if want := "[post_books status  3 2 get_shops value /*/open 1 0]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if steps := r.Probes[0].Results; steps[1].Follows == nil || *steps[1].Follows != 0 || steps[3].Follows != nil {
		t.Errorf("follows: %v and %v", steps[1].Follows, steps[3].Follows)
	}
}

func TestLargeBodiesAreComparedWholeUnlessStrict(t *testing.T) {
	calls := `GET /a => {"pad":"` + strings.Repeat("x", 300<<10) + `","n":«1|2»}`
	if got := differences(diffOf(t, calls, compare.Options{})); got != "0 value /n" {
		t.Errorf("got %q", got)
	}
	for _, options := range []compare.Options{{Strict: true}, {MaxBody: 1000}} {
		if r := diffOf(t, calls, options); differences(r) != "" || r.Summary.Normalised.LargeBodies != 1 {
			t.Errorf("%+v: got %q and %+v", options, differences(r), r.Summary.Normalised)
		}
	}
}
