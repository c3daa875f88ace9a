package report_test

import (
	"fmt"
	"log"

	"github.com/fidelity/fidelity/stages/report"
)

func ExampleGates_Check() {
	r, err := report.ReadJSON([]byte(`{"status": "complete", "probes": [
		{"label": "edit.har", "steps": 2, "equal": 1, "results": [{"ordinal": 0, "equal": true}, {"ordinal": 1}]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	verdict := report.Gates{MinAgreement: new(0.9)}.Check(r)
	fmt.Println(verdict.Passed, verdict.Checks[0].Reason)
	// Output: false 1 of 2 steps (50.0%) is below 0.9
}
