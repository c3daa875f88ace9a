package compare_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// grumpy finds a difference in each call to /bad, and notes each call to /odd.
var grumpy = &step.Check{Name: "grumpy", Look: func(s *step.Normalised) []step.Remark {
	switch s.Record.Request.Path {
	case "/bad":
		return []step.Remark{{Pointer: "/mood", Live: "calm", Env: "cross", Message: "it <b>frowned"}}
	case "/odd":
		return []step.Remark{{Weight: step.AsNote, Message: "it <i>sighed"}}
	}
	return nil
}}

const grumpyCalls = "GET /good => 1\nGET /bad => 1\nGET /odd => 1"

func withGrumpy() compare.Options {
	return compare.Options{Strict: true, Checks: []*step.Check{grumpy}}
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryFormatShowsAChecksFindings(t *testing.T) {
	r := diffOf(t, grumpyCalls, withGrumpy())
	if got := fmt.Sprintf("%s %d %v", differences(r), r.Summary.Equal, r.Checks); got != "1 grumpy /mood 2 [{grumpy 2 1 1 0}]" {
		t.Errorf("got %s", got)
	}
	for format, write := range map[string]func(io.Writer) error{
		"text": func(w io.Writer) error { return r.WriteText(w, false) },
		"html": r.WriteHTML, "junit": r.WriteJUnit, "markdown": r.WriteMarkdown,
	} {
		text := written(t, write)
		for _, want := range []string{"frowned: live calm, env cross", "sighed", "1 difference and 1 note, in 2 steps"} {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
		if (format == "html" || format == "junit") && strings.Contains(text, "<i>sighed") {
			t.Errorf("%s has a message as markup", format)
		}
	}
}

func TestAReportWithChecksFitsTheSchema(t *testing.T) {
	options := withGrumpy()
	options.Details, options.Stages = true, leaveOut("/good")
	text, err := os.ReadFile("../../docs/schema/report.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	var instance any
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(written(t, diffOf(t, grumpyCalls, options).WriteJSON)), &instance); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(instance)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestFindingsMerge(t *testing.T) {
	live, other := sides(grumpyCalls)
	second := *live
	second.Label = "second"
	saved := func(options compare.Options, capture *evidence.Capture) report.Part {
		r, err := report.ReadJSON([]byte(written(t, run(t, recorded(other), options, capture).WriteJSON)))
		if err != nil {
			t.Fatal(err)
		}
		return report.Part{Name: capture.Label, Report: r}
	}
	merged, err := report.Merge(saved(withGrumpy(), live), saved(withGrumpy(), &second))
	if err != nil {
		t.Fatal(err)
	}
	whole := run(t, recorded(other), withGrumpy(), live, &second)
	if written(t, merged.WriteJSON) != written(t, whole.WriteJSON) || whole.Checks[0].Notes != 2 || whole.Notes[0].Steps != 2 {
		t.Errorf("merged, it has %v and %v", merged.Checks, merged.Notes)
	}
	_, err = report.Merge(saved(withGrumpy(), live), saved(compare.Options{Strict: true}, &second))
	if err == nil || !strings.Contains(err.Error(), "other checks (none)") {
		t.Errorf("reports of other checks gave %v", err)
	}
}

func TestOnlyADifferenceFailsAGate(t *testing.T) {
	baseline := diffOf(t, grumpyCalls, compare.Options{Strict: true})
	verdict := report.Gates{Baseline: baseline}.Check(diffOf(t, grumpyCalls, withGrumpy()))
	if verdict.Passed || len(verdict.Broke) != 1 || verdict.Broke[0].Difference.Category != "grumpy" {
		t.Errorf("got %+v", verdict)
	}
	if got := fmt.Sprint(verdict.Notes); got != "[the judge has changed: the baseline was made with other checks (none)]" {
		t.Errorf("got %s", got)
	}
	noted := diffOf(t, "GET /odd => 1", withGrumpy())
	if noted.Differs() || !(report.Gates{MinAgreement: new(1.0)}).Check(noted).Passed {
		t.Error("a note cost agreement")
	}
}

func TestTwinsTeachWhichFindingsAreNoise(t *testing.T) {
	live, other := sides(grumpyCalls)
	options := withGrumpy()
	options.Twins = []compare.Twin{{Live: compare.Loaded(live), Again: compare.Loaded(other)}}
	r := diffOf(t, grumpyCalls, options)
	if got := fmt.Sprint(r.Judge.Noise, r.Checks); got != "[check grumpy get_bad:/mood] [{grumpy 1 0 1 1}]" {
		t.Errorf("got %s", got)
	}
}

func TestChecksThatAreRefused(t *testing.T) {
	for want, options := range map[string]compare.Options{
		"the name is taken":     {Checks: []*step.Check{grumpy, {Name: "grumpy", Look: grumpy.Look}}},
		"no check of that name": {WithoutChecks: []string{"grumpy"}},
		`"Set-Cookie" is asked`: {Checks: []*step.Check{{Name: "nosy", Headers: []string{"Set-Cookie"}, Look: grumpy.Look}}},
		`"X-Api-Key" is asked`:  {Headers: []string{"X-Api-Key"}},
	} {
		if _, err := compare.Run(t.Context(), recorded(nil), nil, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
