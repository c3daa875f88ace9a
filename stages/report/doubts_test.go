package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestEveryFormatListsDoubtsAndNoneAGrant(t *testing.T) {
	const calls = `POST /cards {} => {"id":«1|2»,"workspace_id":«5|14»}
		Link: </cards?cursor=«ccGu3PTeK5fjzMy9|5tzeb5Uaoo9dFzWA»>; rel=next
		GET /in?code=«GRANTb5Uaoo9dFzWA1|GRANTu3PTeK5fjzMy2» => {"ok":«1|2»}
		Location: /«home|error»?code=GRANTXyZ0123456789`
	r := judgetest.Diff(t, calls, compare.Options{ListUnverified: true, Details: true})
	formats := map[string]func(io.Writer) error{"json": r.WriteJSON, "markdown": r.WriteMarkdown, "junit": r.WriteJUnit, "html": r.WriteHTML}
	for name, write := range formats {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"To verify these ids", "/workspace_id", "header/link/next"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
		if strings.Contains(out.String(), "GRANT") {
			t.Errorf("%s shows a login's code", name)
		}
	}
}

func TestDetailsHoldTheBodiesThatTheMarksPointInto(t *testing.T) {
	const calls = `GET /x => <r><a>«1|2»</a></r>
		Content-Type: text/xml
		GET /t => a⏎«b|c»⏎
		Content-Type: text/plain`
	steps := judgetest.Diff(t, calls, compare.Options{Details: true}).Probes[0].Results
	for i, want := range [][2]string{{`{"r":{"a":"1"}}`, "/r/a"}, {"a\nb\n", "/line 2"}} {
		if d := steps[i].Details; d.Live.Text != want[0] || d.Marks[0].Live != want[1] {
			t.Errorf("step %d has %q with a mark at %q, want %q", i, d.Live.Text, d.Marks[0].Live, want)
		}
	}
}
