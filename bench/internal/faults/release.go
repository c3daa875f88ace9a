package faults

import (
	"context"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/report"
)

// A ReleaseKind is one way in which a release goes wrong: one field or header, in every answer that has it. Its places
// are chosen from the recordings alone.
type ReleaseKind struct {
	Name string
	// spoil returns the faulty recordings of one probe, by the name of the field or header that is wrong.
	spoil func(probe, twin *evidence.Capture) map[string]*evidence.Capture
}

// A ReleaseResult is the outcome of some faulty releases.
type ReleaseResult struct {
	// Planted counts the releases, and Caught those for which some step that agreed no longer does.
	Planted, Caught int
	// Probes counts the probes that showed one of the faults, and ProbesCaught those that reported it by themselves.
	Probes, ProbesCaught int
	Missed               []string
}

// MeasureRelease judges up to count faulty releases of one kind against the application's twins. A fault counts only
// where it changes an answer that agreed.
func (a *Application) MeasureRelease(ctx context.Context, kind ReleaseKind, count int) (result ReleaseResult, err error) {
	releases := map[string][]compare.Probe{}
	agreed := map[string]map[int]bool{}
	for _, probe := range a.Probes {
		clean, err := compare.Run(ctx, a.TwinEnvironment(), []compare.Probe{compare.Loaded(probe)}, compare.Options{})
		if err != nil {
			return result, err
		}
		agreed[probe.Label] = map[int]bool{}
		for _, s := range clean.Probes[0].Results {
			agreed[probe.Label][s.Ordinal] = s.Equal
		}
		for name, spoiled := range kind.spoil(probe, a.Twins[probe.Label]) {
			if changesAny(probe, spoiled, agreed[probe.Label]) {
				releases[name] = append(releases[name], compare.Loaded(spoiled))
			}
		}
	}
	names := slices.Sorted(maps.Keys(releases))
	for _, name := range names[:min(len(names), count)] {
		judged, err := compare.Run(ctx, a.TwinEnvironment(), releases[name], compare.Options{})
		if err != nil {
			return result, err
		}
		caught := 0
		for _, probe := range judged.Probes {
			if slices.ContainsFunc(probe.Results, func(s report.Step) bool { return !s.Equal && agreed[probe.Label][s.Ordinal] }) {
				caught++
			}
		}
		result.Planted, result.Probes, result.ProbesCaught = result.Planted+1, result.Probes+len(judged.Probes), result.ProbesCaught+caught
		if caught > 0 {
			result.Caught++
		} else {
			result.Missed = append(result.Missed, name)
		}
	}
	return result, nil
}

func changesAny(probe, spoiled *evidence.Capture, agreed map[int]bool) bool {
	for i := range probe.Records {
		a, b := &probe.Records[i], &spoiled.Records[i]
		isSame := a.Response.Text == b.Response.Text && a.Response.MediaType == b.Response.MediaType && slices.Equal(a.Headers, b.Headers)
		if !isSame && agreed[a.Ordinal] {
			return true
		}
	}
	return false
}

// A field is all the values of one name in a probe's answers, and what the probe and its twin show of them.
type field struct {
	name   string
	values []node
	probe  *evidence.Capture
	// inTwin holds the values that the twin has under that name.
	inTwin map[string]bool
	// namesOf gives, for each value in the probe's answers, the names that it stands under.
	namesOf map[string]map[string]bool
}

// eachField makes a kind of fault from a rule, which gives the new JSON for those of a field's values that go wrong.
func eachField(rule func(f field) map[string]string) func(probe, twin *evidence.Capture) map[string]*evidence.Capture {
	return func(probe, twin *evidence.Capture) map[string]*evidence.Capture {
		releases := map[string]*evidence.Capture{}
		for name, f := range fieldsOf(probe, twin) {
			wrong, edits := rule(*f), map[int][]edit{}
			for _, n := range f.values {
				if text, ok := wrong[n.Raw()]; ok {
					edits[n.record] = append(edits[n.record], edit{n.Value, text})
				}
			}
			if len(edits) == 0 {
				continue
			}
			releases[name] = copyOf(probe)
			for i, edits := range edits {
				body := &releases[name].Records[i].Response
				*body = evidence.NewBody(body.MediaType, string(rewrite(nil, body.JSON, edits)))
			}
		}
		return releases
	}
}

func fieldsOf(probe, twin *evidence.Capture) map[string]*field {
	fields, namesOf := map[string]*field{}, map[string]map[string]bool{}
	for _, n := range nodesOf(probe, probe) {
		if !n.IsScalar() {
			continue
		}
		if fields[n.name] == nil {
			fields[n.name] = &field{name: n.name, probe: probe, inTwin: map[string]bool{}, namesOf: namesOf}
		}
		if body := probe.Records[n.record].Response.JSON; body.Get("jsonrpc").Exists() && n.Same(body.Get("id")) {
			continue // It numbers the call, and is no entity's id.
		}
		if namesOf[n.Text()] == nil {
			namesOf[n.Text()] = map[string]bool{}
		}
		fields[n.name].values, namesOf[n.Text()][n.name] = append(fields[n.name].values, n), true
	}
	for _, n := range nodesOf(twin, twin) {
		if f := fields[n.name]; f != nil && n.IsScalar() {
			f.inTwin[n.Raw()] = true
		}
	}
	return fields
}

func copyOf(probe *evidence.Capture) *evidence.Capture {
	spoiled := *probe
	spoiled.Records = slices.Clone(probe.Records)
	return &spoiled
}
