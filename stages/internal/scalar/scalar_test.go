package scalar

import "testing"

func TestLooksRandom(t *testing.T) {
	for word, want := range map[string]bool{
		"x7k2m9": true, "1198765432101234567": true, "0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851": true,
		"bookTitle": false, "Salt-Road-2": false, "20260105": false, "a1b2": false,
	} {
		if got := LooksRandom(word, MinShortToken); got != want {
			t.Errorf("%s: got %v", word, got)
		}
	}
}

func TestAnEditIsNoFreshDraw(t *testing.T) {
	const token = "9f86d081884c7d659a2f"
	for other, want := range map[string]bool{
		"60303ae22b998861bce3": true, "9f86d081884c7d659a2e": false, "60303AE22B998861BCE3": false, "60303ae22b998861": false,
	} {
		if got := FreshDraws(token, other, MinToken); got != want {
			t.Errorf("%s: got %v", other, got)
		}
	}
}

func TestScanTime(t *testing.T) {
	for text, want := range map[string]string{
		"2026-01-05T06:30:43.070Z, then": "2026-01-05T06:30:43.070Z",
		"2024-02-29 06:30:43-0500":       "2024-02-29 06:30:43-0500",
		"2026-01-05T06:30:43+25:00":      "2026-01-05T06:30:43",
		"2026-02-29T06:30:43Z":           "",
		"2026-01-05T24:00:00Z":           "",
		"2026-01-05":                     "",
	} {
		if _, n := ScanTime(text); text[:n] != want {
			t.Errorf("%s: got %q, want %q", text, text[:n], want)
		}
	}
	if got, _ := ParseTime("2026-01-05T06:30:43.070Z"); got != (Timestamp{TimeFormat{'T', 'Z', 3}, true}) {
		t.Errorf("got %+v", got)
	}
}

func TestHasOrigin(t *testing.T) {
	for text, want := range map[string]bool{
		"https://a.test": true, "https://a.test/x": true, "https://a.test. And": true,
		"https://a.test.evil/": false, "https://a.test:81": false, "https://a.test@b": false,
	} {
		if got := HasOrigin(text, 0, "https://a.test"); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func FuzzScanTime(f *testing.F) {
	f.Add("2026-01-05T06:30:43.070+01:00")
	f.Fuzz(func(t *testing.T, text string) {
		if _, n := ScanTime(text); n > 0 && !IsTime(text[:n]) {
			t.Errorf("%q was scanned, and is no time", text[:n])
		}
	})
}
