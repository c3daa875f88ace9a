package collectionids_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestEntitiesOfSeveralKindsInOneAnswer(t *testing.T) {
	const (
		articles = `GET /articles => {"data":[{"type":"articles","id":"«1|3»","relationships":{"author":{"data":{"type":"people","id":"«1|2»"}}}}],` +
			`"included":[{"type":"people","id":"«1|2»","attributes":{"name":"Ann"}},{"type":"people","id":"«2|3»","attributes":{"name":"Bo"}},` +
			`{"type":"notes","id":"«1|4»","attributes":{"text":"Hm"}}]}` + "\n"
		search = `GET /search => [{"type":"book","id":«1|3»,"name":"Salt"},{"type":"writer","id":«1|2»,"name":"Ann"},{"type":"shop","id":«1|4»,"name":"Oak"}]` + "\n"
		graph  = `POST /graphql {"operationName":"Home","query":"query Home {a}"} => {"data":{"shelves":{"nodes":[{"id":«1|3»,"name":"A"}]},"shops":{"nodes":[{"id":«1|2»,"name":"B"}]}}}` + "\n"
		rpc    = `POST /rpc {"jsonrpc":"2.0","id":1,"method":"getAllTasks"} => {"jsonrpc":"2.0","id":1,"result":[{"id":«1|5»,"name":"A"},{"id":«2|6»,"name":"B"}]}` + "\n"
	)
	judgetest.Check(t, []judgetest.Case{
		{"JSON:API types have their own ids", articles, ""},
		{"and a relationship must follow them", articles + `GET /notes/«1|4» => {"data":{"type":"notes","id":"«1|4»","relationships":{"by":{"data":{"type":"people","id":"«1|3»"}}}}}`,
			"1 value /data/relationships/by/data/id"},
		{"search results have theirs", search + search, ""},
		{"and keep them", search + `GET /search => [{"type":"writer","id":«1|3»,"name":"Ann"}]`, "1 value /0/id"},
		{"a kind that is mere data hides no swap", `GET /users => [{"type":"a","id":«1|2»,"n":"x"},{"type":"b","id":«2|3»,"n":"y"}]` + "\n" +
			`GET /users => [{"type":"a","id":«1|3»,"n":"x"},{"type":"b","id":«2|2»,"n":"y"}]`, "1 value /0/id, 1 value /1/id"},
		{"lists side by side", `GET /home => {"shelves":[{"id":«1|3»,"name":"A"}],"shops":[{"id":«1|2»,"name":"B"}]}`, ""},
		{"an operation's fields", graph, ""},
		{"which other operations share", graph + `POST /graphql {"operationName":"GetShop","query":"query GetShop {a}"} => {"data":{"shop":{"id":«1|3»}}}`, "1 value /data/shop/id"},
		{"a JSON-RPC id is no entity's", rpc + `POST /rpc {"jsonrpc":"2.0","id":1,"method":"getNote"} => {"jsonrpc":"2.0","id":1,"result":{"task_id":«1|5»}}`, ""},
	})
}

func TestIDsOfOtherSpellings(t *testing.T) {
	const long, long2 = "«1198765432101234567|1198765439876543210»", "«1198765432101234567|1198765431111111111»"
	judgetest.Check(t, []judgetest.Case{
		{"long numbers", `GET /guilds => [{"id":` + long + `,"n":"a"}]` + "\n" + `GET /a => {"guild_id":` + long + `,"home":` + long + `}`, ""},
		{"are still one-to-one", `GET /guilds => [{"id":` + long + `,"n":"a"}]` + "\n" + `GET /a => {"guild_id":` + long2 + `}`, "1 value /guild_id"},
		{"short hex is all digits by chance", `GET /books => [{"id":"«1234|a1b2»","n":"a"},{"id":"«beef|5678»","n":"b"}]` + "\n" +
			`GET /books/«1234|a1b2» => {"id":"«1234|a1b2»","n":"a"}` + "\n" + `GET /books/«beef|5678» => {"bookId":"«1234|a1b2»"}`, ""},
		{"an id inside a word", `GET /a => {"id":"«k3x9a1|p7m2z8»","file":"img_«k3x9a1|p7m2z8»"}`, ""},
		{"wrapped object ids", `GET /a => {"_id":{"$oid":"«65a1f0c2e4b0a1b2c3d4e5f6|65a1f9d7e4b0ffb2c3d4a001»"}}`, ""},
		{"links with no id beside them", `GET /books => {"_links":{"self":{"href":"/books?page=0"}},"_embedded":{"books":[` +
			`{"n":"a","_links":{"self":{"href":"/books/«1|3»"}}},{"n":"b","_links":{"self":{"href":"/books/«2|4»"}}}]}}`, ""},
		{"bare ids in their own order teach nothing", `GET /a => {"ids":[«"1a7f3c9e","8b2d4e6f"|"3c5e7a9b","9d1f2b4c"»]}` + "\n" +
			`GET /b => [{"id":"«1a7f3c9e|9d1f2b4c»","n":"x"},{"id":"«8b2d4e6f|3c5e7a9b»","n":"y"}]`, ""},
		{"keys of which some are known", `GET /feeds/«552|210» => {"id":«552|210»}` + "\n" + `GET /a => {"reads":{"«552|210»":1,"«553|211»":2}}`, ""},
		{"must all move alike", `GET /feeds/«552|210» => {"id":«552|210»}` + "\n" + `GET /a => {"feeds":{"«552|210»":1,"«553|212»":2}}`,
			"1 missing-field /feeds/553, 1 extra-field /feeds/212"},
		{"a key of any name that both sides ask for", `POST /books => {"no":«5|9»,"key":"PRJ-«9|10»","name":"books/«5|9»"}` + "\n" +
			`GET /books/«5|9» => {}` + "\n" + `GET /keys/PRJ-«9|10» => {}`, ""},
		{"but not one that nobody does", `POST /books => {"no":«5|9»,"key":"PRJ-«9|10»","name":"books/«6|8»"}`, "0 value /no, 0 value /key, 0 value /name"},
		{"a number beside the id has its own series", `GET /posts => [{"id":«1|5»,"n":"a","uid":«1|2»}]`, ""},
		{"a name joined to id", judgetest.Books + `GET /a => [{"n":"a","bookid":«1|3»},{"n":"b","bookid":«2|5»}]`, "1 value /1/bookid"},
		{"rows that mention ids", judgetest.Books + `GET /log => [{"id":«1|5»,"text":"Lent book #«1|3»"},{"id":«2|6»,"text":"Lent book #«2|4»"}]`, ""},
		{"rows of short random ids", `GET /a => [{"id":"«k3x9a1b7c2d8e4f|p7m2z8q1w5e9r3t»","owner":"«abcde4ghijk1mno|zyxw7utsrqp2nml»","tag":"«a1b2c3d4e5f6g7h|h7g6f5e4d3c2b1a»","n":"a"}]`, ""},
		{"a repeated id pairs nothing", judgetest.Books + `GET /books => [{"id":«1|3»,"m":{"1":1}},{"id":«1|3»,"m":{"1":1}}]`, ""},
		{"a URL may start with a number", judgetest.Books + `POST /a {"u":"1://abcdefgh"} => {}`, ""},
	})
}

func TestDataIsNotTakenForIDs(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"digits in a string", judgetest.Books + `GET /a => {"zip":"«10115|20095»","also":"«10115|20095»","in":{"n":"«1|3»"}}`, "1 value /zip, 1 value /also, 1 value /in/n"},
		{"digits of a random id in the path", `GET /a/` + judgetest.UUIDs1 + ` => {"note":"«0|1» left"}`, "0 requests /path/2, 0 value /note"},
		{"one link out of step with the others", `GET /a => ["/rows/«1|11»","/rows/«2|12»","/rows/«4|15»","/rows/«6|16»","/rows/«7|17»"]`, "0 value /2"},
		{"a size in a path", `GET /a => ["/w/«200|300»/a.png","/w/«200|300»/b.png"]`, "0 value /0, 0 value /1"},
		{"a route that is no collection", judgetest.Books + `GET /books/«1|3»/balance => {"balance":«100|90»}`, "1 value /balance"},
		{"a field named like its own entity", `GET /votes => [{"id":«1|5»,"n":"a","vote":«3|4»}]`, "0 value /0/vote"},
		{"one number among ids that are text", `GET /users => [{"id":"` + judgetest.UUIDs1 + `","n":"a","role":«1|2»}]`, "0 value /0/role"},
		{"the key of some figures", `GET /stats => {"«404|500»":{"hits":3}}`, "0 missing-field /404, 0 extra-field /500"},
		{"figures that changed places", `GET /stats => {"2025":{"top":"«a|b»"},"2026":{"top":"«b|a»"}}`, "0 value /2025/top, 0 value /2026/top"},
		{"another entity than both asked for", `GET /books/7 => {"id":«7|9»,"n":"a"}`, "0 value /id"},
		{"unless the path names another field", `GET /books/7 => {"id":«7|9»,"number":7}`, ""},
		{"a word under a cursor's name", `GET /a => {"cursor":"«crosshair|progress»"}`, "0 value /cursor"},
	})
}
