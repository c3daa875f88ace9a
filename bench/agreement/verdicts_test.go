package main

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

var update = flag.Bool("update", false, "rewrite the golden verdicts")

// underRace is set when the race detector is on, which makes learning ten times as slow.
var underRace bool

const (
	goldenFolder = "../../testdata/verdicts"
	giteaFolder  = "../../testdata/gitea"
	sharedFolder = "../../../shared"
)

// sharedApplications are the folders in sharedFolder that have golden verdicts.
var sharedApplications = []string{
	"corpus/directus", "corpus/json-server", "corpus/mailpit", "corpus/pouchdb", "corpus/wordpress",
	"apps/rest/ghost", "apps/rest/miniflux", "apps/rest/pocketbase", "apps/rest/redmine", "apps/rest/superset",
	"apps/graphql/payload", "apps/graphql/postgraphile", "apps/rpc/mlflow", "apps/rpc/zabbix",
	"apps/browser/node-red", "apps/browser/prefect",
}

func TestEveryStepKeepsItsVerdict(t *testing.T) {
	t.Run("gitea", func(t *testing.T) { checkVerdicts(t, giteaFolder) })
	for _, folder := range sharedApplications {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			if _, err := os.Stat(sharedFolder); err != nil {
				t.Skip("../shared is not here")
			}
			if underRace {
				t.Skip("too slow with the race detector, for which Gitea is enough")
			}
			t.Parallel()
			checkVerdicts(t, filepath.Join(sharedFolder, folder))
		})
	}
}

func checkVerdicts(t *testing.T, folder string) {
	path := filepath.Join(goldenFolder, filepath.Base(folder)+".txt")
	got := judgeApplication(t, folder)
	if *update {
		if err := os.WriteFile(path, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if lines := changes(parseVerdicts(t, string(golden)), got); len(lines) > 0 {
		t.Errorf("verdicts have changed:\n%s\nIf each is right, run: go test ./bench/agreement -update", strings.Join(lines, "\n"))
	}
}

// judgeApplication runs the comparisons that testdata/verdicts/README.md lists.
func judgeApplication(t *testing.T, folder string) verdicts {
	captures, probes := recordingsAt(t, folder+"/capture.har.gz"), recordingsAt(t, folder+"/probes")
	learned, err := simulator.New(t.Context(), captures, simulator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found := verdicts{}
	found.judge(t, "capture", learned, captures)
	found.judge(t, "compare", learned, probes)
	found.diff(t, "twins", probes, recordingsAt(t, folder+"/twins"))
	if changed, _ := filepath.Glob(folder + "/changed/*.har.gz"); len(changed) > 0 {
		found.diff(t, "changed", probes, recordingsAt(t, changed...))
	}
	return found
}

func recordingsAt(t *testing.T, paths ...string) (captures []*evidence.Capture) {
	t.Helper()
	for _, path := range paths {
		files, err := evidence.List(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			capture, err := evidence.Load(file)
			if err != nil {
				t.Fatal(err)
			}
			captures = append(captures, capture)
		}
	}
	return captures
}

// diff judges each probe that has a recording of its name among the others.
func (v verdicts) diff(t *testing.T, comparison string, probes, others []*evidence.Capture) {
	byLabel := map[string]*evidence.Capture{}
	for _, other := range others {
		byLabel[other.Label] = other
	}
	paired := slices.DeleteFunc(slices.Clone(probes), func(probe *evidence.Capture) bool { return byLabel[probe.Label] == nil })
	env := recording.New(comparison, func(_ context.Context, label string) (*evidence.Capture, error) { return byLabel[label], nil })
	v.judge(t, comparison, env, paired)
}

func (v verdicts) judge(t *testing.T, comparison string, env step.Environment, captures []*evidence.Capture) {
	var probes []compare.Probe
	for _, capture := range captures {
		probes = append(probes, compare.Loaded(capture))
	}
	result, err := compare.Run(t.Context(), env, probes, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, probe := range result.Probes {
		name := strings.TrimSuffix(probe.Label, ".har.gz")
		for _, s := range probe.Results {
			verdict := equal
			if !s.Equal {
				verdict = joined(s.Categories)
			}
			v[stepName{comparison, name, s.Ordinal}] = verdict
		}
		for _, s := range probe.Unobserved {
			v[stepName{comparison, name, s.Ordinal}] = "unobserved:" + s.Reason
		}
	}
}

func joined[Word ~string](words []Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, ",")
}
