package times_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestOtherSpellingsOfATime(t *testing.T) {
	nested := func(hour string) string {
		return at(`{"date":{"year":2026,"month":3,"day":«2|5»},"time":{"hour":«10|` + hour + `»,"minute":«0|30»,"second":«0|7»}}`)
	}
	judgetest.Check(t, []judgetest.Case{
		{"in a file's name", at(`"b_«20260302_100000|20260305_143007».zip"`), ""},
		{"a day off there", at(`"b_«20260302_100000|20260304_143007».zip"`), "0 value /at"},
		{"today as a number", at(`«20260302|20260305»`), ""},
		{"another number", at(`«20260302|20260309»`), "0 value /at"},
		{"a time of day", at(`"«10:00:00|14:30:07»"`), ""},
		{"an hour off", at(`"«10:00:00|15:30:07»"`), "0 value /at"},
		{"with its weekday", at(`"On «Monday, March 2|Thursday, March 5», 2026."`), ""},
		{"a week later", at(`"On «Monday, March 2|Thursday, March 12», 2026."`), "0 value /at"},
		{"a date and a time in parts", nested("14"), ""},
		{"parts that are hours off", nested("11"), "0 value /at/time/hour, 0 value /at/time/minute, 0 value /at/time/second"},
		{"seconds and nanoseconds", at(`{"epochSecond":«1772445600|1772721007»,"nano":«5|900»}`), ""},
		{"a fortnight on, under any name", start + `GET /a => {"trial_end":«1773655200|1773930607»}`, ""},
		{"a day less", start + `GET /a => {"trial_end":«1773655200|1773844207»}`, "0 value /trial_end"},
	})
}

func TestATimeThatWasSentForSoonIsNotNow(t *testing.T) {
	remind := func(env string) string {
		return start + `POST /a {` + stamp("when", "10:05:00", "14:35:07") + `} => {` + stamp("when", "10:05:00", env) + `}`
	}
	judgetest.Check(t, []judgetest.Case{
		{"given back", remind("14:35:07"), ""},
		{"replaced by now", remind("14:30:07"), "0 value /when"},
	})
}

func TestAPageIsKnownByItsSlug(t *testing.T) {
	edit := func(env string) string {
		return start + `POST /pages {} => {"slug":"about",` + stamp("edited", "10:00:00", "14:30:07") + "}\n" +
			minute + `PUT /pages/about {} => {"slug":"about",` + stamp("edited", "10:01:00", env) + "}"
	}
	judgetest.Check(t, []judgetest.Case{
		{"both move", edit("14:31:07"), ""},
		{"one stands still", edit("14:30:07"), "1 value /edited"},
	})
}

func TestNoSkewExplainsATimeToComeWhereTheClocksAreRight(t *testing.T) {
	code := func(issued, lapses string) string {
		return note(start, stamp("issued", "10:00:00", issued)+","+stamp("lapses", "10:05:00", lapses))
	}
	judgetest.Check(t, []judgetest.Case{
		{"in five minutes", code("14:30:07", "14:35:07"), ""},
		{"on a slow clock", code("14:25:07", "14:30:07"), ""},
		{"at once", code("14:30:07", "14:30:07"), "0 value /lapses"},
	})
}
