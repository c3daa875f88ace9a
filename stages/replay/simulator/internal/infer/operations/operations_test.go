package operations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/operations"
)

// rpc spells out each line "METHOD PARAMS -> RESULT" as a call of JSON-RPC.
func rpc(lines ...string) (capture string) {
	for _, line := range lines {
		call, result, _ := strings.Cut(line, " -> ")
		method, params, _ := strings.Cut(call, " ")
		capture += fmt.Sprintf(`POST /rpc {"jsonrpc":"2.0","id":1,"method":%q,"params":%s} => 200 {"result":%s}`+"\n", method, params, result)
	}
	return capture
}

const (
	list = `listBooks {} -> [{"id":7,"title":"Tides","seen":false},{"id":8,"title":"Winds","seen":false}]`
	get  = `getBook {"id":7} -> {"id":7,"title":"Tides","seen":false}`
	trpc = `GET /trpc/book?input={"id":7} => 200 {"result":{"data":3}}
		POST /trpc/getKey {} => 200 {"result":{"data":4}}`
)

func TestRules(t *testing.T) {
	var cases []infertest.Case
	add := func(rule, capture, want string) {
		cases = append(cases, infertest.Case{Rule: rule, Capture: capture, Want: "route " + want})
	}
	add("declared-write", trpc, "getKey: writes => may write")
	add("declared-read", trpc, "book: writes => only reads")
	add("write-by-change", rpc(get, `readBook {"id":7} -> true`, strings.Replace(get, "false", "true", 1)), "readBook: writes => may write")
	add("write-by-removal", rpc(get, strings.Replace(get, "getBook", "shredBook", 1), `getBook {"id":7} -> null`), "shredBook: writes => may write")
	add("read-by-repetition", rpc(list, strings.Replace(list, "list", "open", 1)), "openBooks: writes => only reads")
	add("updates-row", rpc(list, `getChapter {"book_id":7,"part":1} -> {"part":1,"book_id":7,"title":"Ebb"}`,
		`getChapter {"book_id":8,"part":1} -> {"part":1,"book_id":8,"title":"Ebb"}`,
		`listChapters {} -> [{"part":1,"book_id":7,"title":"Ebb"},{"part":1,"book_id":8,"title":"Ebb"}]`,
		`updateChapter {"book_id":7,"part":1,"title":"Flow"} -> true`), "updateChapter: address => is PATCH /books/{book_id}/chapters/{part}")
	add("read-by-verb", rpc(list), "listBooks: writes => only reads")
	add("write-by-verb", rpc(`createAccount {"name":"ann"} -> true`), "createAccount: writes => may write")
	add("write-by-verb", rpc(`getOrCreateTag {"name":"sea"} -> 3`), "getOrCreateTag: writes => may write")
	add("read-by-rows", rpc(`book {"id":7} -> {"id":7,"title":"Tides"}`), "book: writes => only reads")
	add("write-by-default", rpc(`frobnicate {"level":3} -> true`), "frobnicate: writes => may write")

	add("reads-row", rpc(get), "getBook: address => is GET /books/{id}")
	add("reads-row", rpc(list, `getBookByTitle {"text":"Tides"} -> {"id":7,"title":"Tides"}`), "getBookByTitle: address => is GET /books/by-title/{text}")
	add("reads-unlisted-row", rpc(`getText {"padID":"notes"} -> {"text":"Tides"}`), "getText: address => is GET /pads/{padID}")
	add("lists-rows", rpc(list), "listBooks: address => is GET /books")
	add("reads-below-row", rpc(list, `getChapters {"book_id":7} -> [{"id":1,"pages":9}]`), "getChapters: address => is GET /books/{book_id}/chapters")
	add("creates-row", rpc(get, `buyBook {"title":"Winds"} -> 8`, list), "buyBook: address => is POST /books")
	add("removes-row", rpc(get, `shredBook {"id":7} -> true`, `getBook {"id":7} -> null`), "shredBook: address => is DELETE /books/{id}")
	add("removes-row", rpc(list, `book.remove {"where":{"id":7}} -> true`), "book.remove: address => is DELETE /books/{where.id}")
	add("updates-row", rpc(list, `updateBook {"input":{"id":7,"title":"Ebb"}} -> true`), "updateBook: address => is PATCH /books/{id}")
	add("operates-on-row", rpc(list, `pins.remove {"book_id":7} -> true`), "pins.remove: address => is POST /books/{book_id}/pins-remove")
	add("stands-alone", rpc(`setSettings {"theme":"dark"} -> true`), "setSettings: address => is PATCH /settings")

	add("argument-lists-members", rpc(`listBooks {"output":["title"]} -> [{"id":7,"title":"Tides"}]`),
		"listBooks: argument/output => output lists the members to show")
	add("argument-adds-member", rpc(list, `listBooks {"withTags":true} -> [{"id":7,"title":"Tides","tags":[]}]`),
		"listBooks: argument/withTags => withTags adds tags")
	add("argument-filters", rpc(`listBooks {"search":{"title":"ide"}} -> [{"id":7,"title":"Tides"}]`),
		"listBooks: argument/search => search is a filter")
	add("digest-of-list", rpc(list, `countBooks {} -> 2`), "countBooks: digest => gives the number or the keys of what listBooks lists")
	infertest.CheckRules(t, "digests", operations.Rules(), cases)
}

func TestADigestThatTheCaptureContradictsIsNotUsed(t *testing.T) {
	for _, d := range infertest.Through(t, "digests", rpc(list, `countBooks {} -> 5`)).Decisions {
		if d.By == "digest-of-list" {
			t.Errorf("five was taken for the number of two books: %s", d.Text)
		}
	}
}
