package aggregate

import (
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// whatSettles says, for each kind of value, what evidence the passes lacked.
var whatSettles = map[judge.ValueKind]string{
	judge.IDValue:        "To verify these ids, have the probe list or read the entities that they refer to.",
	judge.TimeValue:      "To verify these times, have the probe create something, so that each server shows its clock, or seed fixed times.",
	judge.GeneratedValue: "To verify these tokens, have the probe send one back, or renew it with a write.",
	judge.OtherValue:     "The pass that accepted these does not say what would verify them.",
}

// doubts lists the values of a step that were accepted unverified.
func (t *totals) doubts(s *step.Judged, result *report.Step) (all []report.Doubt) {
	for i := range s.Differences {
		if d := &s.Differences[i]; isDoubt(d) {
			all = append(all, report.Doubt{
				Ordinal: result.Ordinal, Method: result.Method, Path: result.Path, Pointer: d.Pointer, Live: d.Live, Env: d.Env,
				By: d.ExcusedBy, Settle: whatSettles[(*judge.Trial)(d.Trial).Kind()],
			})
		}
	}
	for _, d := range t.memory.Outside[s.Replayed] {
		live, env := t.show.Texts(d.Live, d.Env)
		all = append(all, report.Doubt{
			Ordinal: result.Ordinal, Method: result.Method, Path: result.Path, Pointer: d.Name,
			Live: live, Env: env, By: d.By, Settle: whatSettles[d.Kind],
		})
	}
	return all
}

func isDoubt(d *step.Difference) bool {
	return d.Trial != nil && d.ExcusedBy != "" && (*judge.Trial)(d.Trial).IsUnverified()
}
