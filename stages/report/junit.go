package report

import (
	"fmt"
	"io"

	"github.com/fidelity/fidelity/stages/internal/junit"
)

// WriteJUnit writes JUnit XML: a suite for each probe and a case for each step. A record that was not compared is
// a skipped case. Gates and files with no partner have suites of their own.
func (r *Report) WriteJUnit(w io.Writer) error {
	var run junit.Run
	for i := range r.Probes {
		run.Add(r.Probes[i].Label, r.probeCases(&r.Probes[i]))
	}
	var unpaired []junit.Case
	for _, name := range r.Unpaired {
		unpaired = append(unpaired, junit.Case{Name: name, Failure: junit.NewOutcome("unpaired", "the file has no partner")})
	}
	if len(unpaired) > 0 {
		run.Add("unpaired files", unpaired)
	}
	if r.Gates != nil {
		run.Add("gates", r.gateCases())
	}
	return run.Write(w)
}

func (r *Report) probeCases(p *Probe) []junit.Case {
	var cases []junit.Case
	for i := range p.Results {
		cases = append(cases, junit.Case{Name: p.Results[i].title(), Failure: r.stepFailure(&p.Results[i])})
	}
	for _, record := range p.Unobserved {
		cases = append(cases, junit.Case{Name: fmt.Sprintf("#%d", record.Ordinal), Skipped: junit.NewOutcome("", record.Reason)})
	}
	for _, call := range p.Leftovers {
		cases = append(cases, junit.Case{
			Name: "leftover " + callTitle(call.Ordinal, call.Method, call.Path), Failure: junit.NewOutcome("leftover", call.describe(p)),
		})
	}
	if p.Failure != "" {
		cases = append(cases, junit.Case{Name: "runs to its end", Error: junit.NewOutcome("failure", p.Failure)})
	}
	return cases
}

func (r *Report) stepFailure(s *Step) *junit.Outcome {
	if s.Equal {
		return nil
	}
	if len(s.Differences) == 0 {
		return junit.NewOutcome("", "the answers differ")
	}
	var lines []string
	for _, d := range s.Differences {
		lines = append(lines, r.describe(d))
	}
	if s.DifferencesOmitted > 0 {
		lines = append(lines, "and "+plural(s.DifferencesOmitted, "more difference"))
	}
	if s.Follows != nil {
		lines = append(lines, fmt.Sprintf("follows from #%d", *s.Follows))
	}
	return junit.NewOutcome(string(s.Differences[0].Category), r.describe(s.Differences[0]), lines...)
}

func (r *Report) gateCases() []junit.Case {
	var cases []junit.Case
	for _, check := range r.Gates.Checks {
		c := junit.Case{Name: check.Gate}
		if !check.Passed && check.Gate == "baseline" {
			c.Failure = junit.NewOutcome("gate", check.Reason, append(r.changeLines(r.Gates.Broke), r.Gates.Notes...)...)
		} else if !check.Passed {
			c.Failure = junit.NewOutcome("gate", check.Reason)
		}
		cases = append(cases, c)
	}
	return cases
}
