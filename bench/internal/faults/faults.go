// Package faults measures the judge: it plants one fault at a time in a step that agreed, and sees whether the
// comparison reports it.
package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// An Application is a folder of probes, with their twins.
type Application struct {
	Probes []*evidence.Capture
	Twins  map[string]*evidence.Capture
}

// Load reads the probes and twins folders of an application.
func Load(folder string) (*Application, error) {
	paths, err := evidence.List(filepath.Join(folder, "probes"))
	if err != nil {
		return nil, err
	}
	app := &Application{Twins: map[string]*evidence.Capture{}}
	for _, path := range paths {
		probe, err := evidence.Load(path)
		if err != nil {
			return nil, err
		}
		app.Twins[probe.Label], err = evidence.Load(filepath.Join(folder, "twins", probe.Label))
		if err != nil {
			return nil, err
		}
		app.Probes = append(app.Probes, probe)
	}
	return app, nil
}

// TwinEnvironment answers each probe from its twin.
func (a *Application) TwinEnvironment() step.Environment {
	return recording.New("twins", func(_ context.Context, label string) (*evidence.Capture, error) { return a.Twins[label], nil })
}

// A Result is the outcome of some planted faults.
type Result struct {
	// Agreed and Steps are those of the run with no fault.
	Agreed, Steps int
	// Caught counts the faults that made some step disagree, and AtStep those that made their own step do so.
	Planted, Caught, AtStep int
	Missed                  []string
}

// Measure plants up to count faults of each kind in the application's probes, and judges each against env.
func (a *Application) Measure(ctx context.Context, env step.Environment, options compare.Options, kinds []Kind, count int) (Result, error) {
	var probes []compare.Probe
	for _, probe := range a.Probes {
		probes = append(probes, compare.Loaded(probe))
	}
	clean, err := compare.Run(ctx, env, probes, options)
	if err != nil {
		return Result{}, err
	}
	faults := a.plan(clean, kinds, count)
	probes = probes[:0]
	for _, f := range faults {
		probes = append(probes, compare.Probe{Label: f.probe.Label, Load: func(context.Context) (*evidence.Capture, error) { return f.plant(), nil }})
	}
	spoiled, err := compare.Run(ctx, env, probes, options)
	if err != nil {
		return Result{}, err
	}
	result := Result{Agreed: clean.Summary.Equal, Steps: clean.Summary.Steps, Planted: len(faults)}
	for i, f := range faults {
		broke := slices.DeleteFunc(spoiled.Probes[i].Results, func(s report.Step) bool { return s.Equal || !f.agreed[s.Ordinal] })
		if len(broke) == 0 {
			result.Missed = append(result.Missed, f.String())
			continue
		}
		result.Caught++
		if slices.ContainsFunc(broke, func(s report.Step) bool { return s.Ordinal == f.at.record }) {
			result.AtStep++
		}
	}
	return result, nil
}

type fault struct {
	kind   string
	probe  *evidence.Capture
	agreed map[int]bool
	at     node
	edits  []edit
}

func (f fault) String() string {
	return fmt.Sprintf("%s: %s record %d: %s: %.80s to %.80s", f.kind, f.probe.Label, f.at.record, f.at.name, f.edits[0].at.Raw(), f.edits[0].text)
}

func (f fault) plant() *evidence.Capture {
	spoiled := *f.probe
	spoiled.Records = slices.Clone(spoiled.Records)
	record := &spoiled.Records[f.at.record]
	record.Response = evidence.NewBody(record.Response.MediaType, string(rewrite(nil, record.Response.JSON, f.edits)))
	if f.kind == statusKind {
		record.Status++
	}
	return &spoiled
}

// plan draws places at random, with a fixed seed, from all the values of the steps that agreed.
func (a *Application) plan(clean *report.Report, kinds []Kind, count int) []fault {
	var places []fault
	nodes := map[*evidence.Capture][]node{}
	for i, probe := range a.Probes {
		agreed := map[int]bool{}
		for _, s := range clean.Probes[i].Results {
			agreed[s.Ordinal] = s.Equal
		}
		nodes[probe] = nodesOf(probe, a.Twins[probe.Label])
		for _, n := range nodes[probe] {
			if agreed[n.record] {
				places = append(places, fault{probe: probe, agreed: agreed, at: n})
			}
		}
	}
	var faults []fault
	random := rand.New(rand.NewPCG(1, 2))
	for _, kind := range kinds {
		wanted := len(faults) + count
		for _, i := range random.Perm(len(places)) {
			f := places[i]
			f.kind, f.edits = kind.Name, kind.edits(f.at, nodes[f.probe], random)
			if f.edits != nil {
				faults = append(faults, f)
			}
			if len(faults) == wanted {
				break
			}
		}
	}
	return faults
}
