package references_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestAReferenceBeforeItsTargetIsHeldToIt(t *testing.T) {
	const (
		ann, bo = "0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851", "7c90e2b5-1f3d-4a86-b0c7-d5e48a6f1392"
		staff   = `GET /staff => [{"id":"` + judgetest.UUIDs1 + `","name":"Ann"},{"id":"` + judgetest.UUIDs2 + `","name":"Bo"}]`
		crossed = "«" + ann + "|e83a5d17-690b-42cf-a7d1-5f2c8b04e96a»"
		back    = "«" + bo + "|1d2e9a70-c4b3-4f68-8e15-03b7c9f6a2d4»"
		relay   = `GET /staff => [{"id":"«VXNlcjo5|VXNlcjoxMA==»","name":"Ann"},{"id":"«VXNlcjo4|VXNlcjoxMQ==»","name":"Bo"}]`
	)
	goods := func(field, a, b string) string {
		return `GET /goods => [{"id":«1|5»,"t":"a","` + field + `":"` + a + `"},{"id":«2|6»,"t":"b","` + field + `":"` + b + `"}]` + "\n"
	}
	for _, field := range []string{"staff_id", "owner", "checker"} {
		both := "0 value /0/" + field + ", 0 value /1/" + field
		// Where the field was taken for ids, the list that contradicts it differs too.
		withList := both + ", 1 value /0/id"
		global := withList
		if field == "checker" {
			global = both
		}
		judgetest.Check(t, []judgetest.Case{
			{field + " is right", goods(field, judgetest.UUIDs1, judgetest.UUIDs2) + staff, ""},
			{field + " is swapped", goods(field, crossed, back) + staff, withList},
			{field + " is a global id", goods(field, "«VXNlcjo5|VXNlcjoxMA==»", "«VXNlcjo4|VXNlcjoxMQ==»") + relay, ""},
			{field + " is a swapped global id", goods(field, "«VXNlcjo5|VXNlcjoxMQ==»", "«VXNlcjo4|VXNlcjoxMA==»") + relay, global},
		})
	}
}

func TestNoTextRuleExcusesAnIDThatAReferenceContradicts(t *testing.T) {
	const shops = `GET /shops => [{"id":"«10081|10091»","name":"a"},{"id":"«10082|10092»","name":"b"}]`
	judgetest.Check(t, []judgetest.Case{
		{"right", `GET /a => {"shop":"«10081|10091»"}` + "\n" + shops, ""},
		{"wrong", `GET /a => {"shop":"«10081|10092»"}` + "\n" + shops, "1 value /0/id"},
	})
}

func TestWhatTheClientsSentExplainsANumber(t *testing.T) {
	const items = `GET /items => [{"sku":«1|2»,"name":"a"},{"sku":«2|3»,"name":"b"},{"sku":«3|4»,"name":"c"}]` + "\n"
	const stored = `PUT /docs/a {"keeper":«1|3»} =>` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"one key is asked by", items + `GET /items/«1|2» => {"sku":«1|2»,"name":"a"}`, ""},
		{"none is", items, "0 value /0/sku, 0 value /1/sku, 0 value /2/sku"},
		{"a write with no answer", stored + `GET /docs/a => {"keeper":«1|3»}`, ""},
		{"another than it sent", stored + `GET /docs/a => {"keeper":«1|4»}`, "1 value /keeper"},
	})
}
