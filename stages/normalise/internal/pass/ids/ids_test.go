package ids_test

import (
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestIDs(t *testing.T) {
	const plant = `GET /plants/«701|1» => {"id":«701|1»}` + "\n"
	for calls, want := range map[string]string{
		plant + `GET /a => {"plant_id":«701|1»}`: "",
		plant + `GET /a => {"plant_id":«701|2»}`: "1 value /plant_id",
		plant + `GET /a => {"plant":«701|1»}`:    "1 value /plant",
	} {
		if got := judgetest.Differences(judgetest.Diff(t, calls, compare.Options{Strict: true})); got != want {
			t.Errorf("got %q, want %q, of\n%s", got, want, calls)
		}
	}
}
