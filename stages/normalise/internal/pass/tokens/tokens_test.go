package tokens_test

import (
	"encoding/base64"
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestTokens(t *testing.T) {
	const doc = `GET /docs/a => {"_id":"a","rev":"1-` + judgetest.Hashes1 + `"}` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"shape alone excuses nothing", doc + `GET /b => {"key":"` + judgetest.UUIDs1 + `"}`, "0 value /rev, 1 value /key"},
		{"a token that is sent back is issued", doc + `PUT /docs/a?rev=1-` + judgetest.Hashes1 + ` => {"ok":true}`, ""},
		{"so is one that a write renews", doc + `PUT /docs/a => {"_id":"a","rev":"2-` + judgetest.Hashes2 + `"}`, ""},
		{"the text around it is literal", doc + `PUT /docs/a?rev=1-` + judgetest.Hashes1 + ` => {"_id":"a","rev":"«2|3»-` + judgetest.Hashes2 + `"}`, "1 value /rev"},
		{"it pairs one-to-one for the whole probe", doc + `PUT /docs/a?rev=1-` + judgetest.Hashes1 + ` => {}` + "\n" +
			`GET /docs/a => {"_id":"a","rev":"1-«9f86d081884c7d659a2feaa0c55ad015|fcde2b2edba56bf408601fb721fe9b5c»"}`, "2 value /rev"},
		{"two entities with new ids may have new tokens", `GET /a => [{"id":«1|5»,"n":"a","t":"` + judgetest.Hashes1 + `"},{"id":«2|6»,"n":"b","t":"` + judgetest.Hashes2 + `"}]`, ""},
		{"two with the same ids may not", `GET /a => [{"id":1,"n":"a","t":"` + judgetest.Hashes1 + `"},{"id":2,"n":"b","t":"` + judgetest.Hashes2 + `"}]`, "0 value /0/t, 0 value /1/t"},
		{"a cursor is opaque, and one-to-one", `GET /a => {"next":"/a?cursor=«cD0yMDI2LTEy%3D|cD0yMDI3LTAxLTA1»&n=1","next_cursor":"«cD0yMDI2LTEy=|cD0yMDI3LTAxLTA1»"}` + "\n" +
			`GET /b => {"next_cursor":"«cD0yMDI2LTEy=|cD0xOTk5LTAx»"}`, "1 value /next_cursor"},
		{"an issued field that is steady on named entities must stay so", doc + `PUT /docs/a?rev=1-` + judgetest.Hashes1 + ` => {}` + "\n" +
			`GET /docs => [{"_id":"b","rev":"1-` + judgetest.Hashes2 + `"},{"_id":"c","rev":"1-7d793037a0760186574b0282f2f435e7"}]`, "2 value /0/rev"},
		{"one changed checksum shows", `GET /a => [{"id":«1|5»,"n":"a","t":"` + judgetest.Hashes1 + `"},{"id":«2|6»,"n":"b","t":"2c26b46b68ffc68ff99b453c1d304134"}]`, "0 value /0/t"},
	})
}

func TestTokensThatClientsMeet(t *testing.T) {
	const wide = "«q7+Zk/3aB9x+Lm2/Qw8eR1tY|Hn4/pS6+dF0g/Jk5+Vc7bX2z»"
	ann := signed(`{"sub":"9","role":"admin","exp":1798198418}`)
	judgetest.Check(t, []judgetest.Case{
		{"a signed token that claims the same", `POST /login => {"t":"«` + ann + `|` + signed(`{"sub":"10","role":"admin","exp":1798199999}`) + `»"}`, ""},
		{"or not", `POST /login => {"token":"«` + ann + `|` + signed(`{"sub":"9","role":"guest","exp":1798199999}`) + `»"}`, "0 value /token"},
		{"a credential needs evidence like any token", `GET /me => {"api_key":"` + judgetest.Hashes1 + `"}`, "0 value /api_key"},
		{"a short code that is sent back", `POST /links => {"code":"«aB3dE9|Qx7Lm2»","u":"/s/«aB3dE9|Qx7Lm2»"}` + "\n" + `GET /s/«aB3dE9|Qx7Lm2» => {}`, ""},
		{"but no colour", `GET /a => [{"id":«1|5»,"n":"a","c":"«a1b2c3|d4e5f6»"},{"id":«2|6»,"n":"b","c":"«0a1b2c|3d4e5f»"}]`, "0 value /0/c, 0 value /1/c"},
		{"even if a body has it later", `GET /a => {"c":"«a1b2c3|d4e5f6»"}` + "\n" + `POST /a {"c":"a1b2c3"} => {}`, "0 value /c"},
		{"base64 may show twice", `GET /a => {"secret":"` + wide + `"}` + "\n" + `PUT /a {"secret":"` + wide + `"} => {"secret":"` + wide + `"}`, ""},
		{"and be a cursor", `GET /a => {"cursor":"«ab+c/d1==|xy/z+12345=»"}`, ""},
		{"each client's own value may come back", `POST /a {"k":"` + judgetest.Hashes1 + `"} => {"k":"` + judgetest.Hashes1 + `"}`, ""},
		{"one that both were given must", `POST /a {"k":"0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851"} => {"k":"` + judgetest.UUIDs1 + `"}`, "0 value /k"},
		{"an error may quote each side's own request", `GET /books/«7|9» => 404 {"error":"no row «7|9»"}`, ""},
		{"a signature follows its URL", `GET /a => {"u":"/f.png?Expires=179819«8418|9999»&Signature=«ab%2Bc1d2e3%3D|Zx9y8w7v6u5»"}`, ""},
		{"and may not change alone", `GET /a => {"u":"/f.png?Expires=1798198418&Signature=«ab%2Bc1d2e3%3D|Zx9y8w7v6u5»"}`, "0 value /u"},
	})
}

func signed(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + encode([]byte(claims))[8:24]
}
