package references_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestAReferenceIsHeldToWhatBothAskedFor(t *testing.T) {
	const rows = ` => [{"id":«1|5»,"shop_id":«12|13»}]`
	const wrong = "0 value /0/shop_id"
	const accounts = `GET /accounts => [{"id":«1|4»,"name":"a"},{"id":«2|5»,"name":"b"}]` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"in a path", `GET /shops/12/goods` + rows, wrong},
		{"each by its own", `GET /shops/«12|13»/goods` + rows, ""},
		{"by a key that is not the id", `GET /shops/12 => {"id":«12|13»,"no":12}` + "\n" + `GET /shops/12/goods` + rows, ""},
		{"in a nested filter", `GET /goods?filter[shop]=12` + rows, wrong},
		{"after an operator", `GET /goods?shop_id=eq.12` + rows, wrong},
		{"inside a filter's text", `GET /goods?q=shopId:12` + rows, wrong},
		{"a size is no id", `GET /goods?shop_limit=12` + rows, ""},
		{"a flag is none", `GET /goods?with_shop=1 => [{"id":«1|5»,"shop_id":«1|13»}]`, ""},
		{"an owner among the accounts", accounts + `GET /a => {"owner_id":«1|4»}`, ""},
		{"another of them", accounts + `GET /a => {"owner_id":«1|5»}`, "1 value /owner_id"},
	})
}

func TestAnObjectWithOnlyAnIDIsAReference(t *testing.T) {
	const users = `GET /users => [{"id":«1|41»,"name":"a"},{"id":«2|42»,"name":"b"}]` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"the same user", users + `GET /a => {"id":3,"lead":{"id":«1|41»}}`, ""},
		{"another user", users + `GET /a => {"id":3,"lead":{"id":«1|42»}}`, "1 value /lead/id"},
		{"of a kind that never shows", users + `GET /a => {"id":3,"lead":{"id":«1|7»}}`, ""},
	})
}
