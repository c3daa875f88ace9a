package aggregate_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestEachDoubtIsListed(t *testing.T) {
	const calls = judgetest.Books + `GET /a => {"book_id":«1|3»,"shelf_id":«4|40»,"trace":"` + judgetest.Hashes1 + `"}`
	r := judgetest.Diff(t, calls, compare.Options{ListUnverified: true})
	doubts := r.Probes[0].Doubts
	if len(doubts) != 2 || r.Summary.Unverified != 2 {
		t.Fatalf("%d unverified, and listed %v", r.Summary.Unverified, doubts)
	}
	if d := doubts[0]; d.Pointer != "/shelf_id" || d.Live != "4" || d.Env != "40" || !strings.Contains(d.Settle, "list or read") {
		t.Errorf("got %+v", d)
	}
	if unlisted := judgetest.Diff(t, calls, compare.Options{}); unlisted.Summary.Unverified != 2 || unlisted.Probes[0].Doubts != nil {
		t.Errorf("without the option: %+v", unlisted.Probes[0])
	}
}

func TestOneChangeOfTypeIsOneCause(t *testing.T) {
	const calls = `GET /a => {"id":«1|"5"»,"shelf_id":«2|"2"»}` + "\n" + `GET /b => {"id":«3|"9"»,"n":"«x|y»"}`
	causes := judgetest.Diff(t, calls, compare.Options{}).Causes
	if len(causes) != 2 || causes[0].Steps != 2 || !strings.HasPrefix(causes[0].Example.Difference.Message, "numbers became strings in 3 fields") {
		t.Errorf("got %+v", causes)
	}
}
