package compare_test

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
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
	check(t, compare.Options{}, []judgeCase{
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
	check(t, compare.Options{}, []judgeCase{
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
		{"a name joined to id", books + `GET /a => [{"n":"a","bookid":«1|3»},{"n":"b","bookid":«2|5»}]`, "1 value /1/bookid"},
		{"rows that mention ids", books + `GET /log => [{"id":«1|5»,"text":"Lent book #«1|3»"},{"id":«2|6»,"text":"Lent book #«2|4»"}]`, ""},
		{"rows of short random ids", `GET /a => [{"id":"«k3x9a1b7c2d8e4f|p7m2z8q1w5e9r3t»","owner":"«abcde4ghijk1mno|zyxw7utsrqp2nml»","tag":"«a1b2c3d4e5f6g7h|h7g6f5e4d3c2b1a»","n":"a"}]`, ""},
		{"a repeated id pairs nothing", books + `GET /books => [{"id":«1|3»,"m":{"1":1}},{"id":«1|3»,"m":{"1":1}}]`, ""},
		{"a URL may start with a number", books + `POST /a {"u":"1://abcdefgh"} => {}`, ""},
	})
}

func TestDataIsNotTakenForIDs(t *testing.T) {
	check(t, compare.Options{}, []judgeCase{
		{"digits in a string", books + `GET /a => {"zip":"«10115|20095»","also":"«10115|20095»","in":{"n":"«1|3»"}}`, "1 value /zip, 1 value /also, 1 value /in/n"},
		{"digits of a random id in the path", `GET /a/` + uuids1 + ` => {"note":"«0|1» left"}`, "0 value /note"},
		{"one link out of step with the others", `GET /a => ["/rows/«1|11»","/rows/«2|12»","/rows/«4|15»","/rows/«6|16»","/rows/«7|17»"]`, "0 value /2"},
		{"a size in a path", `GET /a => ["/w/«200|300»/a.png","/w/«200|300»/b.png"]`, "0 value /0, 0 value /1"},
		{"a route that is no collection", books + `GET /books/«1|3»/balance => {"balance":«100|90»}`, "1 value /balance"},
		{"a field named like its own entity", `GET /votes => [{"id":«1|5»,"n":"a","vote":«3|4»}]`, "0 value /0/vote"},
		{"one number among ids that are text", `GET /users => [{"id":"` + uuids1 + `","n":"a","role":«1|2»}]`, "0 value /0/role"},
		{"the key of some figures", `GET /stats => {"«404|500»":{"hits":3}}`, "0 missing-field /404, 0 extra-field /500"},
		{"figures that changed places", `GET /stats => {"2025":{"top":"«a|b»"},"2026":{"top":"«b|a»"}}`, "0 value /2025/top, 0 value /2026/top"},
		{"another entity than both asked for", `GET /books/7 => {"id":«7|9»,"n":"a"}`, "0 value /id"},
		{"unless the path names another field", `GET /books/7 => {"id":«7|9»,"number":7}`, ""},
		{"a word under a cursor's name", `GET /a => {"cursor":"«crosshair|progress»"}`, "0 value /cursor"},
	})
}

func signed(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + encode([]byte(claims))[8:24]
}

func TestTokensThatClientsMeet(t *testing.T) {
	const wide = "«q7+Zk/3aB9x+Lm2/Qw8eR1tY|Hn4/pS6+dF0g/Jk5+Vc7bX2z»"
	ann := signed(`{"sub":"9","role":"admin","exp":1798198418}`)
	check(t, compare.Options{}, []judgeCase{
		{"a signed token that claims the same", `POST /login => {"t":"«` + ann + `|` + signed(`{"sub":"10","role":"admin","exp":1798199999}`) + `»"}`, ""},
		{"or not", `POST /login => {"token":"«` + ann + `|` + signed(`{"sub":"9","role":"guest","exp":1798199999}`) + `»"}`, "0 value /token"},
		{"a credential needs evidence like any token", `GET /me => {"api_key":"` + hashes1 + `"}`, "0 value /api_key"},
		{"a short code that is sent back", `POST /links => {"code":"«aB3dE9|Qx7Lm2»","u":"/s/«aB3dE9|Qx7Lm2»"}` + "\n" + `GET /s/«aB3dE9|Qx7Lm2» => {}`, ""},
		{"but no colour", `GET /a => [{"id":«1|5»,"n":"a","c":"«a1b2c3|d4e5f6»"},{"id":«2|6»,"n":"b","c":"«0a1b2c|3d4e5f»"}]`, "0 value /0/c, 0 value /1/c"},
		{"even if a body has it later", `GET /a => {"c":"«a1b2c3|d4e5f6»"}` + "\n" + `POST /a {"c":"a1b2c3"} => {}`, "0 value /c"},
		{"base64 may show twice", `GET /a => {"secret":"` + wide + `"}` + "\n" + `PUT /a {"secret":"` + wide + `"} => {"secret":"` + wide + `"}`, ""},
		{"and be a cursor", `GET /a => {"cursor":"«ab+c/d1==|xy/z+12345=»"}`, ""},
		{"each client's own value may come back", `POST /a {"k":"` + hashes1 + `"} => {"k":"` + hashes1 + `"}`, ""},
		{"one that both were given must", `POST /a {"k":"0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851"} => {"k":"` + uuids1 + `"}`, "0 value /k"},
		{"an error may quote each side's own request", `GET /books/«7|9» => 404 {"error":"no row «7|9»"}`, ""},
		{"a signature follows its URL", `GET /a => {"u":"/f.png?Expires=179819«8418|9999»&Signature=«ab%2Bc1d2e3%3D|Zx9y8w7v6u5»"}`, ""},
		{"and may not change alone", `GET /a => {"u":"/f.png?Expires=1798198418&Signature=«ab%2Bc1d2e3%3D|Zx9y8w7v6u5»"}`, "0 value /u"},
	})
}

func TestTimesOfOtherSpellings(t *testing.T) {
	check(t, compare.Options{}, []judgeCase{
		{"epochs under more names", `GET /a => {"exp":179819«8418|9999»,"last_seen":179819«8418|9999»}`, ""},
		{"a compact time", `GET /a => {"v":"20260105T06«3000|4512»"}`, ""},
		{"rows that hold little but times", `GET /a => [{"id":«1|5»,"a":"Fri, 25 Dec 2026 11:27:«42|59» GMT"}]`, ""},
	})
	live, other := sides(`GET /a => {"login":179819«8418|9999»,"file":"179819«8418|9999»123-a.png","serial":159819«8418|9999»}`)
	live.Records[0].Start = time.Unix(1798198500, 0)
	if got := differences(run(t, recorded(other), compare.Options{}, live)); got != "0 value /serial" {
		t.Errorf("epochs about the time of the call: %q", got)
	}
}

func TestAnAbortedCallDoesNotTakeTheRetrysPlace(t *testing.T) {
	for _, abortedLive := range []bool{true, false} {
		twice, once := sides(`«GET /a => 1` + "\n" + `|»GET /a => 2`)
		twice.Records[0].Status = 0
		live, other, leftovers := once, twice, 1
		if abortedLive {
			live, other, leftovers = twice, once, 0
		}
		if r := run(t, recorded(other), compare.Options{}, live); differences(r) != "" || r.Summary.Leftovers != leftovers {
			t.Errorf("aborted on the live side %v: %q and %d leftovers", abortedLive, differences(r), r.Summary.Leftovers)
		}
	}
}

func TestABodyThatTheOtherRecordingLacksIsNotEmpty(t *testing.T) {
	live, other := sides(`GET /a => {"n":1}`)
	other.Records[0].Response = evidence.Body{Kind: evidence.UnrecordedBody}
	if r := run(t, recorded(other), compare.Options{}, live); differences(r) != "" || r.Summary.Normalised.UnobservedBodies != 1 {
		t.Errorf("got %q and %+v", differences(r), r.Summary.Normalised)
	}
	if got := differences(run(t, recorded(other), compare.Options{Strict: true}, live)); got != "0 value" {
		t.Errorf("strict: %q", got)
	}
}
