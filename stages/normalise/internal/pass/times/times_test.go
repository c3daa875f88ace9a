package times_test

import (
	"encoding/base64"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
	"github.com/fidelity/fidelity/stages/step"
)

// The other side runs three days and four and a half hours after the live one.
const (
	start  = "@«2026-03-02T10:00:00Z|2026-03-05T14:30:07Z» "
	minute = "@«2026-03-02T10:01:00Z|2026-03-05T14:31:07Z» "
	now    = "«2026-03-02T10:00:00Z|2026-03-05T14:30:07Z»"
	create = start + `POST /notes {"title":"a"} => {"id":«7|41»,"updated_at":"` + now + `"}` + "\n"
)

// at answers one call with a value in a field.
func at(value string) string { return start + `GET /a => {"at":` + value + `}` }

func token(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + encode([]byte(claims))
}

func TestEachExplanationAndAFaultThatItMustNotHide(t *testing.T) {
	issued := token(`{"sub":"ann","exp":1772449200}`)
	judgetest.Check(t, []judgetest.Case{
		{"each side's now", at(`"` + now + `"`), ""},
		{"now as 1970", at(`"«2026-03-02T10:00:00Z|1970-01-01T00:00:00Z»"`), "0 value /at"},
		{"a server's clock is three minutes ahead", at(`"«2026-03-02T10:00:00Z|2026-03-05T14:33:07Z»"`), ""},
		{"now in the wrong zone", at(`"«2026-03-02T10:00:00Z|2026-03-05T13:30:07Z»"`), "0 value /at"},
		{"a week from now", at(`"«2026-03-09T10:00:00Z|2026-03-12T14:30:07Z»"`), ""},
		{"a lifetime that changed", create + at(`«1772449200|1772724907»`), "1 value /at"},
		{"an impossible time", at(`"«2026-04-01T10:00:00Z|2026-13-45T25:61:00Z»"`), "0 value /at"},

		{"each client's own time", start + `POST /a {"due":"«2031-01-01T09:00:00Z|2032-05-05T10:00:00Z»"} => {"due":"«2031-01-01T09:00:00Z|2032-05-05T10:00:00Z»"}`, ""},
		{"a sent time a day off", start + `POST /a {"due":"2020-01-01T09:00:00Z"} => {"due":"2020-01-«01|04»T09:00:00Z"}`, "0 value /due"},
		{"an escaped one, off as the runs are", start + `POST /a?due=2031-01-01T09%3A00%3A00Z => {"due":"2031-01-«01T09:00:00|04T13:30:07»Z"}`, "0 value /due"},
		{"a sent time in a text", start + `POST /a {"due":"2031-01-01T09:00:00Z"} => {"say":"On 2031-01-«01|08»T09:00:00Z."}`, "0 value /say"},

		{"seeded anew", at(`["«2025-01-01T08:12:31Z|2025-01-20T03:40:09Z»","«2025-02-01T08:12:31Z|2025-02-20T03:40:09Z»"]`), ""},
		{"one fixed time changed", at(`["1985-12-10T00:00:00Z","«1990-07-01T00:00:00Z|1990-07-01T03:17:05Z»"]`), "0 value /at/1"},
		{"a fixed time a day early", at(`"«1990-07-01T00:00:00Z|1990-06-30T00:00:00Z»"`), "0 value /at"},

		{"an edit moves both", create + minute + `PUT /notes/«7|41» {} => {"id":«7|41»,"updated_at":"«2026-03-02T10:01:00Z|2026-03-05T14:31:07Z»"}`, ""},
		{
			"an edit moves one side only",
			create + minute + `PUT /notes/«7|41» {} => {"id":«7|41»,"updated_at":"«2026-03-02T10:01:00Z|2026-03-05T14:30:07Z»"}`,
			"1 value /updated_at",
		},
		{
			"two that changed order",
			at(`[{"t":"«2026-03-02T09:58:40Z|2026-03-05T14:28:27Z»"},{"t":"«2026-03-02T09:58:20Z|2026-03-05T14:28:47Z»"}]`),
			"0 value /at/1/t",
		},

		{"each side's today", at(`"Due «2026-03-02|2026-03-05»."`), ""},
		{"another date", at(`"«2026-03-02|2026-03-09»"`), "0 value /at"},
		{"now in parts", at(`{"year":2026,"month":3,"day":«2|5»,"hour":«10|14»,"minute":«0|30»}`), ""},
		{"another time in parts", at(`{"year":2026,"month":«3|4»,"day":2}`), "0 value /at/month"},
		{"a token for an hour", at(`"«` + issued + "|" + token(`{"sub":"ann","exp":1772724607}`) + `»"`), ""},
		{"a token issued expired", at(`"«` + issued + "|" + token(`{"sub":"ann","exp":1772717407}`) + `»"`), "0 value /at"},
	})
}

func TestATimeThatIsSentBackIsTranslated(t *testing.T) {
	var sent string
	spy := &step.Check{Name: "spy", Look: func(s *step.Normalised) []step.Remark {
		sent = s.Call.Request.Body.Text
		return nil
	}}
	judgetest.Diff(t, create+minute+`PUT /notes/«7|41» {"updated_at":"`+now+`"} => {}`, compare.Options{Checks: []*step.Check{spy}})
	if want := `{"updated_at":"2026-03-05T14:30:07Z"}`; sent != want {
		t.Errorf("the environment was sent %s, want %s", sent, want)
	}
}

func TestEveryPartOfATimeIsHeld(t *testing.T) {
	const long = start + `GET /notes => [{"id":«1234567890|41»,"title":"a"}]` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"now, after an id", create + at(`"Note «7|41» was saved at `+now+`"`), ""},
		{"a wrong time after an id", create + at(`"Note «7|41» is due «2020-12-25T11:27:00Z|2031-01-01T03:00:00Z»"`), "1 value /at"},
		{"a wrong expiry after an id", create + at(`"/notes/«7|41»?expires=«1772449200|1672449200»"`), "1 value /at"},
		{"an id that looks like a time", long + at(`"Note «1234567890|41» was saved at `+now+`"`), ""},
		{"a number that is a time on one side", at(`«1772449200|9999999999»`), "0 value /at"},
		{"the sign of a zone after minutes", at(`"2026-12-25T11:27«+|-»02:00"`), "0 value /at"},
		{"the character after minutes", at(`"2026-12-25 11:27«Z|x»"`), "0 value /at"},
		{"the other half of the day", at(`"25 Dec 2026 11:27 «AM|PM»"`), "0 value /at"},
		{"the same after a weekday", at(`"Fri, 25 Dec 2026 11:27:00 «AM|PM»"`), "0 value /at"},
		{"an hour after a month's whole name", at(`"25 December 2026 «11:27|18:00»"`), "0 value /at"},
		{"now in that form", at(`"«2 March 2026 10:00|5 March 2026 14:30»"`), ""},
		{"minutes after a weekday", at(`"Fri, 25 Dec 2026 «11:27|18:00»"`), "0 value /at"},
		{"an hour of one digit", at(`"2026/12/25 «9|3»:27:42"`), "0 value /at"},
		{"today at such an hour", at(`"«2026-03-02|2026-03-05» 9:30"`), ""},
	})
	for _, unread := range []string{`«4102444800|9999999999»`, `"«Fri|Mon», 25 Dec 2026 11:27:00 GMT"`} {
		if r := judgetest.Diff(t, at(unread), compare.Options{}); r.Probes[0].Unverified != 1 {
			t.Errorf("%s is not counted as unverified", unread)
		}
	}
}
