package scalar

import (
	"strings"
	"testing"
	"time"
)

func TestEverySpellingOfOneInstant(t *testing.T) {
	want := time.Date(2026, 3, 2, 10, 5, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-03-02T10:05:00Z", "2026-03-02 10:05:00", "2026-03-02T12:05:00.000+02:00", "2026-03-02T05:05:00-0500", "2026-03-02 10:05",
		"1772445900", "1772445900000", "1772445900.0", "20260302T100500", "Mon, 02 Mar 2026 10:05:00", "02/Mar/2026:10:05:00",
		"March 2, 2026 at 10:05 am", "03/02/2026 10:05 AM", "02.03.2026, 10:05", "Mon, 02-Mar-2026 10:05:00", "Mon Mar 2 10:05:00 UTC 2026",
	} {
		if got := InstantsIn("(" + text + ")"); len(got) != 1 || !got[0].Equal(want) || got[0].Text != text {
			t.Errorf("%s is read as %v", text, got)
		}
	}
	for text, hour := range map[string]int{
		"2026-12-25 9:27:00": 9, "Fri, 25 Dec 2026 13:27:00 PM": 13, "25 Dec 2026 1:27 PM": 13, "25 Dec 2026 12:27 AM": 0,
	} {
		if got, ok := ReadInstant(text); !ok || got.Hour() != hour {
			t.Errorf("%s is read as %v", text, got.Time)
		}
	}
	if got := InstantsIn("2026-13-45T25:61:00Z 1772445900x 13/13/2026"); got != nil {
		t.Errorf("read %v", got)
	}
}

func FuzzInstantsIn(f *testing.F) {
	f.Add("Sent Mon, 02 Mar 2026 10:05:00 GMT, due 2026-03-09T10:00:00.5+01:00 or 1772445900.25")
	f.Add("2026-03-09T10:00:00.012345678-03:30")
	f.Add("0001-01-01T00:00:00Z")
	f.Fuzz(func(t *testing.T, text string) {
		if want, err := time.Parse(time.RFC3339, text); err == nil && IsTime(text) {
			if got, _ := ReadInstant(text); got.Format(time.RFC3339Nano) != want.Format(time.RFC3339Nano) {
				t.Errorf("%q is read as %v", text, got.Time)
			}
		}
		for _, found := range InstantsIn(text) {
			if found.Text == "" || !strings.Contains(text, found.Text) {
				t.Errorf("found %q in %q", found.Text, text)
			}
		}
	})
}
