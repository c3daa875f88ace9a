package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Request is a call, decoded.
type Request struct {
	*evidence.Request
	// Args holds the path's parameters, decoded.
	Args []string
	// Pairs holds the query's pairs whose names the tool takes.
	Pairs []evidence.QueryPair
	// JSON is the body. A form is read as an object of strings.
	JSON jsonview.Value
	// Form says that the body was a form, whose values have no types.
	Form bool
}

// NewRequest decodes a call. It drops the query's pairs whose names are not among names, which is sorted.
func NewRequest(request *evidence.Request, args, names []string) *Request {
	r := Decode(request, args)
	r.Pairs = slices.DeleteFunc(r.Pairs, func(pair evidence.QueryPair) bool {
		_, taken := slices.BinarySearch(names, pair.Name)
		return !taken
	})
	return r
}

// Decode decodes a call and keeps all its query.
func Decode(request *evidence.Request, args []string) *Request {
	r := &Request{Request: request, Args: args, JSON: request.Body.JSON}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "%") }) {
		r.Args = make([]string, len(args))
		for i, arg := range args {
			r.Args[i] = evidence.DecodeSegment(arg)
		}
	}
	if request.Query != "" {
		r.Pairs = evidence.ParseQuery(request.Query)
	}
	if request.Body.Kind == evidence.TextBody && strings.Contains(request.Body.MediaType, "x-www-form-urlencoded") {
		r.JSON, r.Form = parseForm(request.Body.Text)
	}
	return r
}

// Broken reports whether a body was sent that is neither JSON nor a form.
func (r *Request) Broken() bool {
	return !r.JSON.Exists() && (r.Body.Kind == evidence.TextBody || r.Body.Kind == evidence.BinaryBody)
}

// Param returns the first value of a query name.
func (r *Request) Param(name string) (string, bool) {
	for _, pair := range r.Pairs {
		if pair.Name == name {
			return pair.Value, true
		}
	}
	return "", false
}

// Line returns a text that requests share when their path values and queries are the same, in any order of names.
func (r *Request) Line() string {
	if len(r.Pairs) == 0 {
		return strings.Join(r.Args, "\x00")
	}
	pairs := slices.Clone(r.Pairs)
	slices.SortStableFunc(pairs, func(a, b evidence.QueryPair) int { return strings.Compare(a.Name, b.Name) })
	parts := append(make([]string, 0, len(r.Args)+2*len(pairs)), r.Args...)
	for _, pair := range pairs {
		parts = append(parts, pair.Name, pair.Value)
	}
	return strings.Join(parts, "\x00")
}

// SameBody reports whether two requests sent one body, member order aside.
func (r *Request) SameBody(other *Request) bool {
	if operation := r.Operation(); operation.Name != "" && operation == other.Operation() {
		// The text of a query and the id of a call vary between clients.
		return sameArguments(r.JSON.Get("variables"), other.JSON.Get("variables")) && sameArguments(r.JSON.Get("params"), other.JSON.Get("params"))
	}
	if r.JSON.Exists() || other.JSON.Exists() {
		return jsonview.Equal(r.JSON, other.JSON)
	}
	return r.Body.Text == other.Body.Text
}

// parseForm reads a form as an object: a[b]=1 nests, and a[]=1 or a repeated name makes an array. Some clients
// label JSON as a form, so that is tried first.
func parseForm(text string) (value jsonview.Value, isForm bool) {
	if v, err := jsonview.Parse(text); err == nil && !v.IsScalar() {
		return v, false
	}
	var b jsonview.Builder
	writeForm(&b, evidence.ParseQuery(text), 0)
	return b.Finish(), true
}

func writeForm(b *jsonview.Builder, pairs []evidence.QueryPair, depth int) {
	const maxDepth = 8
	var names []string
	groups := map[string][]evidence.QueryPair{}
	for _, pair := range pairs {
		name, rest, nested := strings.Cut(pair.Name, "[")
		if groups[name] == nil {
			names = append(names, name)
		}
		if pair.Name = strings.Replace(rest, "]", "", 1); nested && pair.Name == "" {
			pair.Raw = "" // marks an element of an array
		}
		groups[name] = append(groups[name], pair)
	}
	b.BeginObject()
	for _, name := range names {
		b.Key(name)
		switch group := groups[name]; {
		case group[0].Name != "" && depth < maxDepth:
			writeForm(b, group, depth+1)
		case len(group) == 1 && group[0].Raw != "":
			b.String(group[0].Value)
		default:
			b.BeginArray()
			for _, pair := range group {
				b.String(pair.Value)
			}
			b.End()
		}
	}
	b.End()
}

func sameArguments(a, b jsonview.Value) bool { return jsonview.Equal(a, b) || IsBlank(a) && IsBlank(b) }
