package revalidation_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestA304StandsForWhatItRevalidates(t *testing.T) {
	const first = `GET /a => {"n":1}` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"on the live side", first + `GET /a => «304 |200 »{"n":1}`, ""},
		{"on the other", first + `GET /a => «200 |304 »{"n":1}`, ""},
		{"a stale one", first + `GET /a => «200 {"n":2}|304 {}»`, "1 value /n"},
		{"of an answer before the recording", `GET /a => «200 |304 »{"n":1}`, ""},
		{"against an error", first + `GET /a => «404 |304 »{"n":1}`, "1 status"},
		{"to a write", `PUT /a => «200 |304 »null`, "0 status"},
	})
}
