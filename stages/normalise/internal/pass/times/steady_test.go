package times_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

// note creates a note at a call's time, and answers with some members.
func note(call, members string) string { return call + `POST /notes {} => {` + members + "}\n" }

// stamp is a member that holds a time of each side's day.
func stamp(name, live, env string) string {
	return `"` + name + `":"«2026-03-02T` + live + `Z|2026-03-05T` + env + `Z»"`
}

func TestASkewIsSteady(t *testing.T) {
	two := func(first, second string) string {
		return note(start, stamp("made", "10:00:00", first)) + note(minute, stamp("made", "10:01:00", second))
	}
	health := func(second string) string {
		return start + `GET /health => {` + stamp("now", "10:00:00", "14:30:07") + "}\n" +
			minute + `GET /health => {` + stamp("now", "10:01:00", second) + "}"
	}
	judgetest.Check(t, []judgetest.Case{
		{"three minutes ahead", two("14:33:07", "14:34:07"), ""},
		{"three minutes ahead once", two("14:30:07", "14:34:07"), "1 value /made"},
		{"a clock that stands still", two("14:30:07", "14:30:07"), "1 value /made"},
		{"37 minutes ahead", two("15:07:07", "15:08:07"), ""},
		{"half an hour ahead is a zone", two("15:00:07", "15:01:07"), "0 value /made, 1 value /made"},
		{"a read of the clock", health("14:31:07"), ""},
		{"a read of something that a slower client saw later", health("14:30:41"), ""},
		{
			"a posted query that shows an earlier row, to a slower client",
			note(start, stamp("made", "10:00:00", "14:30:07")) + note(minute, stamp("made", "10:00:58", "14:30:41")), "",
		},
		{"a read of a clock that stands still", health("14:30:07"), "1 value /now"},
	})
}

func TestNoSkewExcusesAShorterLifetime(t *testing.T) {
	code := func(made, expires string) string {
		return note(start, stamp("made", "10:00:00", made)+","+stamp("expires_at", "10:05:00", expires))
	}
	judgetest.Check(t, []judgetest.Case{
		{"five minutes on a slow clock", code("14:23:07", "14:28:07"), ""},
		{"one minute", code("14:30:07", "14:31:07"), "0 value /expires_at"},
		{"issued expired", note(start, stamp("expires_at", "10:05:00", "14:28:07")), "0 value /expires_at"},
	})
}

func TestTwoTimesOfOneObjectKeepTheirOrder(t *testing.T) {
	job := func(began, ended string) string {
		return note(start, stamp("began", "09:59:20", began)+","+stamp("ended", "10:00:00", ended))
	}
	judgetest.Check(t, []judgetest.Case{
		{"a quicker job", job("14:29:57", "14:30:07"), ""},
		{"swapped", job("14:30:07", "14:29:27"), "0 value /ended"},
	})
}

func TestTimesThatFollowTheCalendar(t *testing.T) {
	const monthsApart = "@«2026-03-02T10:00:00Z|2026-04-20T14:30:07Z» GET /a => "
	judgetest.Check(t, []judgetest.Case{
		{"a month from now", monthsApart + `{"at":"«2026-04-02T10:00:00Z|2026-05-20T14:30:07Z»"}`, ""},
		{"a month and a day", monthsApart + `{"at":"«2026-04-02T10:00:00Z|2026-05-22T14:30:07Z»"}`, "0 value /at"},
		{"the first of this month", monthsApart + `{"at":"«2026-03-01|2026-04-01»"}`, ""},
		{"the first of another month", monthsApart + `{"at":"«2026-03-01|2026-05-01»"}`, "0 value /at"},
		{"the next full hour", at(`"«2026-03-02T11:00:00Z|2026-03-05T15:00:00Z»"`), ""},
		{"the hour after", at(`"«2026-03-02T11:00:00Z|2026-03-05T16:00:00Z»"`), "0 value /at"},
		{"today, the day first", at(`"«02/03/2026|05/03/2026»"`), ""},
		{"today, the month first", at(`"«03/02/2026|03/05/2026»"`), ""},
		{"another day", at(`"«02/03/2026|09/03/2026»"`), "0 value /at"},
		{"now with points", at(`"«02.03.2026 10:00|05.03.2026 14:30»"`), ""},
		{"yesterday with points", at(`"«02.03.2026 10:00|04.03.2026 14:30»"`), "0 value /at"},
		{"now as text with a fraction", at(`"«1772445600.509|1772721007.778»"`), ""},
		{"yesterday as text with a fraction", at(`"«1772445600.509|1772634607.778»"`), "0 value /at"},
		{"a week ago, as .NET writes it", at(`"/Date(«1771840800000|1772116207000»)/"`), ""},
		{"another week, as .NET writes it", at(`"/Date(«1771840800000|1771511407000»)/"`), "0 value /at"},
	})
}

func TestASeedingMakesTimesToComeButNoZone(t *testing.T) {
	const past = `"«2026-02-01T08:00:11Z|2026-02-04T11:40:30Z»"`
	judgetest.Check(t, []judgetest.Case{
		{"one to come", at(`[` + past + `,"«2026-05-01T08:00:11Z|2026-05-04T11:40:30Z»"]`), ""},
		{"one to come, a day off", at(`[` + past + `,"«2026-05-01T08:00:11Z|2026-05-05T11:40:30Z»"]`), "0 value /at/1"},
		{"all an hour later", at(`["2020-01-01T«08|09»:00:11Z","2021-01-01T«08|09»:00:11Z"]`), "0 value /at/0, 0 value /at/1"},
	})
}
