package protocol

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// IsProcedureCall reports whether a value is a call of JSON-RPC, whose "id" names the call and no entity.
//
//	{"jsonrpc": "2.0", "id": 7, "method": "ping"}, or in version 1 {"id": 7, "method": "ping", "params": []}
func IsProcedureCall(v jsonview.Value) bool {
	if v.Get("method").Kind() != jsonview.String {
		return false
	}
	return v.Get("jsonrpc").Exists() || v.Get("params").Exists() && v.Get("id").Exists()
}

// IsProcedureAnswer reports whether a value may be the envelope that answers such a call.
func IsProcedureAnswer(v jsonview.Value) bool {
	return v.Get("id").Exists() && (v.Get("result").Exists() || v.Get("error").Exists())
}

// IsProcedure reports whether an operation is a remote procedure, whose name is the only hint of what it does.
//
//	{"jsonrpc": "2.0", "method": "listBooks"}
func IsProcedure(operation evidence.Operation) bool { return operation.Kind == "json-rpc" }

// ResultMember returns the member that holds the result, if a payload is an envelope of JSON-RPC 2.0.
//
//	{"jsonrpc": "2.0", "id": 7, "result": …}
func ResultMember(payload jsonview.Value) (name string, ok bool) {
	return "result", payload.Get("jsonrpc").Exists()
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

// argumentMembers are where GraphQL and JSON-RPC put an operation's arguments.
var argumentMembers = []string{"variables", "params"}

// ArgumentMembers returns the members of the input that tell apart two calls of one named operation. The rest, such as
// the text of a query and the id of a call, varies between clients. It returns nil unless both name the same operation.
func ArgumentMembers(a, b *evidence.Request) []string {
	operation := a.Operation()
	if operation.Name == "" || operation != b.Operation() {
		return nil
	}
	return argumentMembers
}

// DeclaresMutation reports whether a request holds a GraphQL document which says that it writes.
//
//	{"query": "mutation { addBook(title: \"Tides\") { id } }"}
func DeclaresMutation(request *evidence.Request) bool {
	document := request.Body.JSON.Get("query").Text()
	return strings.HasPrefix(strings.TrimSpace(document), "mutation")
}
