package tokens_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestAKeyIsFreshAndADigestIsNot(t *testing.T) {
	const hashes = judgetest.Hashes1
	// Each live value is the MD5 of "abc" or "abd".
	upload := func(first, second, a, b string) string {
		return `POST /files {"c":"` + first + `"} => {"id":«1|5»,"mark":"` + a + `"}` + "\n" +
			`POST /files {"c":"` + second + `"} => {"id":«2|6»,"mark":"` + b + `"}`
	}
	const abc, abd = "«900150983cd24fb0d6963f7d28e17f72|60303ae22b998861bce3b28f33eec1be»", "«4911e516e5aa21d327512e0c8b197616|fcde2b2edba56bf408601fb721fe9b5c»"
	judgetest.Check(t, []judgetest.Case{
		{"the key of what a write made", `POST /a {} => {"ticket":"` + hashes + `","t":"a"}`, ""},
		{"a hash in its place", `POST /a {} => {"hash":"` + hashes + `","t":"a"}`, "0 value /hash"},
		{"a later member", `POST /a {} => {"t":"a","ticket":"` + hashes + `"}`, "0 value /ticket"},
		{"one UUID in an answer's notes", `GET /a => {"meta":{"txn":"` + judgetest.UUIDs1 + `"}}`, ""},
		{"one among its data", `GET /a => {"plan":{"txn":"` + judgetest.UUIDs1 + `"}}`, "0 value /plan/txn"},
		{"a mark for each file", upload("x", "y", abc, abd), ""},
		{"the digest of what was sent in base64", upload("YWJj", "YWJk", abc, abd), "0 value /mark, 1 value /mark"},
	})
}

func TestADigestAfterAnIDThatIsEqualElsewhere(t *testing.T) {
	charts := func(second string) string {
		return `GET /charts => [{"id":«1|5»,"t":"a","url":"/charts/«1|5»/` + judgetest.Hashes1 + `/"},{"id":«2|6»,"t":"b","url":"/charts/«2|6»/` + second + `/"}]`
	}
	judgetest.Check(t, []judgetest.Case{
		{"each differs", charts(judgetest.Hashes2), ""},
		{"one is equal", charts("2c26b46b68ffc68ff99b453c1d304134"), "0 value /0/url"},
	})
}

func TestAnErrorsShortReference(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"in an error", `GET /a => 404 {"logref":"«9a6656c9|f60b7d9b»"}`, ""},
		{"as its code", `GET /a => 404 {"code":"«9a6656c9|f60b7d9b»"}`, "0 value /code"},
	})
}
