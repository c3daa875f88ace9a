package model

import (
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

func TestCarryChangesOnlyWhatTheFormulaChanged(t *testing.T) {
	stored := parse(t, `{"href":"/a","count":7,"links":[{"to":"/a/x","note":"kept"}]}`)
	before := parse(t, `{"href":"/a","count":0,"links":[{"to":"/a/x"}]}`)
	after := parse(t, `{"href":"/b","count":0,"links":[{"to":"/b/x"}],"up":1}`)
	want := parse(t, `{"href":"/b","count":7,"links":[{"to":"/b/x","note":"kept"}],"up":1}`)
	if got := carry(stored, before, after); !jsonview.Equal(got, want) {
		t.Errorf("got %s, want %s", got.Raw(), want.Raw())
	}
}

func TestAClockIsSpelledAsItWasRead(t *testing.T) {
	for _, text := range []string{
		`"2026-03-02T09:00:01Z"`, `"2026-03-02T09:00:01.250+01:00"`, `"2026-03-02 09:00:01"`, `"2026-03-02T09:00:01.000123-0500"`,
		`"2026-03-02"`, `"Mon, 02 Mar 2026 09:00:01 GMT"`, `1772442001`, `1772442001250`, `"1772442001250"`,
		`1772442001.250`, `1772442001250.125`,
	} {
		instant, format, ok := ParseTime(parse(t, text))
		if got := format.Spell(instant).Raw(); !ok || got != text || instant.UTC().Format(time.DateOnly) != "2026-03-02" {
			t.Errorf("%s: read as %v (%t), spelled %s", text, instant, ok, got)
		}
	}
	for _, text := range []string{`"2026-13-02"`, `"on 2026-03-02"`, `17724420012`, `42`, `null`} {
		if _, _, ok := ParseTime(parse(t, text)); ok {
			t.Errorf("%s was read as a clock", text)
		}
	}
}

func TestFreshTokensAreAlikeDistinctAndRepeatable(t *testing.T) {
	for _, like := range []string{"1db8c21d-490e-4dfc-b19f-5acec5892379", "127312f1752542f79e08f6f72f68fa07"} {
		one, other := NewState(&Model{}), NewState(&Model{})
		first, second := one.draw(like), one.draw(like)
		if first == second || first != other.draw(like) || evidence.FormatRule(first) != evidence.FormatRule(like) {
			t.Errorf("like %s: drew %s and %s", like, first, second)
		}
	}
}
