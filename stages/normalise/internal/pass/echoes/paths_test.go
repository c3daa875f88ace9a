package echoes_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestEachClientGoesOnByItsOwnName(t *testing.T) {
	const create = `POST /users {"login":"«qa_x7|qa_k2»"} => {"login":"«qa_x7|qa_k2»"}` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"in a path", create + `GET /users/«qa_x7|qa_k2» => {"login":"«qa_x7|qa_k2»"}`, ""},
		{"a name that it never gave", create + `GET /users/«qa_x7|root» => {}`, "1 not-served"},
		{"calls numbered from 0", `POST /rpc {"jsonrpc":"2.0","id":«0|1»,"method":"a"} => {"jsonrpc":"2.0","id":«0|1»,"result":1}`, ""},
		{"a number that does not come back", `POST /rpc {"jsonrpc":"2.0","id":0,"method":"a"} => {"jsonrpc":"2.0","id":«0|1»,"result":1}`, "0 value /id"},
	})
}
