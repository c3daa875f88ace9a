package times_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestAgesInWords(t *testing.T) {
	soon := func(ages string) string {
		return `@«2026-03-02T10:00:00Z|2026-03-02T10:05:00Z» GET /a => {"age":"«` + ages + `»"}`
	}
	later := func(ages string) string {
		return `@«2026-03-02T10:00:00Z|2026-03-05T10:00:00Z» GET /a => {"age":"«` + ages + `»"}`
	}
	judgetest.Check(t, []judgetest.Case{
		{"just made", soon("now|2 seconds ago"), ""},
		{"one fixed time", later("2 days ago|5 days ago"), ""},
		{"one that is to come", later("in 9 days|in 6 days"), ""},
		{"a day off", soon("2 days ago|3 days ago"), "0 value /age"},
		{"an hour off", soon("just now|an hour ago"), "0 value /age"},
		{"from 1970", later("a second ago|56 years ago"), "0 value /age"},
		{"a length of time", soon("2 seconds|3 seconds"), "0 value /age"},
		{"other words for one age", soon("1 minute ago|a minute ago"), "0 value /age"},
	})
}

func TestATimeThatWasSentBeforeAnEmptyAnswer(t *testing.T) {
	const calls = `PUT /a {"due":"2031-09-01T00:00:00Z"} => null` + "\n" + `GET /a => {"due":"«2031-09-01|2031-08-31»T00:00:00Z"}`
	judgetest.Check(t, []judgetest.Case{{"a day early", calls, "1 value /due"}})
}
