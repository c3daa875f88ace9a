package pipeline_test

import (
	"context"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fidelity/fidelity/pipeline"
)

func TestJoinedStagesAreTimedApart(t *testing.T) {
	sleeper := func(name string, seconds time.Duration) pipeline.Stage[int, int] {
		return pipeline.Stage[int, int]{Name: name, Run: func(_ context.Context, n int) (int, error) {
			time.Sleep(seconds * time.Second)
			return n + 1, nil
		}}
	}
	synctest.Test(t, func(t *testing.T) { // whose clock is exact
		joined := pipeline.Then(pipeline.Then(sleeper("a", 1), sleeper("b", 2)), pipeline.Then(sleeper("c", 4), sleeper("d", 8)))
		got := map[string]time.Duration{}
		timed := pipeline.Timed(joined, func(name string, took time.Duration) { got[name] += took })
		if n, err := timed.Apply(t.Context(), 0); n != 4 || err != nil {
			t.Errorf("got %d and %v, want 4", n, err)
		}
		want := map[string]time.Duration{"a": time.Second, "b": 2 * time.Second, "c": 4 * time.Second, "d": 8 * time.Second}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
