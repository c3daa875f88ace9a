package check_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/step"
)

func TestTheBuiltInChecksCanBeUsed(t *testing.T) {
	if _, err := (compare.Options{Checks: check.BuiltIn()}).WantedHeaders(); err != nil {
		t.Error(err)
	}
}

func TestValidate(t *testing.T) {
	look := func(*step.Normalised) []step.Remark { return nil }
	for name, valid := range map[string]bool{"slow-calls": true, "http2": true, "": false, "Slow": false, "a b": false, "status": false} {
		if err := check.Validate(&step.Check{Name: name, Look: look}); (err == nil) != valid {
			t.Errorf("%q: got %v", name, err)
		}
	}
	if check.Validate(nil) == nil || check.Validate(&step.Check{Name: "blind"}) == nil {
		t.Error("a check with no function was taken")
	}
}

func TestStage(t *testing.T) {
	apply := func(pointer string, leftOut evidence.Reason, outcome step.Outcome) (*step.Normalised, error) {
		ordered := &step.Ordered{Probe: &step.Probe{Capture: &evidence.Capture{}}, Record: &evidence.Record{}, LeftOut: leftOut}
		translated := &step.Translated{Routed: &step.Routed{Ordered: ordered}}
		translated.Call.Tool = &evidence.Tool{}
		replayed := &step.Replayed{Translated: translated, Answer: step.Answer{Outcome: outcome}}
		always := &step.Check{Name: "always", Look: func(*step.Normalised) []step.Remark { return []step.Remark{{Pointer: pointer}} }}
		return check.Stage(always).Apply(t.Context(), &step.Normalised{Learned: &step.Learned{Replayed: replayed}})
	}
	if s, _ := apply("/a", "", step.Answered); len(s.Remarks) != 1 || s.Remarks[0].Check != "always" {
		t.Errorf("an answered step has %v", s.Remarks)
	}
	if s, _ := apply("/a", "", step.Refused); len(s.Remarks) != 0 {
		t.Error("a refused step was checked")
	}
	if s, _ := apply("/a", evidence.NoResponse, step.Answered); len(s.Remarks) != 0 {
		t.Error("a step that is left out was checked")
	}
	if _, err := apply("a", "", step.Answered); err == nil || !strings.Contains(err.Error(), "stage check always: a remark's pointer") {
		t.Errorf("a bad pointer gave %v", err)
	}
}
