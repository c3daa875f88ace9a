package collectionids_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestReferencesAreBoundByTheirValues(t *testing.T) {
	const (
		users = `GET /users => [{"id":«1|11»,"n":"a"},{"id":«2|12»,"n":"b"},{"id":«3|13»,"n":"c"}]` + "\n"
		near  = `GET /users => [{"id":«1|3»,"n":"a"},{"id":«2|4»,"n":"b"},{"id":«3|5»,"n":"c"}]` + "\n"
		same  = `GET /orgs => [{"id":1,"n":"a"},{"id":2,"n":"b"}]` + "\n"
	)
	docs := func(name, first, second string) string {
		return `GET /docs => [{"id":«50|70»,"t":"p","` + name + `":` + first + `},{"id":«51|71»,"t":"q","` + name + `":` + second + "}]\n"
	}
	judgetest.Check(t, []judgetest.Case{
		{"rightly", users + docs("keeper_id", "«1|11»", "«2|12»"), ""},
		{"swapped", users + docs("keeper_id", "«1|12»", "«2|11»"), "1 value /0/keeper_id, 1 value /1/keeper_id"},
		{"swapped, before their targets", docs("owner", "«1|12»", "«2|11»") + users, "0 value /0/owner, 0 value /1/owner"},
		{"all off by one", users + docs("keeper_id", "«2|13»", "«3|14»"), "1 value /0/keeper_id, 1 value /1/keeper_id"},
		{"to a table that is never shown", users + docs("shelf_id", "«1|41»", "«2|42»"), ""},
		{"to one whose ids overlap by chance", near + docs("shelf_id", "«1|4»", "«2|5»"), ""},
		{"an owner is a user, where ids overlap too", near + docs("owner_id", "«1|4»", "«2|5»"), "1 value /0/owner_id, 1 value /1/owner_id"},
		{"one field differs where all ids are equal", same + `GET /docs => [{"id":1,"t":"p","tenant_id":«7|8»}]`, "1 value /0/tenant_id"},
		{"a text does", same + `GET /docs => [{"id":"d1","t":"p","tenant_id":"` + judgetest.UUIDs1 + `"}]`, "1 value /0/tenant_id"},
		{"but the clients go on to use it", same + `GET /docs/1 => {"id":1,"job_id":«7|8»}` + "\nGET /jobs/«7|8» => {}", ""},
		{"or it names the call", same + `GET /docs/1 => {"id":1,"request_id":«7|8»}`, ""},
	})
}

func TestKeysOfAnyName(t *testing.T) {
	rpc := func(method, params, result string) string {
		return `POST /rpc {"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `} => {"jsonrpc":"2.0","id":1,"result":` + result + "}\n"
	}
	hosts := rpc("host.get", "{}", `[{"hostid":"«1|5»","n":"a"},{"hostid":"«2|6»","n":"b"}]`)
	judgetest.Check(t, []judgetest.Case{
		{"named for their kind", hosts + rpc("item.get", `{"hostids":["«2|6»"]}`, `[{"itemid":"«1|9»","hostid":"«2|6»"}]`), ""},
		{"and held to it", hosts + rpc("item.get", "{}", `[{"itemid":"«1|9»","hostid":"«2|5»"}]`), "1 value /result/0/hostid"},
		{"a word that ends as an id does", `GET /a => {"id":«1|5»,"paid":«1|5»}`, "0 value /paid"},
		{"a bare result", rpc("createBook", "{}", "«7|9»") + rpc("getBook", "[«7|9»]", `{"id":«7|9»}`), ""},
		{"that is not the entity's", rpc("createBook", "{}", "«7|8»") + rpc("listBooks", "{}", `[{"id":«7|9»}]`), "1 value /result/0/id"},
		{"a bare answer", "POST /books {} => «7|9»\nGET /books/«7|9» => {\"n\":\"a\"}", ""},
		{"kinds that share an address", `GET /api?action=listBooks => [{"id":«1|5»,"n":"a"}]` + "\n" + `GET /api?action=listShelves => [{"id":«1|8»,"n":"b"}]`, ""},
		{"an id that is none", `POST /books {} => {"id":"«k3x9a1b7c2d8|undefined»"}`, "0 value /id"},
		{"or is zero", `POST /books {} => {"id":«7|0»}`, "0 value /id"},
	})
}
