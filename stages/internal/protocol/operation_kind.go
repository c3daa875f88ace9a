package protocol

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
)

// IsProcedure reports whether an operation is a remote procedure, whose name is the only hint of what it does.
//
//	{"jsonrpc": "2.0", "method": "listBooks"}
func IsProcedure(operation evidence.Operation) bool { return operation.Kind == "json-rpc" }

// DeclaresMutation reports whether a request holds a GraphQL document which says that it writes.
//
//	{"query": "mutation { addBook(title: \"Tides\") { id } }"}
func DeclaresMutation(request *evidence.Request) bool {
	document := request.Body.JSON.Get("query").Text()
	return strings.HasPrefix(strings.TrimSpace(document), "mutation")
}
