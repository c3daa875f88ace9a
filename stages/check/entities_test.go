package check_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestABareIDIsOfTheCallsKind(t *testing.T) {
	const users = `GET /users => [{"id":«1|11»,"name":"a"},{"id":«2|12»,"name":"b"}]` + "\n"
	remove := func(id string) string {
		return users + `POST /graphql {"query":"mutation($id:ID){deleteUser(id:$id)}","variables":{"id":` + id + `}} => {"data":{"deleteUser":true}}`
	}
	judgetest.Check(t, []judgetest.Case{
		{"the same users", users + `POST /users/purge {"ids":[«1|11»]} => {}`, ""},
		{"other users", users + `POST /users/purge {"ids":[«1|12»]} => {}`, "1 requests /body/ids/0"},
		{"one user's tags", users + `POST /users/«1|11»/tags {"ids":[«1|12»]} => {}`, ""},
		{"the same argument", remove("«1|11»"), ""},
		{"another", remove("«1|12»"), "1 requests /body"},
	})
}

func TestWhetherMoreFollowIsAPagingHeader(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{{"no more", "GET /a => []\nX-Has-More: «true|false»", "0 headers /x-has-more"}})
}
