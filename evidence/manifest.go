package evidence

import "strings"

// A Manifest lists an application's tools: one for each method and path template.
type Manifest struct {
	// ID is the id of the Evidence that it was read from, or "" if it was derived.
	ID string
	// Name is the origin's host and port, in lower case and joined by hyphens.
	Name   string
	Origin string
	Tools  []Tool
	// ParentID is the id of the capture that it was made from, and ParentSHA256 the digest of that capture's HAR, or "".
	ParentID, ParentSHA256 string
	// Excluded lists the capture's routes that are not tools.
	Excluded []Exclusion
}

// An Exclusion is a route that is not a tool. Reason is "other-origin", "ui-page-or-asset" or "non-json".
type Exclusion struct{ Method, Origin, Template, Reason string }

// A Tool is one kind of call.
type Tool struct {
	Name, Method string
	// Template is the path with each parameter in braces. A segment is a parameter because Params lists it.
	Template string
	Params   []Param
	// Query holds the query names that the tool takes, decoded and sorted.
	Query []string
	// Operation tells apart the GraphQL or JSON-RPC operations that share a path. It is zero for other tools.
	Operation Operation
	// AnyOperation says that the tool also takes the requests which name an operation that has no tool of its own.
	AnyOperation bool
	// Ordinals cites the capture's records of this tool, in the capture's order.
	Ordinals []int
}

// A Param is a parameter in a tool's path.
type Param struct {
	// Index counts the segments after the leading slash, from 0.
	Index int
	Name  string
	// Rule says why the segment is a parameter. A format rule (numeric, uuid, hex, iso-date) also limits its values.
	Rule string
	// Prefix and Suffix are literal texts that start and end the segment, and are no part of the value.
	// /Books(7) has "Books(" and ")", and /books/7.json has only the suffix ".json".
	Prefix, Suffix string
	// Rest says that the value may hold slashes: the parameter takes all the segments that the others leave.
	Rest bool
	// Field names the entity's field that the value is, such as "id" or "number", or is "" if that is not known.
	Field string
}

// ValueIn returns what a segment has between the parameter's prefix and suffix, as written, and whether it has both.
func (p *Param) ValueIn(segment string) (value string, fits bool) {
	if p.Prefix != "" {
		segment = UnescapeBrackets(segment)
	}
	value, starts := strings.CutPrefix(segment, p.Prefix)
	value, ends := strings.CutSuffix(value, p.Suffix)
	return value, starts && ends
}

// Collection returns the name that shares the parameter's segment, as "Books" does in /Books(7), or "".
func (p *Param) Collection() string {
	name, _, _ := strings.Cut(p.Prefix, "(")
	return name
}

// UnescapeBrackets decodes only the brackets and quotes of a segment, which some clients escape and others do not.
func UnescapeBrackets(segment string) string { return brackets.Replace(segment) }

var brackets = strings.NewReplacer("%28", "(", "%29", ")", "%27", "'")

// An Operation is what a GraphQL or JSON-RPC request asks for.
type Operation struct{ Kind, Name string }

// ParamAt returns the parameter at a segment of the template, or nil if that is a literal.
func (t *Tool) ParamAt(index int) *Param {
	for i := range t.Params {
		if t.Params[i].Index == index {
			return &t.Params[i]
		}
	}
	return nil
}
