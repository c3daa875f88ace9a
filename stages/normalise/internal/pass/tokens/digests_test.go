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
