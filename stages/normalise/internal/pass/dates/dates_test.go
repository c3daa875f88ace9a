package dates_test

import (
	"testing"
	"time"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestDates(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"trimmed zeros", `GET /a => {"t":"2026-01-05T06:30:«43.07|14.575»Z"}`, ""},
		{"a padded fraction is not trimmed", `GET /a => {"t":"2026-01-05T06:30:«43.07|14.570»Z"}`, "0 clock-format /t"},
		{"a fraction that appears is a new format", `GET /a => {"t":"2026-01-05T06:30:«43|14.575»Z"}`, "0 clock-format /t"},
		{"unless the field shows trimming", `GET /a => ["2026-01-05T06:30:«43|14.575»Z","2026-01-05T06:30:«43.125|14.25»Z"]`, ""},
		{"the zone counts", `GET /a => {"t":"2026-01-05T06:30:«43.07Z|14.575+00:00»"}`, "0 clock-format /t"},
		{"times inside text", `GET /a => {"t":"by x; «Fri, 25 Dec 2026 11:27:42|Sat, 2 Jan 2027 09:00:01» +0000 at 2026-01-0«5|6»T06:30:00Z."}`, ""},
		{"with the same zone", `GET /a => {"t":"«Fri, 25 Dec 2026 11:27:42 +0000|Sat, 2 Jan 2027 09:00:01 GMT»"}`, "0 value /t"},
		{"an epoch string needs a time's name", `GET /a => {"start_time":"17981984«18066|36844»","phone":"17981984«18|36»"}`, "0 value /phone"},
		{"a date alone is data", `GET /a => {"due":"2026-05-0«1|2»"}`, "0 value /due"},
	})
}

func TestTimesOfOtherSpellings(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"epochs under more names", `GET /a => {"exp":179819«8418|9999»,"last_seen":179819«8418|9999»}`, ""},
		{"a compact time", `GET /a => {"v":"20260105T06«3000|4512»"}`, ""},
		{"rows that hold little but times", `GET /a => [{"id":«1|5»,"a":"Fri, 25 Dec 2026 11:27:«42|59» GMT"}]`, ""},
	})
	live, other := judgetest.Sides(`GET /a => {"login":179819«8418|9999»,"file":"179819«8418|9999»123-a.png","serial":159819«8418|9999»}`)
	live.Records[0].Start = time.Unix(1798198500, 0)
	if got := judgetest.Differences(judgetest.Run(t, live, other, compare.Options{})); got != "0 value /serial" {
		t.Errorf("epochs about the time of the call: %q", got)
	}
}
