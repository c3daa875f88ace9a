package translate_test

import (
	"context"
	"fmt"
	"path"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
	"github.com/fidelity/fidelity/stages/step"
)

// The stage here uses exported names only, as one in another module would.
func TestAStageOfOnesOwnCanTakeItsPlace(t *testing.T) {
	type count struct{ calls int }
	var paths []string
	own := func(_ context.Context, s *step.Routed) (*step.Translated, error) {
		request, memory := s.Record.Request, s.Probe.Memory
		state := step.State[count](s.Probe)
		state.calls++
		if state.calls == 1 && (!memory.Add("shops", "5", "8") || memory.Add("shops", "5", "9")) {
			t.Error("the map is not one-to-one")
		}
		folder, id := path.Split(request.Path)
		if env, ok := memory.Lookup(folder, id); ok {
			request.Path = folder + env
		}
		paths = append(paths, request.Path)
		call := step.Call{Request: request, Match: s.Probe.Router.Route(&request), Position: s.Position}
		return &step.Translated{Routed: s, Call: call}, nil
	}
	const calls = judgetest.Books + `GET /books/«2|4» => {"id":«2|4»}` + "\n" + `GET /shops/«5|8» => {"shop_id":«5|9»}`
	for _, strict := range []bool{true, false} {
		paths = nil
		r := judgetest.Diff(t, calls, compare.Options{Strict: strict, Stages: func(s *compare.Stages) { s.Translate.Run = own }})
		if got := fmt.Sprint(paths, judgetest.Differences(r)); got != "[/books /books/4 /shops/8]2 value /shop_id" {
			t.Errorf("strict %v: got %s", strict, got)
		}
	}
}
