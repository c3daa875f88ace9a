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
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/internal/show"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// maxDifferences is how many differences a step lists.
const maxDifferences = 20

// Options configures the stage.
type Options struct {
	// ShowSecrets leaves credentials unmasked.
	ShowSecrets bool
	// Standing, if set, is called with each difference that nothing excused.
	Standing func(*step.Judged, *step.Difference)
}

// Stage returns the stage.
func Stage(options Options) pipeline.Stage[*step.Finished, *report.Probe] {
	run := func(_ context.Context, probe *step.Finished) (*report.Probe, error) {
		t := totals{Options: options, show: show.Style{Secrets: options.ShowSecrets}, memory: (*judge.Memory)(probe.Memory), ignored: map[string]int{}}
		defer t.memory.Release()
		return t.probe(probe), nil
	}
	return pipeline.Stage[*step.Finished, *report.Probe]{Name: "aggregate", Run: run}
}

type totals struct {
	Options
	show    show.Style
	memory  *judge.Memory
	ignored map[string]int
}

func (t *totals) probe(probe *step.Finished) *report.Probe {
	out := &report.Probe{
		Label: probe.Capture.Label, EvidenceID: strings.Clone(probe.Capture.ID),
		Results: make([]report.Step, 0, len(probe.Steps)), Unobserved: []report.Unobserved{}, Excused: []report.Excused{},
	}
	t.memory.Settle()
	causes := causes{label: out.Label, list: []report.Cause{}}
	for _, s := range probe.Steps {
		if s.LeftOut != "" {
			out.Unobserved = append(out.Unobserved, report.Unobserved{Ordinal: s.Record.Ordinal, Reason: string(s.LeftOut)})
			continue
		}
		standing := t.settle(s)
		result := t.step(s, standing)
		if result.Follows = causes.add(s, &result, standing); result.Equal {
			out.Equal++
		}
		out.Results = append(out.Results, result)
	}
	tally := t.memory.Tally()
	out.Steps, out.Normalised, out.Unverified, out.Causes = len(out.Results), tally.Normalised, tally.Unverified, causes.list
	out.IDsMapped, out.IDConflicts = t.memory.Mapped()
	for _, row := range tally.ByPass {
		t.ignored[row.By] = row.Count
	}
	for _, by := range slices.Sorted(maps.Keys(t.ignored)) {
		out.Excused = append(out.Excused, report.Excused{By: by, Count: t.ignored[by]})
	}
	if t.addEnvironment(out, probe); !t.ShowSecrets {
		secrets := knownSecrets(t.memory.Secrets())
		for _, s := range probe.Steps {
			secrets.addStep(s)
		}
		secrets.mask(out)
	}
	return out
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
	if t.memory.Rules().Details {
		out.IDMap = t.memory.Pairs(func(value string, isSecret bool) string {
			if isSecret && !t.ShowSecrets {
				return secret.Mask
			}
			return t.show.Text(value)
		})
	}
}

// settle decides a step's trials, and returns the differences that stand. It leaves ExcusedBy set on all others.
func (t *totals) settle(s *step.Judged) (standing []*step.Difference) {
	for i := range s.Differences {
		d := &s.Differences[i]
		switch {
		case d.ExcusedBy != "" && (d.Trial == nil || t.memory.Upholds((*judge.Trial)(d.Trial))):
		case d.IgnoredBy != "":
			d.ExcusedBy = d.IgnoredBy
			t.ignored[d.IgnoredBy]++
		default:
			if d.ExcusedBy, standing = "", append(standing, d); t.Standing != nil {
				t.Standing(s, d)
			}
		}
	}
	return standing
}

func (t *totals) step(s *step.Judged, standing []*step.Difference) report.Step {
	out := report.Step{
		Ordinal: s.Record.Ordinal, Method: t.show.Text(s.Record.Request.Method), Path: t.show.Text(s.Record.Request.Path),
		LiveStatus: s.Record.Status, Equal: len(standing) == 0, EqualIgnoringOrder: true,
		Categories: []report.Category{}, Differences: []report.Difference{}, IgnoredQuery: []string{},
		DifferencesTotal: len(standing), DifferencesOmitted: max(0, len(standing)-maxDifferences), DifferencesTruncated: len(standing) > maxDifferences,
	}
	if tool := s.Call.Tool; tool != nil {
		out.Tool = new(tool.Name)
	}
	if s.Answer.Outcome == step.Answered && s.Answer.Status != 0 {
		out.EnvStatus = new(s.Answer.Status)
	}
	for _, name := range s.IgnoredQuery {
		out.IgnoredQuery = append(out.IgnoredQuery, t.show.Text(name))
	}
	for _, d := range standing {
		if len(out.Differences) < maxDifferences {
			out.Differences = append(out.Differences, d.Difference)
		}
		if !slices.Contains(out.Categories, d.Category) {
			out.Categories = append(out.Categories, d.Category)
		}
		out.EqualIgnoringOrder = out.EqualIgnoringOrder && d.Category == report.Order
	}
	if t.memory.Rules().Details {
		out.Details = t.details(s)
	}
	return out
}
