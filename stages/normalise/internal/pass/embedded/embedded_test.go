package embedded_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestEmbeddedIDs(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"the word before names the collection", judgetest.Writers + judgetest.Books + `GET /a => {"u":"/writers/«1|2»/books/«1|3»?writer_id=«2|3»"}`, ""},
		{"another collection's pair does not do", judgetest.Writers + judgetest.Books + `GET /a => {"u":"/books/«1|2»"}`, "2 value /u"},
		{"the entity's own id needs no word", `GET /a => {"link":"/p#c-«7|12»","id":«7|12»}`, ""},
		{"the request's id may be in an error", judgetest.Books + `GET /books/«2|4» => 404 {"error":"no row «2|4»"}`, ""},
		{"other digits are text", judgetest.Writers + `GET /a => {"note":"«1|2» left"}`, "1 value /note"},
		{"the text between is literal", judgetest.Books + `GET /a => {"u":"/books/«1|3»/«a|b»"}`, "1 value /u"},
		{"a part of a number is no id", judgetest.Books + `GET /a => {"u":"/books/«11|13»"}`, "1 value /u"},
		{"a random id stands anywhere", `GET /a => {"id":"` + judgetest.UUIDs1 + `","f":"x-` + judgetest.UUIDs1 + `.png"}`, ""},
	})
}
