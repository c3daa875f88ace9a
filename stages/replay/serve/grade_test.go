package serve_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/replay/serve"
)

func TestAnAnswerSaysItsGrade(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{}))
	recorded := c.want(200, "GET /api/notes", "")
	equal(t, recorded.Get("Fidelity-Grade"), "confirmed")
	equal(t, recorded.Get("Fidelity-Grade-Reason"), "")

	doubted := c.want(200, "GET /api/notes?caf%C3%A9%0A=1", "")
	equal(t, doubted.Get("Fidelity-Grade"), "assumed")
	contains(t, doubted.Get("Fidelity-Grade-Reason"), `the query name caf\u00e9\n was ignored`)
}
