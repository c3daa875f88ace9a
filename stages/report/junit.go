package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/junit"
)

// WriteJUnit writes JUnit XML: a suite for each probe and a case for each step. A record that was not compared is
// a skipped case, and a step's notes are its output. Gates, grades, files with no partner, and the checks and added
// stages in force have suites of their own.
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
	if cases := r.judgeCases(); len(cases) > 0 {
		run.Add("checks and added stages", cases)
	}
	if cases := r.doubtCases(); len(cases) > 0 {
		run.Add("accepted unverified", cases)
	}
	if len(r.Grades) > 0 {
		run.Add("agreement by grade", r.gradeCases())
	}
	if r.Gates != nil {
		run.Add("gates", r.gateCases())
	}
	return run.Write(w)
}

func (r *Report) probeCases(p *Probe) []junit.Case {
	var cases []junit.Case
	for i := range p.Results {
		s := &p.Results[i]
		cases = append(cases, junit.Case{Name: s.title(), Failure: r.stepFailure(s), Output: strings.Join(r.noteLines(s), "\n")})
	}
	for _, record := range p.Unobserved {
		cases = append(cases, junit.Case{Name: fmt.Sprintf("#%d", record.Ordinal), Skipped: junit.NewOutcome("", record.Reason)})
	}
	if p.BrowserTraffic > 0 {
		why := plural(p.BrowserTraffic, "record") + " " + browserTraffic
		cases = append(cases, junit.Case{Name: "browser traffic", Skipped: junit.NewOutcome("", why)})
	}
	for _, call := range p.Leftovers {
		cases = append(cases, junit.Case{
			Name:    "leftover " + callTitle(call.Ordinal, call.Method, call.Path),
			Failure: junit.NewOutcome("leftover", call.describe(p)),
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
	if s.Query != "" {
		lines = append(lines, s.call()) // The case's name has none, so that it stays the same from run to run.
	}
	for _, d := range s.Differences {
		lines = append(lines, r.describe(d))
	}
	if s.DifferencesOmitted > 0 {
		lines = append(lines, "and "+plural(s.DifferencesOmitted, "more difference"))
	}
	if s.Follows != nil {
		lines = append(lines, fmt.Sprintf("follows from #%d", *s.Follows))
	}
	if s.Grade != "" {
		lines = append(lines, s.gradeLine(len(s.GradeReasons)))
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

// doubtCases has a case for each thing that would settle some doubts. None fails.
func (r *Report) doubtCases() []junit.Case {
	var cases []junit.Case
	for _, group := range r.doubtGroups() {
		cases = append(cases, junit.Case{Name: group.Settle, Output: strings.Join(group.Lines, "\n")})
	}
	return cases
}

// gradeCases tells the agreement of each grade. None fails, as with judgeCases.
func (r *Report) gradeCases() []junit.Case {
	var cases []junit.Case
	for _, row := range r.Grades {
		cases = append(cases, junit.Case{Name: "graded " + string(row.Grade), Output: row.describe()})
	}
	return cases
}

// judgeCases names each check and added stage. None fails, since a difference has failed its step's case already.
func (r *Report) judgeCases() []junit.Case {
	var cases []junit.Case
	for _, row := range r.Checks {
		cases = append(cases, junit.Case{Name: "check " + row.Check + " ran", Output: "found " + row.describe()})
	}
	for _, name := range r.Judge.Stages {
		cases = append(cases, junit.Case{Name: "stage " + name + " ran"})
	}
	return cases
}
