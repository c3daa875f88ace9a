package aggregate_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/aggregate"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

// call returns a step such as "GET /books", which both sides answered 200, and the live side with this body.
func call(line, body string, differences ...step.Difference) *step.Judged {
	method, path, _ := strings.Cut(line, " ")
	record := &evidence.Record{
		Status: 200, Request: evidence.Request{Method: method, Path: path}, Response: evidence.NewBody("application/json", body),
	}
	translated := &step.Translated{Routed: &step.Routed{Ordered: &step.Ordered{Record: record}}}
	return &step.Judged{Replayed: &step.Replayed{Translated: translated, Answer: step.Answer{Status: 200}}, Differences: differences}
}

func failing(line, body string) *step.Judged {
	s := call(line, body, at(report.Status, ""), at(report.Value, "/error"))
	s.Answer.Status = 500
	return s
}

func at(category report.Category, pointer string) step.Difference {
	return step.Difference{Difference: report.Difference{Category: category, Pointer: pointer}, Pattern: pointer}
}

func remark(r step.Remark) step.Difference {
	d := at("slow", "")
	r.Check = "slow"
	d.Remark, d.Message = &r, r.Message
	return d
}

func ignored(d step.Difference) step.Difference {
	d.IgnoredBy = "noise"
	return d
}

func finished(steps ...*step.Judged) *step.Finished {
	probe := &step.Probe{Capture: &evidence.Capture{Label: "probe"}}
	probe.Router = route.EveryCall(probe.Capture)
	probe.Memory = learn.Memories(step.Description{}, learn.Options{})(probe)
	for i, s := range steps {
		s.Probe, s.Record.Ordinal = probe, i
		probe.Capture.Records = append(probe.Capture.Records, *s.Record)
	}
	return &step.Finished{Probe: probe, Steps: steps}
}

func total(t *testing.T, probe *step.Finished) *report.Probe {
	t.Helper()
	out, err := aggregate.Stage(aggregate.Options{}).Apply(t.Context(), probe)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func spell(causes []report.Cause) string {
	var rows []string
	for _, c := range causes {
		rows = append(rows, fmt.Sprintf("%s %s%s %d+%d", c.Tool, c.Category, c.Pointer, c.Steps-c.KnockOn, c.KnockOn))
	}
	return strings.Join(rows, "; ")
}

func TestCauses(t *testing.T) {
	title := at(report.Value, "/title")
	const write = "POST /books status 1+"
	for _, c := range []struct {
		name  string
		steps []*step.Judged
		want  string
	}{
		{"a step counts once", []*step.Judged{call("GET /books/1", "", title, title), call("GET /books/2", "", title)},
			"GET /books/* value/title 2+0"},
		{"an ignored difference is none", []*step.Judged{call("GET /books", "", ignored(title))}, ""},
		{"a status hides the body", []*step.Judged{failing("GET /books", "")}, "GET /books status 1+0"},
		{"a remark hides nothing", []*step.Judged{call("GET /books", "", remark(step.Remark{}), title)},
			"GET /books slow 1+0; GET /books value/title 1+0"},
		{"the id that a failed write made", []*step.Judged{failing("POST /books", `{"id":3}`), failing("GET /books/3", "")}, write + "1"},
		{"the same id in another collection", []*step.Judged{failing("POST /books", `{"id":3}`), failing("GET /authors/3", "")},
			write + "0; GET /authors/* status 1+0"},
		{"the list of a failed write", []*step.Judged{failing("POST /books", ""), call("GET /books", "[]", at(report.Length, ""))},
			write + "1"},
		{"its count", []*step.Judged{failing("POST /books", ""), call("GET /books", `{"total":2}`, at(report.Value, "/total"))},
			write + "1"},
		{"a discount is no count", []*step.Judged{
			failing("POST /books", ""), call("GET /books", `{"discount":2}`, at(report.Value, "/discount")),
		}, write + "0; GET /books value/discount 1+0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := spell(total(t, finished(c.steps...)).Causes); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestRemarksAreWeighedAndCounted(t *testing.T) {
	note := remark(step.Remark{Weight: step.AsNote})
	onlyIfDiffering := func() step.Difference {
		return remark(step.Remark{Decide: func(answersDiffer bool) step.Weight {
			if answersDiffer {
				return step.AsDifference
			}
			return step.AsNothing
		}})
	}
	out := total(t, finished(
		call("GET /a", "", note, note),
		call("GET /b", "", note, remark(step.Remark{})),
		call("GET /c", "", ignored(note), ignored(remark(step.Remark{}))),
		call("GET /d", "", ignored(at(report.Value, "")), onlyIfDiffering()),
		call("GET /e", "", at(report.Value, ""), onlyIfDiffering()),
	))
	got := fmt.Sprint(out.Equal, out.Checks, out.Excused, " ", spell(out.Notes))
	if want := "3 [{slow 3 2 3 2}] [{noise 3}] GET /a slow 1+0; GET /b slow 1+0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStepListsTwentyOfEach(t *testing.T) {
	both := []step.Difference{at(report.Order, ""), remark(step.Remark{Weight: step.AsNote})}
	s := total(t, finished(call("GET /a", "", slices.Repeat(both, 23)...))).Results[0]
	got := fmt.Sprint(len(s.Differences), s.DifferencesTotal, s.DifferencesOmitted, len(s.Notes), s.NotesOmitted, s.EqualIgnoringOrder)
	if want := "20 23 3 20 3 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSettlingTwiceCountsOnce(t *testing.T) {
	decided, stood := 0, 0
	late := remark(step.Remark{Decide: func(bool) step.Weight { decided++; return step.AsDifference }})
	probe := finished(call("GET /a", "", late, ignored(at(report.Value, ""))))
	if _, err := aggregate.Settle(func(*step.Judged, *step.Difference) { stood++ }).Apply(t.Context(), probe); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(total(t, probe).Excused, decided, stood); got != "[{noise 1}] 1 1" {
		t.Errorf("got %s", got)
	}
}

func TestASecretIsMaskedWhereverItShows(t *testing.T) {
	const token = "s3cr3t-0123456789"
	cut := at(report.Value, "/echo")
	cut.Live = `"was ` + token[:9] + "…"
	out := total(t, finished(
		call("POST /login", `{"token":"`+token+`"}`, remark(step.Remark{Weight: step.AsNote, Message: "issued " + token})),
		call("GET /sessions/"+token, "", cut),
	))
	if text, _ := json.Marshal(out); strings.Contains(string(text), "s3cr3t") || out.Results[0].Notes[0].Message != "issued ***" {
		t.Errorf("got %s", text)
	}
}
