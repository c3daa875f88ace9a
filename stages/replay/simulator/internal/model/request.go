package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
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
	// Ignored holds the query's names that the tool does not take. BodyIgnored says that it takes no body, and was sent one.
	Ignored     []string
	BodyIgnored bool
}

// NewRequest decodes a call. It drops the query's pairs whose names are not among names, which is sorted.
func NewRequest(request *evidence.Request, args, names []string) *Request {
	r := Decode(request, args)
	r.Pairs = slices.DeleteFunc(r.Pairs, func(pair evidence.QueryPair) bool {
		_, taken := slices.BinarySearch(names, pair.Name)
		if !taken {
			r.Ignored = append(r.Ignored, pair.Name)
		}
		return !taken
	})
	return r
}

// Decode decodes a call and keeps all its query. args holds the path's parameters as they were written.
func Decode(request *evidence.Request, args []string) *Request {
	call := protocol.Of(request).Decode(request)
	return &Request{
		Request: request, Args: decodeArgs(args), Pairs: call.Parameters, JSON: call.Input.Value, Form: call.Input.Untyped,
	}
}

func decodeArgs(args []string) []string {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "%") }) {
		return args
	}
	decoded := make([]string, len(args))
	for i, arg := range args {
		decoded[i] = evidence.DecodeSegment(arg)
	}
	return decoded
}

func (r *Request) lastArg() string { return r.Args[len(r.Args)-1] }

// Broken reports whether a body was sent that is neither JSON nor a form.
func (r *Request) Broken() bool {
	return !r.JSON.Exists() && (r.Body.Kind == evidence.TextBody || r.Body.Kind == evidence.BinaryBody)
}

// Param returns the first value of a query name.
func (r *Request) Param(name string) (string, bool) {
	pairs := r.Pairs
	if member, inQuery := SplitPacked(name); member != inQuery {
		pairs = Unpack(pairs)
	}
	at := indexOfPair(pairs, name)
	if at < 0 {
		return "", false
	}
	return pairs[at].Value, true
}

// Line returns a text that requests share when their path values and queries are the same, in any order of names.
func (r *Request) Line() string {
	if len(r.Pairs) == 0 {
		return strings.Join(r.Args, "\x00")
	}
	pairs := slices.Clone(r.Pairs)
	sortPairs(pairs)
	parts := append(make([]string, 0, len(r.Args)+2*len(pairs)), r.Args...)
	for _, pair := range pairs {
		parts = append(parts, pair.Name, pair.Value)
	}
	return strings.Join(parts, "\x00")
}

// SameBody reports whether two requests sent one body, member order aside. Two calls of one named operation need only
// have the same arguments.
func (r *Request) SameBody(other *Request) bool {
	if members := protocol.ArgumentMembers(r.Request, other.Request); members != nil {
		return sameArguments(r.JSON, other.JSON, members)
	}
	if r.JSON.Exists() || other.JSON.Exists() {
		return jsonview.Equal(r.JSON, other.JSON)
	}
	return r.Body.Text == other.Body.Text
}

func sameArguments(a, b Value, members []string) bool {
	for _, name := range members {
		x, y := a.Get(name), b.Get(name)
		if IsBlank(x) && IsBlank(y) {
			continue // No arguments may be written as {}, [] or null, or left out.
		}
		if !jsonview.Equal(x, y) {
			return false
		}
	}
	return true
}

// indexOfPair returns where a name first stands, or -1.
func indexOfPair(pairs []evidence.QueryPair, name string) int {
	return slices.IndexFunc(pairs, func(pair evidence.QueryPair) bool { return pair.Name == name })
}

// sortPairs sorts by name, and keeps the order of each name's values.
func sortPairs(pairs []evidence.QueryPair) {
	slices.SortStableFunc(pairs, func(a, b evidence.QueryPair) int { return strings.Compare(a.Name, b.Name) })
}
