package embedded_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestOtherSpellingsOfAnID(t *testing.T) {
	const sets = `GET /sets => [{"id":«699|241»,"n":"a"}]` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"padded", `GET /a => {"id":«7|41»,"number":"ORD-«000007|000041»"}`, ""},
		{"padded, and another's", `GET /a => {"id":«7|41»,"number":"ORD-«000007|000042»"}`, "0 value /number"},
		{"padded otherwise", `GET /a => {"id":«7|41»,"number":"ORD-«000007|0041»"}`, "0 value /number"},
		{"after an escape", `GET /a => {"id":«14|15»,"u":"/x?q=id%3A%20«14|15»%7D"}`, ""},
		{"another escape", `GET /a => {"id":«20|21»,"u":"/x?q=%«20|21»"}`, "0 value /u"},
		{"with no name before it", sets + `GET /a => {"source":"«699|241»__table"}`, ""},
		{"one that is no id", sets + `GET /a => {"source":"«699|242»__table"}`, "1 value /source"},
		{"a count after its noun", judgetest.Writers + `POST /a => {"text":"Deleted writers: «3|4»"}`, "1 value /text"},
		{"a count before it", `GET /a => {"id":«3|4»,"text":"It has «3|4» pages"}`, "0 value /text"},
		{"an id before a verb", `GET /a => {"id":«3|4»,"text":"Order «3|4» ships today"}`, ""},
	})
}
