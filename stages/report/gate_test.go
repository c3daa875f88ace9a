package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestMinAgreement(t *testing.T) {
	for _, c := range []struct {
		why, verdicts string
		least         float64
		passes        bool
	}{
		{"the bound itself passes", "+++++++---", 0.7, true},
		{"the share is exact, though the report says 0.667", "++-", 0.667, false},
		{"one step in 3,000 counts, though the report says 1", strings.Repeat("+", 2999) + "-", 1, false},
		{"nothing compared passes nothing", "", 0, false},
	} {
		if v := (Gates{MinAgreement: &c.least}).Check(reportOf(probeOf("a", c.verdicts))); v.Passed != c.passes {
			t.Errorf("%s: %+v", c.why, v)
		}
	}
}

func TestBaseline(t *testing.T) {
	with := func(p Probe, change func(*Probe)) Probe { change(&p); return p }
	for _, c := range []struct {
		why  string
		now  []Probe
		want string
	}{
		{"what disagreed then may still", []Probe{probeOf("a", "++-")}, "true broke 0 mended 0 []"},
		{"a mended step does not pay for a broken one", []Probe{probeOf("a", "+-+")}, "false broke 1 mended 1 []"},
		{"a step that is no longer compared broke", []Probe{probeOf("a", "+")}, "false broke 1 mended 0 []"},
		{"a renamed file is the same probe", []Probe{with(probeOf("a", "-+-"), func(p *Probe) { p.Label = "b" })}, "false broke 1 mended 0 []"},
		{"a new probe is named", []Probe{probeOf("b", "-"), probeOf("a", "++-")}, "true broke 0 mended 0 [the baseline was made with other probes; not in the baseline: b]"},
		{"nothing in common passes nothing", []Probe{probeOf("b", "+++")}, "false broke 0 mended 0 ["},
		{"a failed probe passes nothing", []Probe{probeOf("a", "+++"), {Label: "b", Failure: "unreadable"}}, "false broke 0 mended 1 ["},
		{"a new recording pairs by tool, not by ordinal", []Probe{with(probeOf("a", "+--"), func(p *Probe) {
			p.EvidenceID, p.Results[1].Ordinal = "new", 9
		})}, "false broke 1 mended 0 [the baseline was made with other probes; recorded anew"},
	} {
		v := Gates{Baseline: reportOf(probeOf("a", "++-"))}.Check(reportOf(c.now...))
		if got := fmt.Sprint(v.Passed, " broke ", len(v.Broke), " mended ", len(v.Mended), v.Notes); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}
