package graphql

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A Change returns the replacement for a string or a number among a field's arguments. noun is what the field calls
// its rows, and path the names that lead to the value, without the plumbingWords.
//
//	allBooks(condition: {authorId: 3}) gives the noun "books", the path "authorId" and the value 3
type Change func(noun, path []string, v jsonview.Value) jsonview.Value

// plumbingWords are the members of arguments that say nothing of what a value is.
var plumbingWords = names.SetOf("equals equalTo notEqualTo not_equals not_in notIn some every none patch condition pk_columns object objects by")

// Rewrite changes the arguments of a request, be they variables or written in the query. All else keeps its place, so
// that errors point where they did. It reports false if the request is not GraphQL, or does not parse.
func Rewrite(request *evidence.Request, change Change) (evidence.Request, bool) {
	requests, isBatch := Requests(request)
	for i := range requests {
		if !requests[i].rewrite(change) {
			return *request, false
		}
	}
	out, body := *request, protocol.JSONOf(request.Body)
	switch {
	case len(requests) == 0:
		return out, false
	case request.Method == http.MethodGet:
		out.Query = requests[0].intoQuery(request.Query)
	case !body.Exists():
		out.Body.Text = requests[0].Query
	default:
		var b jsonview.Builder
		if isBatch {
			b.BeginArray()
			for i, element := range body.Elements() {
				requests[i].intoBody(&b, element)
			}
			b.End()
		} else {
			requests[0].intoBody(&b, body)
		}
		out.Body = protocol.BodyOf(b.Finish(), request.Body)
	}
	return out, true
}

func (r *Request) intoQuery(query string) string {
	var raw []string
	for _, pair := range evidence.ParseQuery(query) {
		if pair.Name == "query" && pair.Value != r.Query {
			pair.Raw = "query=" + url.QueryEscape(r.Query)
		} else if pair.Name == "variables" && r.Variables.Exists() && pair.Value != r.Variables.Raw() {
			pair.Raw = "variables=" + url.QueryEscape(r.Variables.Raw())
		}
		raw = append(raw, pair.Raw)
	}
	return strings.Join(raw, "&")
}

func (r *Request) intoBody(b *jsonview.Builder, body jsonview.Value) {
	b.BeginObject()
	for name, v := range body.Members() {
		b.Key(name)
		switch {
		case name == "query" && v.Text() != r.Query:
			b.String(r.Query)
		case name == "variables" && v.Kind() == jsonview.Object:
			b.Value(r.Variables)
		case name == "variables" && r.Variables.Kind() == jsonview.Object:
			b.String(r.Variables.Raw())
		default:
			b.Value(v)
		}
	}
	b.End()
}

// A place is where a value stands among some field's arguments.
type place struct{ noun, path []string }

func (p place) then(name string) place {
	if name == "" || plumbingWords[name] {
		return p
	}
	return place{p.noun, append(slices.Clip(p.path), name)}
}

// A rewriter finds the arguments of one document.
type rewriter struct {
	change    Change
	mutates   bool
	fragments ast.FragmentDefinitionList
	visited   map[string]bool
	// uses holds the first place of each variable, and root that of the first root's arguments.
	uses map[string]place
	root place
	// edits holds the new text of each literal that changes.
	edits map[*ast.Position]string
}

func (r *Request) rewrite(change Change) bool {
	operation, fragments, err := r.operation()
	if err != nil {
		return false
	}
	w := &rewriter{
		change: change, mutates: operation.Operation == ast.Mutation, fragments: fragments,
		visited: map[string]bool{}, uses: map[string]place{}, edits: map[*ast.Position]string{},
	}
	w.selections(operation.SelectionSet, nil, false)
	r.Query = w.edited(r.Query)
	if r.Variables.Kind() != jsonview.Object {
		return true
	}
	var b jsonview.Builder
	b.BeginObject()
	for name, v := range r.Variables.Members() {
		at, isUsed := w.uses[name]
		if !isUsed {
			at = w.root.then(name)
		}
		b.Key(name)
		w.variable(&b, at, v)
	}
	b.End()
	r.Variables = b.Finish()
	return true
}

func (w *rewriter) selections(set ast.SelectionSet, outer []string, hasID bool) {
	hasID = hasID || slices.ContainsFunc(set, func(s ast.Selection) bool {
		f, isField := s.(*ast.Field)
		return isField && outer != nil && names.IsOwnID(f.Name)
	})
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			at := place{noun: NounUnder(s.Name, w.mutates, outer, hasID)}
			if w.root.noun == nil {
				w.root = at
			}
			for _, argument := range s.Arguments {
				w.literal(at.then(argument.Name), argument.Value)
			}
			w.selections(s.SelectionSet, append([]string{}, at.noun...), false) // Only a root has a nil outer.
		case *ast.InlineFragment:
			w.selections(s.SelectionSet, outer, hasID)
		case *ast.FragmentSpread:
			if definition := w.fragments.ForName(s.Name); definition != nil && !w.visited[s.Name] {
				w.visited[s.Name] = true
				w.selections(definition.SelectionSet, outer, hasID)
			}
		}
	}
}

func (w *rewriter) literal(at place, v *ast.Value) {
	for _, child := range v.Children {
		w.literal(at.then(child.Name), child.Value)
	}
	if _, isUsed := w.uses[v.Raw]; v.Kind == ast.Variable && !isUsed {
		w.uses[v.Raw] = at
	}
	if v.Kind != ast.IntValue && v.Kind != ast.StringValue {
		return
	}
	old := new(expander).value(v)
	if changed := w.change(at.noun, at.path, old); changed.Raw() != old.Raw() {
		w.edits[v.Position] = changed.Raw()
	}
}

func (w *rewriter) variable(b *jsonview.Builder, at place, v jsonview.Value) {
	switch v.Kind() {
	case jsonview.String, jsonview.Number:
		b.Value(w.change(at.noun, at.path, v))
		return
	case jsonview.Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			w.variable(b, at, element)
		}
	case jsonview.Object:
		b.BeginObject()
		for name, member := range v.Members() {
			b.Key(name)
			w.variable(b, at.then(name), member)
		}
	default:
		b.Value(v)
		return
	}
	b.End()
}

// edited returns the query with the edits made. A shorter text is padded with spaces.
func (w *rewriter) edited(query string) string {
	if len(w.edits) == 0 {
		return query
	}
	runes := []rune(query) // Positions count these.
	lastFirst := slices.SortedFunc(maps.Keys(w.edits), func(a, b *ast.Position) int { return b.Start - a.Start })
	for _, at := range lastFirst {
		text := []rune(w.edits[at])
		for len(text) < at.End-at.Start {
			text = append(text, ' ')
		}
		runes = slices.Replace(runes, at.Start, at.End, text...)
	}
	return string(runes)
}
