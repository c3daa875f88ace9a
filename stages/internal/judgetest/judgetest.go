// Package judgetest spells two recordings as one short text, for the tests of the judge and its passes.
package judgetest

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Live counts writers and books from 1 and the other side from 2 and 3, so that every range overlaps.
const (
	Writers = `GET /writers => [{"id":«1|2»,"name":"Ann"},{"id":«2|3»,"name":"Bo"},{"id":«3|4»,"name":"Cy"}]` + "\n"
	Books   = `GET /books => [{"id":«1|3»,"title":"Salt"},{"id":«2|4»,"title":"Rain"}]` + "\n"

	UUIDs1  = `«0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851|1d2e9a70-c4b3-4f68-8e15-03b7c9f6a2d4»`
	UUIDs2  = `«7c90e2b5-1f3d-4a86-b0c7-d5e48a6f1392|e83a5d17-690b-42cf-a7d1-5f2c8b04e96a»`
	Hashes1 = `«9f86d081884c7d659a2feaa0c55ad015|60303ae22b998861bce3b28f33eec1be»`
	Hashes2 = `«2c26b46b68ffc68ff99b453c1d304134|fcde2b2edba56bf408601fb721fe9b5c»`
)

// record reads a recording with a call on each line: "METHOD URL [BODY] => [STATUS] BODY". The status is 200 if left out.
// A line may start with the time of its call, as in "@2026-03-02T10:00:00Z GET /a". A line "Name: value" gives the answer
// above it a header.
func record(origin, lines string) *evidence.Capture {
	capture := &evidence.Capture{Label: "probe"}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		call, answer, isCall := strings.Cut(strings.TrimSpace(line), " =>")
		if name, value, isHeader := strings.Cut(call, ": "); isHeader && !isCall {
			addHeader(&capture.Records[len(capture.Records)-1], name, value)
			continue
		}
		answer = strings.TrimSpace(answer)
		var start time.Time
		if timed, ok := strings.CutPrefix(call, "@"); ok {
			text, rest, _ := strings.Cut(timed, " ")
			start, _ = time.Parse(time.RFC3339, text)
			call = rest
		}
		words := append(strings.SplitN(call, " ", 3), "")
		path, query, _ := strings.Cut(words[1], "?")
		status := 200
		if code, rest, found := strings.Cut(answer, " "); found && len(code) == 3 && code[0] >= '1' && code[0] <= '5' {
			status, _ = strconv.Atoi(code)
			answer = rest
		}
		capture.Records = append(capture.Records, evidence.Record{
			Ordinal: len(capture.Records), Start: start, Origin: origin,
			Status: status, Response: evidence.NewBody("application/json", answer),
			Request: evidence.Request{Method: words[0], Path: path, Query: query, Body: evidence.NewBody("application/json", words[2])},
		})
	}
	return capture
}

func addHeader(r *evidence.Record, name, value string) {
	if name == "Content-Type" {
		r.Response = evidence.NewBody(value, strings.ReplaceAll(r.Response.Text, "⏎", "\n"))
		return
	}
	r.Headers = append(r.Headers, evidence.Header{Name: name, Value: value})
}

// Sides spells two recordings as one text, in which «a|b» is a on the live side and b on the other.
func Sides(text string) (live, other *evidence.Capture) {
	var a, b strings.Builder
	for {
		same, rest, _ := strings.Cut(text, "«")
		choice, after, found := strings.Cut(rest, "»")
		left, right, _ := strings.Cut(choice, "|")
		a.WriteString(same + left)
		b.WriteString(same + right)
		text = after
		if !found {
			return record("https://live.test", a.String()), record("http://other.test:8080", b.String())
		}
	}
}

// Run judges one recording against another.
func Run(t testing.TB, live, other *evidence.Capture, options compare.Options) *report.Report {
	t.Helper()
	env := recording.New("other", func(context.Context, string) (*evidence.Capture, error) { return other, nil })
	result, err := compare.Run(t.Context(), env, []compare.Probe{compare.Loaded(live)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Diff judges the two sides of a text.
func Diff(t testing.TB, text string, options compare.Options) *report.Report {
	t.Helper()
	live, other := Sides(text)
	return Run(t, live, other, options)
}

// Differences lists a report's differences as "ORDINAL CATEGORY POINTER", joined by commas.
func Differences(r *report.Report) string {
	var all []string
	for _, s := range r.Probes[0].Results {
		for _, d := range s.Differences {
			all = append(all, strings.TrimSpace(strconv.Itoa(s.Ordinal)+" "+string(d.Category)+" "+d.Pointer))
		}
	}
	return strings.Join(all, ", ")
}

// Renamed returns copies of passes under other names.
func Renamed(passes ...*step.Pass) []*step.Pass {
	copies := make([]*step.Pass, len(passes))
	for i, pass := range passes {
		copies[i] = new(*pass)
		copies[i].Name = "copy-" + strconv.Itoa(i)
	}
	return copies
}

// A Case is a name, a text for Sides, and the Differences that are wanted of it.
type Case = [3]string

// Check runs cases with the default passes. It runs them again with those passes under other names, which must not matter.
func Check(t *testing.T, cases []Case) {
	t.Helper()
	renamed := compare.Options{Strict: true, With: Renamed(compare.OptionalPasses()...), Checks: check.BuiltIn()}
	for _, c := range cases {
		name, calls, want := c[0], c[1], c[2]
		t.Run(name, func(t *testing.T) {
			for _, options := range []compare.Options{{}, renamed} {
				if got := Differences(Diff(t, calls, options)); got != want {
					t.Errorf("renamed %v: got %q, want %q", options.Strict, got, want)
				}
			}
		})
	}
}
