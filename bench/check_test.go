package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/bench/internal/workload"
)

func TestOnlyTheRightReportPasses(t *testing.T) {
	const one = `{"label":"a.har","normalised":{"large_bodies":0},"results":[
		{"ordinal":0,"equal":true,"categories":[]},{"ordinal":1,"equal":false,"categories":["order"]}]}`
	expected := workload.Expected{
		Spec:   workload.Spec{Probes: 1, Steps: 2},
		Faults: map[string][]workload.Fault{"a.har": {{Ordinal: 1, Category: "order"}}},
	}
	for name, probes := range map[string]string{
		"right":            one,
		"fault missed":     strings.Replace(one, "false", "true", 1),
		"fault invented":   strings.Replace(one, "true", "false", 1),
		"other category":   strings.Replace(one, "order", "value", 1),
		"status alone":     strings.Replace(one, `"large_bodies":0`, `"large_bodies":1`, 1),
		"step left out":    strings.Replace(one, `{"ordinal":0,"equal":true,"categories":[]},`, "", 1),
		"probe repeated":   one + "," + one,
		"no probe at all":  "",
		"report cut short": one[:40],
	} {
		path := filepath.Join(t.TempDir(), "report.json")
		if err := os.WriteFile(path, []byte(`{"summary":{"probes":1},"probes":[`+probes+`]}`), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := checkReport(path, expected); (err == nil) != (name == "right") {
			t.Errorf("%s: got error %v", name, err)
		}
	}
}
