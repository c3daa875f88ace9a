package walk_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/collectionids"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/strictids"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

func TestEqualValuesCostNoAllocation(t *testing.T) {
	allocations := func(rows int) float64 {
		body, _ := jsonview.Parse("[" + strings.Repeat(`{"name":"Ann","city":{"name":"Oslo"},"tags":["a"]},`, rows) + "{}]")
		memory := judge.NewMemory(judge.Setting{ByCollection: true, NewMode: collectionids.New})
		_, turn := memory.Begin(judge.Exchange{Request: &evidence.Request{}, Live: body, Env: body})
		return testing.AllocsPerRun(5, func() { turn.Walk(true) })
	}
	if few, many := allocations(1), allocations(500); many > few {
		t.Errorf("%v allocations for one row, and %v for many", few, many)
	}
}

func TestANodeHasAPointerOnEachSide(t *testing.T) {
	live, _ := jsonview.Parse(`[{"n":"a","a/b":1},{"n":"b"}]`)
	env, _ := jsonview.Parse(`[{"n":"b"},{"n":"a","a/b":2}]`)
	_, turn := judge.NewMemory(judge.Setting{NewMode: strictids.New}).Begin(judge.Exchange{Request: &evidence.Request{}, Live: live, Env: env})
	turn.Walk(true)
	w, got := &turn.Walker, ""
	w.Each(func(n *walk.Node) {
		if n.Kind == walk.Scalars {
			got += w.Pointer(n, walk.InLive) + " " + w.Pointer(n, walk.InEnv) + " " + w.Pointer(n, walk.AsPattern)
		}
	})
	if got != "/0/a~1b /1/a~1b /*/a~1b" {
		t.Errorf("got %q", got)
	}
}
