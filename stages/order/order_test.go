package order_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/step"
)

const app = "https://app.test"

func TestOrder(t *testing.T) {
	at := func(second int64) evidence.Record {
		return evidence.Record{Origin: app, Status: 200, Start: time.Unix(second, 0)}
	}
	untimed, foreign := evidence.Record{Origin: app, Status: 200}, evidence.Record{Origin: "https://cdn.test", Status: 200}
	aborted, redacted := evidence.Record{Origin: app}, evidence.Record{Unusable: evidence.URLRedacted}

	// A step is spelled ORDINAL@POSITION, then why it is left out.
	for _, c := range []struct {
		name        string
		everyOrigin bool
		records     []evidence.Record
		want        string
	}{
		{"by start time", false, []evidence.Record{at(3), at(1), at(2)}, "1@0 2@1 0@2"},
		{"a tie keeps the file's order", false, []evidence.Record{at(2), at(1), at(1)}, "1@0 2@1 0@2"},
		{"one missing time keeps the file's order", false, []evidence.Record{at(3), untimed, at(1)}, "0@0 1@1 2@2"},
		{"another origin is not called", false, []evidence.Record{foreign, untimed}, "0@-1other-origin 1@0"},
		{"unless the environment asks", true, []evidence.Record{foreign, untimed}, "0@0 1@1"},
		{"a call with no answer is still made", false, []evidence.Record{aborted, untimed}, "0@0no-response 1@1"},
		{"an unusable record keeps its reason", true, []evidence.Record{redacted, untimed}, "0@-1url-redacted 1@0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for i := range c.records {
				c.records[i].Ordinal = i
			}
			probe := &step.Probe{Capture: &evidence.Capture{Records: c.records}, Origin: app, EveryOrigin: c.everyOrigin}
			steps, err := order.Stage().Apply(t.Context(), probe)
			var got []string
			for _, s := range steps {
				got = append(got, fmt.Sprintf("%d@%d%s", s.Record.Ordinal, s.Position, s.LeftOut))
			}
			if err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
		})
	}
}
