package compare_test

import (
	"context"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	checks "github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/step"
)

func TestTimeGoesToTheStageThatTookIt(t *testing.T) {
	slow := pipeline.Stage[*step.Replayed, *step.Replayed]{
		Name: "slow",
		Run: func(_ context.Context, s *step.Replayed) (*step.Replayed, error) {
			time.Sleep(time.Second)
			return s, nil
		},
	}
	synctest.Test(t, func(t *testing.T) { // in which only sleep takes time
		var mutex sync.Mutex
		got := map[string]time.Duration{}
		live, other := sides("GET /a => 1\nGET /b => 2\nGET /c => 3")
		run(t, recorded(other), compare.Options{
			Twins:  []compare.Twin{{Live: compare.Loaded(live), Again: compare.Loaded(other)}},
			Stages: func(s *compare.Stages) { s.Replay = pipeline.Then(s.Replay, slow) },
			Timed: func(work string, took time.Duration) {
				mutex.Lock()
				defer mutex.Unlock()
				got[work] += took
			},
		}, live)
		want := map[string]time.Duration{
			"learn noise": 3 * time.Second, "load probes": 0, "open the other side": 0, "slow": 3 * time.Second,
			"order": 0, "route": 0, "translate": 0, "replay": 0, "learn": 0, "normalise": 0, "diff": 0, "aggregate": 0,
		}
		for _, check := range checks.BuiltIn() {
			want["check "+check.Name] = 0
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
