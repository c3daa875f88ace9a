package protocol

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// argumentMembers are where GraphQL and JSON-RPC put an operation's arguments.
var argumentMembers = []string{"variables", "params"}

// ArgumentMembers returns the members of the input that tell apart two calls of one named operation. The rest, such as
// the text of a query and the id of a call, varies between clients. It returns nil unless both name one operation.
func ArgumentMembers(a, b *evidence.Request) []string {
	operation := a.Operation()
	if operation.Name == "" || operation != b.Operation() {
		return nil
	}
	return argumentMembers
}

// EchoedMember returns the member that an answer's payload repeats from the call's input, if there is one.
//
//	{"jsonrpc": "2.0", "id": 7, "method": "ping"} is answered with "id": 7
func EchoedMember(input, payload jsonview.Value) (name string, ok bool) {
	if input.Get("id").Exists() && payload.Get("jsonrpc").Exists() {
		return "id", true
	}
	return "", false
}

// Nest reads parameters as an object, as [InputOf] reads a form.
//
//	filters[year][$gt]=2000 is {"filters":{"year":{"$gt":"2000"}}}
func Nest(parameters []evidence.QueryPair) jsonview.Value {
	fields := make([]formField, len(parameters))
	for i, pair := range parameters {
		fields[i] = formField{name: pair.Name, value: pair.Value}
	}
	var b jsonview.Builder
	writeForm(&b, fields, 0)
	return b.Finish()
}
