// Package graphql reads GraphQL requests into trees of fields, and writes errors that point into them.
//
// It needs no schema. Variables, fragments and directives are resolved here, so that two requests which ask for the
// same thing in other words have the same fields.
package graphql

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// mostTokens bounds the work of parsing one document, and so its depth.
const mostTokens = 30000

// A Request is one GraphQL request as it was sent. A batch has several.
type Request struct {
	// Query is the document, and Hash what stands for it in a persisted query. Either may be "".
	Query, Hash   string
	OperationName string
	Variables     jsonview.Value
}

// Requests returns the GraphQL requests in an HTTP request, or none if it has another form, and whether they are a batch.
func Requests(request *evidence.Request) (requests []Request, isBatch bool) {
	if request.Method == http.MethodGet {
		return requestsIn(parameters(request.Query)), false
	}
	if request.Method != http.MethodPost {
		return nil, false
	}
	if strings.HasPrefix(request.Body.MediaType, "application/graphql") && request.Body.Kind == evidence.TextBody {
		return []Request{{Query: request.Body.Text}}, false
	}
	body := protocol.JSONOf(request.Body)
	if body.Kind() != jsonview.Array {
		return requestsIn(body), false
	}
	for _, element := range body.Elements() {
		requests = append(requests, requestsIn(element)...)
	}
	if len(requests) < body.Len() {
		return nil, false
	}
	return requests, true
}

// parameters returns a GET's query as the body that a POST would have.
func parameters(query string) jsonview.Value {
	if !strings.Contains(query, "query=") && !strings.Contains(query, "extensions=") {
		return jsonview.Value{}
	}
	var b jsonview.Builder
	b.BeginObject()
	for _, pair := range evidence.ParseQuery(query) {
		b.Key(pair.Name)
		b.String(pair.Value)
	}
	b.End()
	return b.Finish()
}

func requestsIn(body jsonview.Value) []Request {
	r := Request{
		Query: textOf(body.Get("query")), OperationName: textOf(body.Get("operationName")),
		Hash:      textOf(unquoted(body.Get("extensions")).Get("persistedQuery").Get("sha256Hash")),
		Variables: unquoted(body.Get("variables")),
	}
	if r.Query == "" && r.Hash == "" {
		return nil
	}
	return []Request{r}
}

func textOf(v jsonview.Value) string {
	if v.Kind() != jsonview.String {
		return ""
	}
	return v.Text()
}

// unquoted reads JSON that was sent inside a string.
func unquoted(v jsonview.Value) jsonview.Value {
	if v.Kind() != jsonview.String {
		return v
	}
	inner, _ := jsonview.Parse(v.Text()) // It is absent if it is not JSON.
	return inner
}

// HashOf returns the hash that stands for a document in a persisted query.
func HashOf(query string) string {
	sum := sha256.Sum256([]byte(query))
	return hex.EncodeToString(sum[:])
}

// Identity returns a text that requests share if they differ only in white space and the order of variables.
func (r Request) Identity() string {
	return strings.Join([]string{strings.Join(strings.Fields(r.Query), ""), r.Hash, r.OperationName, Spell(r.Variables)}, "\n")
}

// A Document is the operation that a request chose, with its variables filled in.
type Document struct {
	Request
	Mutates bool
	Fields  []*Field
	// Defined holds where each variable is declared.
	Defined map[string]Location
}

// Parse reads a request's query.
func Parse(r Request) (*Document, error) {
	if r.Query == "" {
		return nil, errors.New("the query that this hash stands for is not known")
	}
	operation, fragments, err := r.operation()
	if err != nil {
		return nil, err
	}
	if operation.Operation == ast.Subscription {
		return nil, errors.New("subscriptions are not served")
	}
	d := &Document{Request: r, Mutates: operation.Operation == ast.Mutation, Defined: map[string]Location{}}
	e := &expander{fragments: fragments, variables: map[string]jsonview.Value{}}
	for name, v := range r.Variables.Members() {
		e.variables[name] = v
	}
	for _, definition := range operation.VariableDefinitions {
		name := definition.Variable
		d.Defined[name] = locationOf(definition.Position)
		if !e.variables[name].Exists() && definition.DefaultValue != nil {
			e.variables[name] = e.value(definition.DefaultValue)
		}
		if definition.Type.NonNull && isNothing(e.variables[name]) {
			return nil, &MissingVariableError{name, definition.Type.String(), d.Defined[name], e.variables[name].Exists()}
		}
	}
	if d.Fields, err = e.fields(operation.SelectionSet, nil); err != nil {
		return nil, err
	}
	isBareField := len(d.Fields) == 1 && len(d.Defined) == 0 && !d.Fields[0].Arguments.First().Exists()
	if isBareField && r.Variables.Kind() == jsonview.Object {
		d.Fields[0].Arguments = r.Variables // A server that takes undeclared variables reads them as the arguments.
	}
	return d, nil
}

// operation parses the query, and returns the operation that the request chose and the fragments that it may spread.
func (r Request) operation() (*ast.OperationDefinition, ast.FragmentDefinitionList, error) {
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: r.Query}, mostTokens)
	if err != nil {
		return nil, nil, fmt.Errorf("the query does not parse: %w", err)
	}
	operation := parsed.Operations.ForName(r.OperationName)
	if operation == nil {
		return nil, nil, errors.New("operationName does not choose one of the query's operations")
	}
	return operation, parsed.Fragments, nil
}

func isNothing(v jsonview.Value) bool { return !v.Exists() || v.Kind() == jsonview.Null }
