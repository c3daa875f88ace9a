package echoes_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
	"github.com/fidelity/fidelity/stages/step"
)

func TestWhatWasSentMustComeBack(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"each side's own id", `POST /docs {"owner_id":«1|11»} => {"id":«5|7»,"owner_id":«1|11»}`, ""},
		{"another one", `POST /docs {"owner_id":«1|11»} => {"id":«5|7»,"owner_id":«1|12»}`, "0 requests /body/owner_id, 0 value /owner_id"},
		{"under another spelling", `POST /docs {"ownerId":3} => {"id":«5|7»,"owner":{"id":«3|4»}}`, "0 value /owner/id"},
		{"in a filter", `GET /bills?client=12 => [{"n":"a","client_id":«12|13»}]`, "0 value /0/client_id"},
		{"two that changed places", `POST /moves {"from_id":101,"to_id":202} => {"from_id":«101|202»,"to_id":«202|101»}`, "0 value /from_id, 0 value /to_id"},
		{"a text, in a later answer", "PUT /firms/a {\"vat_id\":\"DE123\"} => {}\nGET /firms/a => {\"vat_id\":\"DE«123|999»\"}", "1 value /vat_id"},
		{"a number, in a later answer", "PUT /docs/a {\"team_id\":4} => {}\nGET /docs/a => {\"team_id\":«4|6»}", "1 value /team_id"},
		{"an id that both servers replace", `POST /docs {"id":1} => {"id":«5|7»}`, ""},
		{"an id that one server replaces", `POST /docs {"id":"a-1"} => {"id":"«a-1|b-7»"}`, "0 value /id"},
		{"one value under another name", `POST /docs {"copies":5} => {"id":«5|7»,"copies":5}`, ""},
		{"the key of the path", judgetest.Books + `GET /issues/3 => {"id":«14|24»,"issue_id":«3|4»}`, "1 value /issue_id"},
		{"another field that has the key by chance", `GET /books/3 => {"id":3,"shelf_id":«3|13»,"maker":{"id":«2|8»}}`, ""},
	})
}

func TestAUsersExcuseStandsThoughOnlyOneSideEchoes(t *testing.T) {
	anyCase := &step.Pass{Name: "any-case", Excuse: func(p *step.Place) bool {
		live, env := p.Values()
		return strings.EqualFold(live.Text(), env.Text())
	}}
	const calls = `POST /users {"mail":"Ann@a.test"} => {"mail":"«ann|Ann»@a.test"}`
	if got := judgetest.Differences(judgetest.Diff(t, calls, compare.Options{With: []*step.Pass{anyCase}})); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestACallsOwnID(t *testing.T) {
	call := func(sent, got string) string {
		return `POST /rpc {"jsonrpc":"2.0","id":` + sent + `,"method":"book.count"} => {"jsonrpc":"2.0","id":` + got + `,"result":5}` + "\n"
	}
	judgetest.Check(t, []judgetest.Case{
		{"each client numbers its calls", call("«1|41»", "«1|41»") + call("«2|1»", "«2|1»"), ""},
		{"or names them", call(`"«a|b»"`, `"«a|b»"`), ""},
		{"it is not given back", call("1", "«1|77»"), "0 value /id"},
		{"it is given back as a string", call("1", `«1|"1"»`), "0 value /id"},
		{"a bare count is no id", judgetest.Books + `POST /rpc {"jsonrpc":"2.0","id":1,"method":"book.count"} => {"jsonrpc":"2.0","id":1,"result":«1|3»}`, "1 value /result"},
	})
}

func TestMadeUpValues(t *testing.T) {
	const made = `POST /users {"mail":"«ann4821|ann9377»@a.test","name":"«Ann Lee|Bo Ray»"} => {"mail":"«ann4821|ann9377»@a.test"}` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"come back", made + `GET /me => {"mail":"«ann4821|ann9377»@a.test","name":"«Ann Lee|Bo Ray»"}`, ""},
		{"come back inside other text", made + `GET /me => {"slug":"«ann-lee|bo-ray»","text":"Hello, «Ann|Bo»"}`, ""},
		{"one side gives the other's", made + `GET /me => {"mail":"«ann4821|ann9378»@a.test"}`, "1 value /mail"},
		{"one side changes its case", made + `GET /me => {"text":"Hello, «Ann|BO»"}`, "1 value /text"},
		{"a choice is not made up", `PUT /a {"state":"«open|closed»"} => {"state":"«open|closed»"}`, "0 requests /body/state, 0 value /state"},
		{"nor is an amount", `PUT /a {"sum":«10.50|99.00»} => {"sum":«10.50|99.00»}`, "0 requests /body/sum, 0 value /sum"},
	})
}
