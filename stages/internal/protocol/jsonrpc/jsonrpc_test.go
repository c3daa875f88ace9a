package jsonrpc_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/carriertest"
	"github.com/fidelity/fidelity/stages/internal/protocol/jsonrpc"
)

var calls = []struct{ sent, answer, want string }{
	{`{"jsonrpc":"2.0","id":1,"method":"a","params":[7]}`, `{"jsonrpc":"2.0","id":1,"result":null}`, `a [7]`},
	{`{"id":"x","method":"a","params":[]}`, `{"id":"x","result":null,"error":"no"}`, `a []`},
	{`{"method":"a","arguments":{"b":1},"tag":3}`, `{"result":"no such method","arguments":{},"tag":3}`, `a {"b":1}`},
	{
		`[{"jsonrpc":"2.0","id":1,"method":"a"},{"jsonrpc":"2.0","method":"b"},{"jsonrpc":"2.0","id":2,"method":"c"}]`,
		`[{"jsonrpc":"2.0","id":1,"error":{"code":1}},{"jsonrpc":"2.0","id":2,"result":5}]`, `a ; b ; c `,
	},
	{
		`{"jsonrpc":"2.0","id":1,"method":"call","params":{"method":"execute_kw","args":["db",2,"key","shop.book","read",[[7]],{"n":1}]}}`,
		`{"jsonrpc":"2.0","id":1,"result":[]}`, `shop.book.read [[7],{"n":1}]`,
	},
	{`{"method":"card","amount":5}`, `{}`, ``},
	{`{"method":"card","id":5}`, `{}`, ``},
}

func TestACallIsSplitAndJoinedAsItWas(t *testing.T) {
	for _, c := range calls {
		record := carriertest.Record("POST /rpc", c.sent, 200, c.answer)
		operations, response := carriertest.RoundTrip(t, jsonrpc.Carrier, record)
		var got []string
		for _, operation := range operations {
			got = append(got, operation.Name+" "+operation.Arguments.Value.Raw())
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s has the operations %q, want %s", c.sent, got, c.want)
		}
		if c.want != "" && !jsonview.Equal(response.Body.JSON, record.Response.JSON) {
			t.Errorf("%s was answered %s, want %s", c.sent, response.Body.Text, c.answer)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, c := range calls {
		f.Add(c.sent, c.answer)
	}
	f.Fuzz(func(t *testing.T, sent, answer string) {
		carriertest.RoundTrip(t, jsonrpc.Carrier, carriertest.Record("POST /rpc", sent, 200, answer))
	})
}
