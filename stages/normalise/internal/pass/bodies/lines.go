package bodies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/structure"
)

// changedLines returns two objects with the lines in which two texts differ, under the live line's number. A line
// that only the environment has is under its own. They are absent unless both are texts, and one has several lines.
//
//	"a\nb\n" and "a\nc\nd\n" are {"line 2": "b\n"} and {"line 2": "c\n", "new line 3": "d\n"}
func changedLines(liveBody, envBody evidence.Body) (live, env jsonview.Value) {
	if liveBody.Text == envBody.Text {
		return live, env
	}
	liveText, isText := structure.TextOf(liveBody)
	envText, isTextToo := structure.TextOf(envBody)
	if !isText || !isTextToo {
		return live, env
	}
	a, b := slices.Collect(strings.Lines(liveText)), slices.Collect(strings.Lines(envText))
	if len(a) <= 1 && len(b) <= 1 && liveText == liveBody.Text && envText == envBody.Text {
		return live, env
	}
	var liveLines, envLines jsonview.Builder
	liveLines.BeginObject()
	envLines.BeginObject()
	for _, change := range lcs.DiffLines(a, b) {
		for i := change.Start; i < change.End; i++ {
			liveLines.Key(fmt.Sprintf("line %d", i+1))
			liveLines.String(a[i])
		}
		for j := change.ReplStart; j < change.ReplEnd; j++ {
			key := fmt.Sprintf("new line %d", j+1)
			if i := change.Start + j - change.ReplStart; i < change.End {
				key = fmt.Sprintf("line %d", i+1)
			}
			envLines.Key(key)
			envLines.String(b[j])
		}
	}
	liveLines.End()
	envLines.End()
	return liveLines.Finish(), envLines.Finish()
}
