package compare_test

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// record reads a recording with a call on each line: "METHOD URL [BODY] => [STATUS] BODY". The status is 200 if left out.
func record(origin, lines string) *evidence.Capture {
	capture := &evidence.Capture{Label: "probe"}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		call, answer, _ := strings.Cut(strings.TrimSpace(line), " => ")
		words := append(strings.SplitN(call, " ", 3), "")
		path, query, _ := strings.Cut(words[1], "?")
		status := 200
		if code, rest, found := strings.Cut(answer, " "); found && len(code) == 3 && code[0] >= '1' && code[0] <= '5' {
			status, _ = strconv.Atoi(code)
			answer = rest
		}
		capture.Records = append(capture.Records, evidence.Record{
			Ordinal: len(capture.Records), Origin: origin, Status: status, Response: evidence.NewBody("application/json", answer),
			Request: evidence.Request{Method: words[0], Path: path, Query: query, Body: evidence.NewBody("application/json", words[2])},
		})
	}
	return capture
}

// sides spells two recordings as one text, in which «a|b» is a on the live side and b on the other.
func sides(text string) (live, other *evidence.Capture) {
	var a, b strings.Builder
	for {
		same, rest, _ := strings.Cut(text, "«")
		choice, after, found := strings.Cut(rest, "»")
		left, right, _ := strings.Cut(choice, "|")
		a.WriteString(same + left)
		b.WriteString(same + right)
		if text = after; !found {
			return record("https://live.test", a.String()), record("http://other.test:8080", b.String())
		}
	}
}

func recorded(other *evidence.Capture) step.Environment {
	return recording.New("other", func(context.Context, string) (*evidence.Capture, error) { return other, nil })
}

func run(t testing.TB, env step.Environment, options compare.Options, captures ...*evidence.Capture) *report.Report {
	t.Helper()
	var probes []compare.Probe
	for _, capture := range captures {
		probes = append(probes, compare.Loaded(capture))
	}
	result, err := compare.Run(t.Context(), env, probes, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func diffOf(t testing.TB, text string, options compare.Options) *report.Report {
	t.Helper()
	live, other := sides(text)
	return run(t, recorded(other), options, live)
}

// differences lists a report's differences as "ORDINAL CATEGORY POINTER", joined by commas.
func differences(r *report.Report) string {
	var all []string
	for _, s := range r.Probes[0].Results {
		for _, d := range s.Differences {
			all = append(all, strings.TrimSpace(strconv.Itoa(s.Ordinal)+" "+string(d.Category)+" "+d.Pointer))
		}
	}
	return strings.Join(all, ", ")
}
