package report

import (
	"fmt"
	"slices"
	"strconv"
)

// Gates is what a run must meet. The zero value asks nothing.
type Gates struct {
	// MinAgreement is from 0 to 1. It is held against the exact share, not the rounded one.
	MinAgreement *float64
	// Baseline is an earlier report: no step that agreed in it may disagree now.
	Baseline *Report
}

// A Verdict is what the gates found.
type Verdict struct {
	Passed bool    `json:"passed"`
	Checks []Check `json:"checks"`
	// Broke lists the steps that agreed in the baseline and do not now, and Mended the reverse.
	Broke  []Change `json:"broke,omitempty"`
	Mended []Change `json:"mended,omitempty"`
	// Notes says how the baseline's run differed from this one.
	Notes []string `json:"notes,omitempty"`
}

// A Check is one gate's outcome.
type Check struct {
	// Gate is "min-agreement" or "baseline".
	Gate   string `json:"gate"`
	Passed bool   `json:"passed"`
	Reason string `json:"reason"`
}

// A Change is a step whose verdict is not the baseline's.
type Change struct {
	Probe   string `json:"probe"`
	Ordinal int    `json:"ordinal"`
	Method  string `json:"method"`
	Path    string `json:"path"`
	// Difference is the step's first. It is nil if the step was mended, or is no longer compared.
	Difference *Difference `json:"difference,omitempty"`
}

// Check holds a report against the gates. It returns nil if there are none.
// A run that compared no step, or that lacks a probe or a file's partner, passes no gate.
func (g Gates) Check(r *Report) *Verdict {
	v := &Verdict{Passed: true}
	if g.MinAgreement != nil {
		v.Checks = append(v.Checks, checkAgreement(r.Summary, *g.MinAgreement))
	}
	if g.Baseline != nil {
		v.Checks = append(v.Checks, v.checkBaseline(r, g.Baseline))
	}
	if len(v.Checks) == 0 {
		return nil
	}
	for i := range v.Checks {
		check := &v.Checks[i]
		if why := r.whyUnfit(); why != "" && (check.Passed || r.Summary.Steps == 0) {
			check.Passed, check.Reason = false, why
		}
		v.Passed = v.Passed && check.Passed
	}
	return v
}

// Differs reports whether anything tells the two sides apart: a step, a call or a file with no partner, or a failure.
func (r *Report) Differs() bool {
	return r.Summary.Equal < r.Summary.Steps || r.Summary.Leftovers > 0 || len(r.Unpaired) > 0 || r.Status != "complete"
}

func (r *Report) whyUnfit() string {
	switch {
	case r.Summary.Steps == 0:
		return "no step was compared"
	case r.Status != "complete":
		return "not every probe ran to its end"
	case len(r.Unpaired) > 0:
		return "not every file has a partner"
	}
	return ""
}

func checkAgreement(s Summary, least float64) Check {
	check := Check{Gate: "min-agreement", Passed: s.Steps > 0 && float64(s.Equal)/float64(s.Steps) >= least}
	relation := "below"
	if check.Passed {
		relation = "at least"
	}
	check.Reason = fmt.Sprintf("%s of %s (%s) is %s %s", count(s.Equal), plural(s.Steps, "step"),
		percent(s.Equal, s.Steps), relation, strconv.FormatFloat(least, 'f', -1, 64))
	return check
}

func (v *Verdict) checkBaseline(r, baseline *Report) Check {
	if change := r.Judge.changeFrom(baseline.Judge); change != "" {
		v.Notes = append(v.Notes, "the judge has changed: the baseline was made with "+change)
	}
	partners, dropped := pairProbes(r.Probes, baseline.Probes)
	var added, changed []string
	shared := 0
	for i, then := range partners {
		now := &r.Probes[i]
		if then == nil {
			added = append(added, now.Label)
			continue
		}
		if then.EvidenceID != now.EvidenceID {
			changed = append(changed, now.Label)
		}
		shared += v.compareSteps(now, then)
	}
	v.noteProbes("not in the baseline", added)
	v.noteProbes("recorded anew since the baseline", changed)
	if r.Shard == nil {
		v.noteProbes("only in the baseline", dropped)
	}
	if shared == 0 && len(v.Broke) == 0 {
		return Check{Gate: "baseline", Reason: "the baseline has no step in common with this run"}
	}
	return Check{Gate: "baseline", Passed: len(v.Broke) == 0, Reason: fmt.Sprintf("%s broke and %s mended, of %s in both runs",
		count(len(v.Broke)), count(len(v.Mended)), plural(shared, "step"))}
}

func (v *Verdict) noteProbes(what string, labels []string) {
	if len(labels) > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("the baseline was made with other probes; %s: %s", what, someOf(labels, fewNames)))
	}
}

// pairProbes finds each probe's partner in a baseline: the same file, else a renamed one, else one recorded anew.
// It also returns the labels of the baseline's other probes.
func pairProbes(now, then []Probe) (partners []*Probe, dropped []string) {
	partners = make([]*Probe, len(now))
	taken := make([]bool, len(then))
	for _, key := range []func(*Probe) string{
		func(p *Probe) string { return p.EvidenceID + " " + p.Label },
		func(p *Probe) string { return p.EvidenceID },
		func(p *Probe) string { return p.Label },
	} {
		free := map[string][]int{}
		for i := range then {
			if k := key(&then[i]); !taken[i] && k != "" {
				free[k] = append(free[k], i)
			}
		}
		for i := range now {
			if k := key(&now[i]); partners[i] == nil && len(free[k]) > 0 {
				partners[i], taken[free[k][0]], free[k] = &then[free[k][0]], true, free[k][1:]
			}
		}
	}
	for i := range then {
		if !taken[i] {
			dropped = append(dropped, then[i].Label)
		}
	}
	return partners, dropped
}

// compareSteps notes what broke and what was mended in one probe, and counts the steps that both runs have.
func (v *Verdict) compareSteps(now, then *Probe) (shared int) {
	sameFile := now.EvidenceID == then.EvidenceID
	key := func(s *Step) string {
		if sameFile {
			return strconv.Itoa(s.Ordinal)
		}
		// A new recording has new ids and perhaps new calls, so its steps pair as the nth use of each tool.
		return s.Method + " " + s.toolOrPath()
	}
	current := map[string][]*Step{}
	for i := range now.Results {
		k := key(&now.Results[i])
		current[k] = append(current[k], &now.Results[i])
	}
	for i := range then.Results {
		was := &then.Results[i]
		k := key(was)
		if len(current[k]) == 0 {
			isLeftOut := slices.ContainsFunc(now.Unobserved, func(u Unobserved) bool { return u.Ordinal == was.Ordinal })
			// A record of the same file that is listed nowhere is a page or a preflight, which an older baseline has as a step.
			if was.Equal && (isLeftOut || sameFile && now.BrowserTraffic == 0) {
				v.Broke = append(v.Broke, changeOf(now, was, nil))
			}
			continue
		}
		is := current[k][0]
		current[k] = current[k][1:]
		shared++
		if was.Equal && !is.Equal {
			v.Broke = append(v.Broke, changeOf(now, is, is.Differences))
		} else if is.Equal && !was.Equal {
			v.Mended = append(v.Mended, changeOf(now, is, nil))
		}
	}
	return shared
}

func changeOf(p *Probe, s *Step, differences []Difference) Change {
	change := Change{Probe: p.Label, Ordinal: s.Ordinal, Method: s.Method, Path: s.Path}
	if len(differences) > 0 {
		change.Difference = &differences[0]
	}
	return change
}
