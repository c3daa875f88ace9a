package bodies_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func typed(mediaType, answer string) string {
	return "GET /books => " + answer + "\nContent-Type: " + mediaType + "\n"
}

func TestEachFormatAndAFaultInIt(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"JSON of another type", typed("text/javascript", `{"id":«1|9»,"n":"a"}`), ""},
		{"a fault in it", typed("text/javascript", `{"id":«1|9»,"n":"«a|b»"}`), "0 value /n"},
		{"a byte order mark on one side", "GET /a => «\ufeff|»{\"id\":«1|9»}", ""},
		{"JSON lines", typed("application/jsonl", `{"id":«1|8»,"n":"a"}⏎{"id":«2|9»,"n":"b"}`), ""},
		{"a line is lost", typed("application/jsonl", `{"id":«1|8»,"n":"a"}«⏎{"id":2,"n":"b"}|»`), "0 length"},
		{"events", typed("text/event-stream", `id: «1|7»⏎data: {"id":"`+judgetest.UUIDs1+`"}⏎⏎«: ping⏎⏎|»data: [DONE]`), ""},
		{"an event is renamed", typed("text/event-stream", `event: «add|put»⏎data: {"n":"a"}`), "0 value /0/event"},
		{"XML", typed("text/xml", `<books><book id="«1|9»"«| »><n>a</n></book></books>`) + `GET /books/«1|9» => {}`, ""},
		{"a fault in XML", typed("text/xml", `<book id="«1|9»"><price>«5|6»</price></book>`), "0 value /book/price"},
		{"another namespace", typed("text/xml", `<a xmlns="urn:«v1|v2»"/>`), "0 value /a/#namespace"},
		{"XML that is cut short", typed("text/xml", `<a><b/>«</a>|»`), "0 value"},
		{"a form", typed("application/x-www-form-urlencoded", `«id=1&n=a|n=a&id=9»`), ""},
		{"lines", judgetest.Books + typed("text/csv", `a⏎/books/«1|3»⏎b «c|d»⏎«|e⏎»f`), "1 value /line 3, 1 extra-field /new line 4"},
		{"a last line's end", typed("text/csv", `a⏎b«⏎|»`), "0 value /line 2"},
	})
}

func TestBatches(t *testing.T) {
	const (
		me, tags   = `{"query":"{me}"}`, `{"query":"{tags}"}`
		sum, least = `{"jsonrpc":"2.0","method":"sum","id":`, `{"jsonrpc":"2.0","method":"min","id":`
	)
	queries := `POST /graphql [«` + me + `,` + tags + `|` + tags + `,` + me + `»] => `
	calls := `POST /rpc [` + sum + `1},` + least + `2}] => `
	judgetest.Check(t, []judgetest.Case{
		{"queries in another order", queries + `[«{"data":1},{"data":2}|{"data":2},{"data":1}»]`, ""},
		{"answers that did not follow", queries + `[{"data":{"n":"a"}},{"data":{"n":"b"}}]`, "0 order"},
		{"answers out of order", calls + `[«{"id":1,"result":5},{"id":2,"result":2}|{"id":2,"result":2},{"id":1,"result":5}»]`, ""},
		{"results under each other's ids", calls + `[{"id":1,"result":«5|2»},{"id":2,"result":«2|5»}]`, "0 value /0/result, 0 value /1/result"},
		{"calls in another order", `POST /rpc [«` + sum + `1},` + least + `2}|` + least + `1},` + sum + `2}»] => [{"id":1,"result":«5|2»},{"id":2,"result":«2|5»}]`, ""},
	})
}
