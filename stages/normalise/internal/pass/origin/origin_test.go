package origin_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestOrigin(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"each side's own", judgetest.Books + `GET /a => {"u":"see «https://live.test|http://other.test:8080»/books/«1|3»"}`, ""},
		{"no other", `GET /a => {"u":"«https://live.test|http://third.test»/x"}`, "0 value /u"},
		{"no longer host", `GET /a => {"u":"«https://live.test|http://other.test:8080».evil/x"}`, "0 value /u"},
	})
}
