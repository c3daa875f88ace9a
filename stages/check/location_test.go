package check_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestALocationNamesItsOwnSidesEntity(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"the same on both sides, though the ids differ", `POST /carts {} => 201 {"id":«4|5»}` + "\nLocation: /carts/4", "0 headers /location"},
		{"by another key", `POST /carts {} => 201 {"id":«4|5»,"number":4}` + "\nLocation: /carts/4", ""},
		{"a global id", "POST /carts {} =>\nLocation: /carts/«Q2FydDo5|Q2FydDoxMA%3D%3D»", ""},
		{"a global id of another type", "POST /carts {} =>\nLocation: /carts/«Q2FydDo5|VXNlcjoxMA%3D%3D»", "0 headers /location"},
	})
}

func TestTwoLongIDsNameOtherEntitiesUnderAnyName(t *testing.T) {
	const users = `GET /users => [{"id":«101|431»,"name":"Ann"},{"id":«102|432»,"name":"Bo"}]` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"one user", users + `POST /bans {"whom":«101|431»} => {}`, ""},
		{"two users", users + `POST /bans {"whom":«101|432»} => {}`, "1 requests /body/whom"},
		{"a quantity", users + `POST /bans {"days":«101|30»} => {}`, ""},
	})
}
