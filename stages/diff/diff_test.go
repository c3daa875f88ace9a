package diff_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/diff"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// agreeing returns a step of the tool get_book, GET /books/7, in which both sides answer 200 with no body.
func agreeing() *step.Normalised {
	record := &evidence.Record{Status: 200, Request: evidence.Request{Method: "GET", Path: "/books/7"}}
	translated := &step.Translated{Routed: &step.Routed{Ordered: &step.Ordered{Record: record}}}
	translated.Call.Tool = &evidence.Tool{Name: "get_book"}
	return &step.Normalised{Learned: &step.Learned{Replayed: &step.Replayed{Translated: translated, Answer: step.Answer{Status: 200}}}}
}

func judged(t *testing.T, s *step.Normalised, options diff.Options) *step.Judged {
	t.Helper()
	out, err := diff.Finish(diff.Stage(options), options).Apply(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func rules(t *testing.T, text string) []diff.Rule {
	t.Helper()
	rule, err := diff.ParseRule(text)
	if err != nil {
		t.Fatal(err)
	}
	return []diff.Rule{rule}
}

func TestTheStagesRules(t *testing.T) {
	text := func(s string) evidence.Body { return evidence.NewBody("text/html", s) }
	json := func(s string) evidence.Body { return evidence.NewBody("application/json", s) }
	for _, c := range []struct {
		name   string
		change func(*step.Normalised)
		want   string
	}{
		{"nothing differs", func(*step.Normalised) {}, ""},
		{"a step that is left out", func(s *step.Normalised) { s.LeftOut, s.Answer.Status = "mine", 500 }, ""},
		{"no tool", func(s *step.Normalised) { s.Call.Tool, s.Answer.Status = nil, 0 }, "no-tool"},
		{"not served", func(s *step.Normalised) { s.Answer = step.Answer{Outcome: step.NotServed} }, "not-served"},
		{"refused", func(s *step.Normalised) { s.Answer = step.Answer{Outcome: step.Refused, Reason: "why"} }, "refused why"},
		{"a status", func(s *step.Normalised) { s.Answer.Status = 404 }, "status 200 404"},
		{"no status", func(s *step.Normalised) { s.Answer.Status = 0 }, "status 200 null"},
		{"an unknown id", func(s *step.Normalised) { s.Answer.Status, s.UnknownID = 404, true }, "unmapped-id status 200 404"},
		{"an unknown id that did no harm", func(s *step.Normalised) { s.Answer.Status, s.UnknownID = 201, true }, "status 200 201"},
		{"no body is null", func(s *step.Normalised) { s.Answer.Body = json("null") }, ""},
		{"equal text", func(s *step.Normalised) { s.Record.Response, s.Answer.Body = text("a"), text("a") }, ""},
		{
			"text is not JSON", func(s *step.Normalised) { s.Record.Response, s.Answer.Body = text("1"), json("1") },
			`value {"kind":"text","text":"1"} {"kind":"json","value":1}`,
		},
		{"by status alone", func(s *step.Normalised) { s.Record.Response, s.StatusOnly = text("a"), true }, ""},
		{"a secret", func(s *step.Normalised) {
			s.Findings = []step.Finding{{Category: report.Value, Live: json(`"a"`).JSON, Env: json(`"b"`).JSON, Secret: true}}
		}, `value "***" "***"`},
		{"a remark", func(s *step.Normalised) {
			s.Remarks = []step.Remark{{Check: "links", Live: "/a?token=abc", Env: "/b", Message: "moved"}}
		}, "links /a?token=*** /b moved"},
		{"a remark below a secret's name", func(s *step.Normalised) {
			s.Remarks = []step.Remark{{Check: "echo", Pointer: "/password/0", Live: "abc", Env: "abcd", Message: "abcd is not abc"}}
		}, "echo *** *** *** is not ***"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := agreeing()
			c.change(s)
			var got []string
			for _, d := range judged(t, s, diff.Options{}).Differences {
				got = append(got, strings.Fields(fmt.Sprintln(d.Category, d.Live, d.Env, d.Message))...)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// manyDifferences has, in order: a status, a value, an order, a remark in the body and a remark on a header.
func manyDifferences() *step.Normalised {
	s := agreeing()
	s.Answer.Status = 201
	s.Findings = []step.Finding{
		{Category: report.Value, Pointer: "/items/0/rank", Pattern: "/items/*/rank"},
		{Category: report.Order, Pointer: "/items", Pattern: "/items"},
	}
	s.Remarks = []step.Remark{{Check: "times", Pointer: "/items/0/due", InBody: true}, {Check: "headers", Pointer: "/link"}}
	return s
}

func TestWhatARuleExcuses(t *testing.T) {
	for rule, want := range map[string]string{
		"/**":                          "times value order",
		"/items/*/rank":                "value",
		"/link":                        "",
		"get_book:":                    "times value order",
		"get_books:/items":             "",
		"GET /books/{id}:/**/due":      "times",
		"* /books/*:/**/rank":          "value",
		"POST /books/*:/items":         "",
		"order:/items":                 "order",
		"value get_book:/items":        "",
		"unverified:/**":               "",
		"check headers":                "headers",
		"check headers:/link":          "headers",
		"check headers:/location":      "",
		"check headers get_books":      "",
		"check times GET /books/*":     "times",
		"check times get_book:/**/due": "times",
		"check value":                  "",
		"check status":                 "",
	} {
		var got []string
		for _, d := range judged(t, manyDifferences(), diff.Options{Ignore: rules(t, rule)}).Differences {
			if d.IgnoredBy == "ignore "+rule {
				got = append(got, string(d.Category))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s excused %q, want %q", rule, got, want)
		}
	}
}

func TestRulesThatAreRefused(t *testing.T) {
	for _, text := range []string{"", "etag", ":/a", " :/a", "/a~b", "a b c:/d", "check", "check slow a b", "GET books:/a"} {
		if _, err := diff.ParseRule(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestNoiseRules(t *testing.T) {
	s := manyDifferences()
	if _, ok := diff.NoiseRule(judged(t, s, diff.Options{}), &judged(t, s, diff.Options{}).Differences[1]); ok {
		t.Error("bodies under different statuses taught noise")
	}
	s.Answer.Status = 200
	twin := judged(t, s, diff.Options{})
	for i, want := range []string{
		"check times get_book:/items/*/due", "check headers get_book:/link", "value get_book:/items/*/rank", "order get_book:/items",
	} {
		rule, _ := diff.NoiseRule(twin, &twin.Differences[i])
		if rule.String() != want {
			t.Errorf("got %q, want %q", rule, want)
		}
		for j, d := range judged(t, s, diff.Options{Noise: []diff.Rule{rule}}).Differences {
			if (d.IgnoredBy == "noise") != (i == j) {
				t.Errorf("%s: difference %d is ignored by %q", rule, j, d.IgnoredBy)
			}
		}
	}
}

func TestRulesHoldForAnotherStage(t *testing.T) {
	own := pipeline.Stage[*step.Normalised, *step.Judged]{Run: func(_ context.Context, s *step.Normalised) (*step.Judged, error) {
		found := step.Difference{Difference: report.Difference{Category: report.Value, Pointer: "/took"}}
		return &step.Judged{Replayed: s.Replayed, Differences: []step.Difference{found}}, nil
	}}
	out, err := diff.Finish(own, diff.Options{Ignore: rules(t, "/took")}).Apply(t.Context(), agreeing())
	if err != nil || out.Differences[0].IgnoredBy != "ignore /took" {
		t.Errorf("got %+v, %v", out, err)
	}
}
