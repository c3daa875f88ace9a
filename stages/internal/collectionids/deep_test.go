package collectionids_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestADifferenceIsFoundBelowTheDeepestPairing(t *testing.T) {
	const depth = 200
	tree := strings.Repeat(`{"name":"branch","children":[`, depth) + `{"name":"leaf","size":«1|2»}` + strings.Repeat("]}", depth)
	got := judgetest.Differences(judgetest.Diff(t, "GET /tree => "+tree, compare.Options{}))
	if want := "0 value " + strings.Repeat("/children/0", depth) + "/size"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
