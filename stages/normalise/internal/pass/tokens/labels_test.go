package tokens_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestALabelIsNoPartOfAToken(t *testing.T) {
	const run = `«x7K2mQ9aLp4Zr8Tb1Nc5|9mQaB3vX6kD0sW2yHe7J»`
	judgetest.Check(t, []judgetest.Case{
		{"one label", `POST /keys {} => {"id":«1|2»,"api_key":"sk_live_` + run + `"}`, ""},
		{"another label", `POST /keys {} => {"id":«1|2»,"api_key":"sk_«live|test»_` + run + `"}`, "0 value /api_key"},
		{"another version", `POST /a {} => {"to":"/v«2|1»/a/` + run + `"}`, "0 value /to"},
	})
}

func TestAnErrorMayHaveItsOwnStamp(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"in its message", `GET /a => 404 {"message":"Failed (` + judgetest.UUIDs1 + `)"}`, ""},
		{"a short one", `GET /a => 404 {"error_ref":"«NeHrVC1DwfA2|1yc1J9qd4uvY»"}`, ""},
		{"as its code", `GET /a => 404 {"code":"` + judgetest.UUIDs1 + `"}`, "0 value /code"},
		{"in a success", `GET /a => {"message":"Done (` + judgetest.UUIDs1 + `)"}`, "0 value /message"},
	})
}
