package protocol

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

func posted(t *testing.T, body string) *evidence.Request {
	t.Helper()
	v, err := jsonview.Parse(body)
	if err != nil {
		t.Fatal(err)
	}
	return &evidence.Request{Method: "POST", Path: "/api", Body: evidence.JSONBodyOf(v)}
}

func TestOnlyCallsOfOneOperationAreToldApartByArguments(t *testing.T) {
	add, drop := posted(t, `{"jsonrpc":"2.0","method":"add"}`), posted(t, `{"jsonrpc":"2.0","method":"drop"}`)
	plain := posted(t, `{"params":1}`)
	if ArgumentMembers(add, add) == nil {
		t.Error("two calls of one operation have no argument members")
	}
	if ArgumentMembers(add, drop) != nil || ArgumentMembers(plain, plain) != nil {
		t.Error("calls that name no one operation have argument members")
	}
}

func TestOnlyAJSONRPCAnswerEchoesAnID(t *testing.T) {
	input := posted(t, `{"id":7}`).Body.JSON
	if name, ok := EchoedMember(input, posted(t, `{"jsonrpc":"2.0","id":1}`).Body.JSON); !ok || name != "id" {
		t.Errorf("got %q and %t, want id", name, ok)
	}
	if name, ok := EchoedMember(input, posted(t, `{"id":1}`).Body.JSON); ok {
		t.Errorf("a plain answer echoes %q", name)
	}
}
