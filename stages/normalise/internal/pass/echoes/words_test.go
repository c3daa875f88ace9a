package echoes_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestTheWordsOfAMadeUpValue(t *testing.T) {
	const board = `POST /boards {"name":"Plan «473C98|C0BCD7»"} => `
	judgetest.Check(t, []judgetest.Case{
		{"in a slug", board + `{"slug":"plan-«473c98|c0bcd7»"}`, ""},
		{"in capitals on one side", board + `{"slug":"plan-«473c98|C0BCD7»"}`, "0 requests /body/name, 0 value /slug"},
		{"another slug", board + `{"slug":"plan-«473c98|c0bcd8»"}`, "0 requests /body/name, 0 value /slug"},
		{"of other cases as sent", `POST /a {"n":"user_«72i99|aKJP1»"} => {"say":"Hello user_«72i99|aKJP1»"}`, ""},
	})
}
