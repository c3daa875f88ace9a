package report

import (
	"encoding/json"
	"errors"
	"fmt"
)

// ReadJSON reads a report that WriteJSON or REA wrote. It works out the totals afresh, and refuses a report whose
// counts contradict its steps.
func ReadJSON(text []byte) (*Report, error) {
	r := new(Report)
	err := json.Unmarshal(text, r)
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("byte %d: not a JSON report, which --format json writes: %w", syntax.Offset, err)
	case r.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("format_version: this fidelity reads version %d, not %d", FormatVersion, r.FormatVersion)
	case r.Status == "" || r.Probes == nil:
		return nil, errors.New(`not a report of compare or diff: it lacks "status" or "probes"`)
	case errors.As(err, &mistyped):
		return nil, fmt.Errorf("%s: a report has no %s there", mistyped.Field, mistyped.Value)
	case err != nil:
		return nil, err
	}
	if r.FormatVersion == 0 {
		r.adoptFromREA()
	}
	for i := range r.Probes {
		if err := r.Probes[i].checkCounts(); err != nil {
			return nil, fmt.Errorf("probe %d: %w", i, err)
		}
	}
	r.Total()
	return r, nil
}

// adoptFromREA fills in what REA's reports leave unsaid: their judge is the strict one.
func (r *Report) adoptFromREA() {
	const maxBody = 256 << 10
	r.Judge = Judge{Strict: true, Passes: []string{"ids", "clocks", "generated"}, MaxBody: maxBody}
	for i := range r.Probes {
		n := r.Probes[i].Normalised
		r.Probes[i].Excused = []Excused{{"clocks", n.Clocks}, {"generated", n.Generated}, {"ids", n.IDs}}
	}
}

func (p *Probe) checkCounts() error {
	equal := 0
	for i := range p.Results {
		step := &p.Results[i]
		if step.Equal {
			equal++
		}
		step.DifferencesTotal = max(step.DifferencesTotal, len(step.Differences)) // older builds of REA leave it out
	}
	if p.Steps != len(p.Results) || p.Equal != equal {
		return fmt.Errorf("it counts %d equal steps of %d, but lists %d of %d", p.Equal, p.Steps, equal, len(p.Results))
	}
	return nil
}
