package pointer_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/internal/pointer"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, pointer string
		matches, covers  bool
	}{
		{"/id", "/id", true, true}, {"/id", "/idle", false, false}, {"/id", "", false, false}, {"/id", "/id/0", false, true},
		{"", "", true, true}, {"", "/a", false, true}, {"/", "/", true, true}, {"/*", "/a/b", false, true},
		{"/*_at", "/seen_at", true, true}, {"/a*b*a", "/aba", true, true}, {"/ab*ba", "/aba", false, false},
		{"/**/id", "/id", true, true}, {"/**/a/b", "/a/a/a/b", true, true}, {"/**/a/b", "/a/c/b", false, false},
		{"/a~1b", "/a~1b", true, true}, {"/a~1b", "/a/b", false, false},
	} {
		p, err := pointer.Parse(c.pattern)
		if err != nil || p.Matches(c.pointer) != c.matches || p.Covers(c.pointer) != c.covers {
			t.Errorf("%+v: matches %v, covers %v, %v", c, p.Matches(c.pointer), p.Covers(c.pointer), err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("/**/a*/~0", "/b/ab/~0")
	f.Fuzz(func(t *testing.T, pattern, other string) {
		p, err := pointer.Parse(pattern)
		if err != nil {
			return
		}
		if other = "/" + other; !p.Matches(strings.ReplaceAll(pattern, "*", "x")) || p.Matches(other) && !p.Covers(other+"/below") {
			t.Errorf("%q does not match its own instance, or does not cover %q", pattern, other)
		}
	})
}
