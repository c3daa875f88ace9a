// Package aggregate is the last stage: it settles the excuses that were on trial, and totals a probe's steps and
// their causes.
package aggregate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/show"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// maxDifferences is how many differences a step lists, and how many notes.
const maxDifferences = 20

// Options configures the stage.
type Options struct {
	// ShowSecrets leaves credentials unmasked.
	ShowSecrets bool
	// Secrets, if set, gains the credentials that each probe names. Long values then get their last cut in [Secrets.Mask].
	Secrets *Secrets
	// Standing, if set, is called with each difference that nothing excused.
	Standing func(*step.Judged, *step.Difference)
}

// Stage returns the stage. It settles the probe first, as [Settle] does.
func Stage(options Options) pipeline.Stage[*step.Finished, *report.Probe] {
	run := func(_ context.Context, probe *step.Finished) (*report.Probe, error) {
		settle(probe, options.Standing)
		t := totals{
			Options: options, show: show.Style{Secrets: options.ShowSecrets}, memory: judge.MemoryOf(probe.Memory),
			excused: map[string]int{}, checks: checkCounts{},
		}
		return t.probe(probe), nil
	}
	return pipeline.Stage[*step.Finished, *report.Probe]{Name: "aggregate", Run: run}
}

type totals struct {
	Options
	show   show.Style
	memory *judge.Memory
	// excused counts values by the pass or rule that accepted them.
	excused map[string]int
	checks  checkCounts
}

func (t *totals) probe(probe *step.Finished) *report.Probe {
	out := &report.Probe{
		Label: probe.Capture.Label, EvidenceID: strings.Clone(probe.Capture.ID),
		Results: make([]report.Step, 0, len(probe.Steps)), Unobserved: []report.Unobserved{}, Excused: []report.Excused{},
	}
	t.addSteps(out, probe.Steps)
	t.addCounts(out)
	t.addEnvironment(out, probe)
	if !t.ShowSecrets {
		t.mask(out, probe)
	}
	return out
}

func (t *totals) addSteps(out *report.Probe, steps []*step.Judged) {
	differences, notes := causes{label: out.Label, list: []report.Cause{}}, causes{label: out.Label}
	for _, s := range steps {
		if s.LeftOut.IsBrowserTraffic() {
			out.BrowserTraffic++
			continue
		}
		if s.LeftOut != "" {
			out.Unobserved = append(out.Unobserved, report.Unobserved{Ordinal: s.Record.Ordinal, Reason: string(s.LeftOut)})
			continue
		}
		standing := unexcused(s.Differences)
		result := t.step(s, standing)
		result.Follows = differences.add(s, &result, standing)
		if noted := unexcused(s.Notes); len(noted) > 0 {
			result.Notes, result.NotesOmitted = listed(noted)
			notes.charge(&result, noted)
		}
		if t.memory.ListsDoubts {
			out.Doubts = append(out.Doubts, t.doubts(s, &result)...)
		}
		if result.Equal {
			out.Equal++
		}
		out.Results = append(out.Results, result)
		t.countIgnored(s.Differences)
		t.countIgnored(s.Notes)
		t.checks.add(s)
	}
	out.Steps, out.Causes, out.Notes = len(out.Results), differences.list, notes.list
}

// countIgnored counts what rules excused. What passes excused, the judge has counted.
func (t *totals) countIgnored(differences []step.Difference) {
	for i := range differences {
		if d := &differences[i]; d.IgnoredBy != "" && d.ExcusedBy == d.IgnoredBy {
			t.excused[d.IgnoredBy]++
		}
	}
}

func (t *totals) addCounts(out *report.Probe) {
	counts := t.memory.Counts
	out.Normalised, out.Unverified, out.Checks = counts.Normalised, counts.Unverified, t.checks.rows()
	out.IDsMapped, out.IDConflicts = countIDs(t.memory)
	for _, row := range counts.ByPass {
		t.excused[row.By] = row.Count
	}
	for _, by := range slices.Sorted(maps.Keys(t.excused)) {
		out.Excused = append(out.Excused, report.Excused{By: by, Count: t.excused[by]})
	}
}

func (t *totals) addEnvironment(out *report.Probe, probe *step.Finished) {
	if expecter, ok := probe.Session.(step.Expecter); ok {
		out.Leftovers = expecter.Leftovers()
		for i := range out.Leftovers {
			out.Leftovers[i].Path = t.show.Text(out.Leftovers[i].Path)
		}
	}
	if probe.Failure != nil {
		out.Failure = t.show.Text(probe.Failure.Error())
	}
	if t.memory.Details {
		out.IDMap = t.listIDs()
	}
}

// listed returns the differences that a step lists, and counts the others.
func listed(all []*step.Difference) (first []report.Difference, omitted int) {
	first = make([]report.Difference, min(len(all), maxDifferences))
	for i := range first {
		first[i] = all[i].Difference
	}
	return first, len(all) - len(first)
}

func (t *totals) step(s *step.Judged, standing []*step.Difference) report.Step {
	out := report.Step{
		Ordinal: s.Record.Ordinal, Method: t.show.Text(s.Record.Request.Method), Path: t.show.Text(s.Record.Request.Path),
		Query:      t.show.Text(s.Record.Request.Query),
		LiveStatus: s.Record.Status, Equal: len(standing) == 0, EqualIgnoringOrder: true,
		Categories: []report.Category{}, IgnoredQuery: []string{}, DifferencesTotal: len(standing),
	}
	out.Differences, out.DifferencesOmitted = listed(standing)
	out.DifferencesTruncated = out.DifferencesOmitted > 0
	if tool := s.Call.Tool; tool != nil {
		out.Tool = new(tool.Name)
	}
	if s.Answer.Outcome == step.Answered && s.Answer.Status != 0 {
		out.EnvStatus = new(s.Answer.Status)
	}
	if s.Answer.Outcome == step.Answered {
		out.Grade = s.Answer.Grade
		for _, doubt := range s.Answer.Doubts {
			out.GradeReasons = append(out.GradeReasons, t.show.Text(doubt))
		}
	}
	for _, name := range s.IgnoredQuery {
		out.IgnoredQuery = append(out.IgnoredQuery, t.show.Text(name))
	}
	for _, d := range standing {
		if !slices.Contains(out.Categories, d.Category) {
			out.Categories = append(out.Categories, d.Category)
		}
		out.EqualIgnoringOrder = out.EqualIgnoringOrder && d.Category == report.Order
	}
	if t.memory.Details {
		out.Details = t.details(s)
	}
	return out
}
