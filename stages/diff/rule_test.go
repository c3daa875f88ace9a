package diff_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/diff"
)

func FuzzParseRule(f *testing.F) {
	for _, seed := range []string{"/a/*", "order get_books:", "GET /books/{id}.json:/**/etag", "a b c:/d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := diff.ParseRule(text)
		if err == nil && rule.String() != text || err != nil && !strings.HasPrefix(err.Error(), "ignore rule ") {
			t.Errorf("%q gave %q, %v", text, rule, err)
		}
	})
}
