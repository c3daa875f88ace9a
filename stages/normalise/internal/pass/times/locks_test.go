package times_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestALockIsTranslatedByItsOwnRow(t *testing.T) {
	first, second := stamp("updated_at", "09:59:00", "14:29:07"), stamp("updated_at", "09:59:00", "14:29:08")
	calls := start + `GET /notes => [{"id":«7|41»,"t":"a",` + first + `},{"id":«8|42»,"t":"b",` + second + "}]\n" +
		minute + `PUT /notes/«7|41» {` + first + "} => {}\n" +
		minute + `PUT /notes/«8|42» {` + second + "} => {}"
	steps := judgetest.Diff(t, calls, compare.Options{Details: true}).Probes[0].Results
	for i, want := range []string{"14:29:07", "14:29:08"} {
		if got := steps[i+1].Details.Translated.Body.Text; !strings.Contains(got, want) {
			t.Errorf("step %d sends %s, want %s", i+1, got, want)
		}
	}
}
