package tokens_test

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestACredentialThatIsSentBack(t *testing.T) {
	inHeader := func(header, pointer string) evidence.Token {
		return evidence.Token{Header: header, Place: evidence.TokenPlace{Pointer: pointer}}
	}
	inField := func(field string) evidence.Token {
		return evidence.Token{Field: field, Place: evidence.TokenPlace{Pointer: "/token"}}
	}
	bearer := inHeader("Authorization", "/token")
	inPage := evidence.Token{Field: "_csrf", Place: evidence.TokenPlace{Pointer: "/page", Lead: "value='"}}
	admin, guest := signed(`{"sub":"9","role":"admin"}`), signed(`{"sub":"9","role":"guest"}`)
	const wrong = "0 value /token"
	for _, c := range []struct {
		name, answer string
		sent         evidence.Token
		want         string
	}{
		{"may be a counter", `{"token":"tok-«9|10»"}`, bearer, ""},
		{"or have several parts", `{"token":"«7:k3J9x0Qa|12:Zp4mW81c»"}`, bearer, ""},
		{"or go in a field", `{"token":"tok-«9|10»"}`, inField("refresh_token"), ""},
		{"or stand in a page", `{"page":"<input name='_csrf' value='«k3J9&#43;x0Qa|Zp4mW81cd»'>"}`, inPage, ""},
		{"whose other text is literal", `{"page":"<input name='_csrf' value='tok-«9|10»'>«Ann|Bo»"}`, inPage, "0 value /page"},
		{"is no blank", `{"token":"«k3J9x0Qa1|undefined»"}`, bearer, wrong},
		{"nor a word", `{"token":"«k3J9x0Qa|forbidden»"}`, bearer, wrong},
		{"nor cut", `{"token":"k3J9x0Qa1«bc|»"}`, bearer, wrong},
		{"nor edited", `{"token":"k3J9x0Qa«1|2»"}`, bearer, wrong},
		{"nor given a scheme", `{"token":"«k3J9x0Qa|Bearer Zp4mW81c»"}`, bearer, wrong},
		{"keeps its words", `{"token":"«admin.k3J9x0Qa|guest.Zp4mW81c»"}`, bearer, wrong},
		{"and whose it is", `{"token":"tok-«alice|bob»-1"}`, bearer, wrong},
		{"and its claims", `{"token":"«` + admin + `|` + guest + `»"}`, bearer, wrong},
		{"a project's key is none", `{"token":"PROJECT«1|2»"}`, inHeader("X-Project-Key", "/token"), wrong},
		{"nor is a coin", `{"token":"ERC«20|721»"}`, inField("token"), wrong},
		{"nor an offset", `{"token":"«20|25»"}`, inField("pageToken"), wrong},
		{"nor what the answer calls otherwise", `{"plan":"premium-«1|2»"}`, inHeader("Authorization", "/plan"), "0 value /plan"},
	} {
		t.Run(c.name, func(t *testing.T) {
			live, other := judgetest.Sides("GET /start => " + c.answer + "\nGET /me => {}")
			live.Records[1].Tokens = []evidence.Token{c.sent}
			if got := judgetest.Differences(judgetest.Run(t, live, other, compare.Options{})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
