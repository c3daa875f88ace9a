package faults_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/bench/internal/faults"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/report"
)

const bundled = "../../../testdata/gitea"

var underRace bool

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func corpus(t *testing.T) []string {
	folders, _ := filepath.Glob("../../../../shared/corpus/*")
	if len(folders) == 0 {
		t.Skip("../shared/corpus is not here")
	}
	return folders
}

func TestEveryPlainFaultIsReportedAtItsStep(t *testing.T) {
	app := must(faults.Load(bundled))(t)
	capture := must(evidence.Load(bundled + "/capture.har.gz"))(t)
	env := must(simulator.New(t.Context(), []*evidence.Capture{capture}, simulator.Options{}))(t)
	plain := slices.DeleteFunc(slices.Clone(faults.Kinds), func(k faults.Kind) bool { return k.Mapping })
	for _, strict := range []bool{true, false} {
		if r := must(app.Measure(t.Context(), env, compare.Options{Strict: strict}, plain, 10))(t); r.Planted != 10*len(plain) || r.AtStep != r.Planted {
			t.Errorf("strict %v: %+v", strict, r)
		}
	}
}

func TestTwinsAgreeAndFaultsAreCaught(t *testing.T) {
	if underRace {
		t.Skip("a thousand comparisons take minutes under the race detector, and the plain run makes them")
	}
	var total faults.Result
	for _, folder := range corpus(t) {
		app := must(faults.Load(folder))(t)
		r := must(app.Measure(t.Context(), app.TwinEnvironment(), compare.Options{}, faults.Kinds, 20))(t)
		if 100*r.Agreed < 97*r.Steps {
			t.Errorf("%s agrees with its twins on %d of %d steps", folder, r.Agreed, r.Steps)
		}
		total.Agreed, total.Steps, total.Planted = total.Agreed+r.Agreed, total.Steps+r.Steps, total.Planted+r.Planted
		total.Missed = append(total.Missed, r.Missed...)
	}
	if 100*total.Agreed < 99*total.Steps || total.Planted < 1000 || 200*len(total.Missed) > total.Planted {
		t.Errorf("%+v", total)
	}
}

func TestFaultsOfAReleaseAreCaught(t *testing.T) {
	// Gitea embeds what it refers to and has no fixed time, so the library gives those kinds their places.
	apps := []*faults.Application{must(faults.Load(bundled))(t), {
		Probes: []*evidence.Capture{library(t, 1)},
		Twins:  map[string]*evidence.Capture{"library": library(t, 11)},
	}}
	for _, kind := range faults.ReleaseKinds {
		planted := 0
		for _, app := range apps {
			r := must(app.MeasureRelease(t.Context(), kind, 3))(t)
			if r.Caught != r.Planted {
				t.Errorf("%s: %+v", kind.Name, r)
			}
			planted += r.Planted
		}
		if planted == 0 {
			t.Errorf("%s: nothing was planted", kind.Name)
		}
	}
}

// library is a recording of two authors, whose ids start at first, and their books.
func library(t *testing.T, first int) *evidence.Capture {
	entry := func(path, body string) string {
		return fmt.Sprintf(`{"startedDateTime":"2026-03-01T10:00:00Z","request":{"method":"GET","url":"http://library.test%s"},
			"response":{"status":200,"content":{"mimeType":"application/json","text":%q}}}`, path, fmt.Sprintf(body, first, first+1))
	}
	authors := entry("/authors", `[{"id":%d,"name":"Ann"},{"id":%d,"name":"Bo"}]`)
	books := entry("/books", `[{"title":"Salt","author":%d,"printed":"2020-05-01T08:00:00Z"},{"title":"Oak","author":%d,"printed":"2021-06-02T09:00:00Z"}]`)
	har := `{"log":{"version":"1.2","entries":[` + authors + "," + books + `]}}`
	return must(evidence.Loader{}.Read(t.Context(), "library", strings.NewReader(har)))(t)
}

func TestNoiseHidesNoRealChange(t *testing.T) {
	for _, folder := range corpus(t) {
		app := must(faults.Load(folder))(t)
		var options compare.Options
		var probes []compare.Probe
		for _, probe := range app.Probes {
			options.Twins = append(options.Twins, compare.Twin{Live: compare.Loaded(probe), Again: compare.Loaded(app.Twins[probe.Label])})
			if _, err := os.Stat(filepath.Join(folder, "changed", probe.Label)); err == nil {
				probes = append(probes, compare.Loaded(probe))
			}
		}
		changed := recording.New("changed", func(_ context.Context, label string) (*evidence.Capture, error) {
			return evidence.Load(filepath.Join(folder, "changed", label))
		})
		result := must(compare.Run(t.Context(), changed, probes, options))(t)
		var expected []struct {
			Probe    string
			Ordinal  int
			Category report.Category
		}
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "changed", "expected.json")))(t), &expected); err != nil || len(expected) == 0 {
			t.Fatalf("%s: no expected differences: %v", folder, err)
		}
		for _, want := range expected {
			probe := result.Probes[slices.IndexFunc(result.Probes, func(p report.Probe) bool { return p.Label == want.Probe+".har.gz" })]
			if !slices.ContainsFunc(probe.Results, func(s report.Step) bool {
				return s.Ordinal == want.Ordinal && slices.Contains(s.Categories, want.Category)
			}) {
				t.Errorf("%s: %+v is not reported", folder, want)
			}
		}
	}
}
