package evidence

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// Operation returns the GraphQL or JSON-RPC operation that a POST names, or the zero Operation.
func (r *Request) Operation() Operation {
	if r.Method != "POST" || len(r.Body.Text) > 64<<10 {
		return Operation{}
	}
	body := r.Body.JSON
	kind, name := "json-rpc", body.Get("method")
	if body.Get("jsonrpc").Raw() != `"2.0"` {
		kind, name = "graphql", body.Get("operationName")
		if body.Get("query").Kind() != jsonview.String && body.Get("extensions").Kind() != jsonview.Object &&
			!strings.Contains(r.Path, "graphql") {
			return Operation{}
		}
	}
	if name.Kind() != jsonview.String || name.Text() == "" || len(name.Text()) > 128 {
		return Operation{}
	}
	return Operation{kind, name.Text()}
}
