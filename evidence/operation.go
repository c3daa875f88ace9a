package evidence

import (
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// Operation returns the JSON-RPC, GraphQL or batchexecute operation that a POST names, or the zero Operation.
func (r *Request) Operation() Operation {
	if r.Method != "POST" || len(r.Body.Text) > 64<<10 {
		return Operation{}
	}
	var found Operation
	switch body := r.Body.JSON; {
	case textOf(body.Get("jsonrpc")) == "2.0" && textOf(body.Get("method")) != "":
		found = Operation{"json-rpc", body.Get("method").Text()}
	case body.Get("operationName").Exists() && (body.Get("query").Kind() == jsonview.String ||
		body.Get("extensions").Kind() == jsonview.Object || strings.Contains(r.Path, "graphql")):
		found = Operation{"graphql", textOf(body.Get("operationName"))}
	case strings.HasSuffix(r.Path, "/batchexecute"):
		found = Operation{"batchexecute", r.batchID()}
	}
	if found.Name == "" || utf8.RuneCountInString(found.Name) > 128 {
		return Operation{}
	}
	return found
}

func textOf(v jsonview.Value) string {
	if v.Kind() != jsonview.String {
		return ""
	}
	return v.Text()
}

// batchID returns the id in a form's f.req, [[["id", ...]]], or else in ?rpcids=. It is "" if there are several.
func (r *Request) batchID() string {
	for _, pair := range ParseQuery(r.Body.Text) {
		if pair.Name != "f.req" {
			continue
		}
		batch, _ := jsonview.Parse(pair.Value) // absent if it is not JSON
		if calls := batch.Index(0); calls.Len() > 1 {
			return ""
		} else if id := textOf(calls.Index(0).Index(0)); id != "" {
			return id
		}
	}
	for _, pair := range ParseQuery(r.Query) {
		if pair.Name == "rpcids" && !strings.Contains(pair.Value, ",") {
			return pair.Value
		}
	}
	return ""
}
