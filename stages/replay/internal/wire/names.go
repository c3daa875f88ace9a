// Package wire is how a call and its answer travel over MCP: a tool's flat arguments, their schema, and the result.
// The server and the judge of other servers share it, so that they cannot drift apart.
package wire

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

const maxArgumentName = 64

// Names gives each input of a tool its name in the one flat object of arguments.
type Names struct {
	tool *evidence.Tool
	// path and query are parallel to the tool's Params and Query. They are REA's names, which are always accepted.
	path, query []string
	// body names the request's body, and more the object of further query terms.
	body, more string
	// listed holds, for each name that a model's API would refuse, the one that is listed in its place. meant is the
	// inverse.
	listed, meant map[string]string
}

// NamesOf names a tool's arguments: the path's first, then the query's, then the body.
func NamesOf(tool *evidence.Tool) *Names {
	taken := map[string]bool{}
	take := func(first, second string) string {
		name := first
		if taken[name] {
			name = second
		}
		for n := 2; taken[name]; n++ {
			name = second + "_" + strconv.Itoa(n)
		}
		taken[name] = true
		return name
	}
	input := func(prefix, name string, index int) string {
		first, second, numbered := name, prefix+name, prefix+strconv.Itoa(index+1)
		if name == "" || utf8.RuneCountInString(first) > maxArgumentName {
			first = numbered
		}
		if name == "" || utf8.RuneCountInString(second) > maxArgumentName {
			second = numbered
		}
		return take(first, second)
	}
	n := &Names{tool: tool, listed: map[string]string{}, meant: map[string]string{}}
	for i, param := range tool.Params {
		n.path = append(n.path, input("path_", param.Name, i))
	}
	for i, name := range tool.Query {
		n.query = append(n.query, input("query_", name, i))
	}
	n.body = take("body", "request_body")
	n.more = take("more_query", "more_query_terms")
	for _, name := range slices.Concat(n.path, n.query) {
		if !validName.MatchString(name) {
			listed := take(validSpelling(name), validSpelling(name))
			n.listed[name], n.meant[listed] = listed, name
		}
	}
	return n
}

var (
	// validName is what the APIs of models accept. One other name makes them refuse the whole list of tools.
	validName  = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	invalidRun = regexp.MustCompile(`_*[^a-zA-Z0-9_.-]+_*`)
)

// validSpelling turns "filter[year][_gt]" into "filter_year_gt", and "$top" into "top".
func validSpelling(name string) string {
	const roomForNumber = 8
	name = strings.Trim(invalidRun.ReplaceAllString(name, "_"), "_")
	if name == "" {
		return "argument"
	}
	return name[:min(len(name), maxArgumentName-roomForNumber)]
}

// listedName returns the name that an argument is listed under.
func (n *Names) listedName(name string) string {
	if listed, ok := n.listed[name]; ok {
		return listed
	}
	return name
}

// Flatten renames each argument that was sent under its listed name to REA's name, and makes an argument of each further
// query term. A term that the tool lacks is kept for the schema to refuse, unless dropUnknown is set.
func (n *Names) Flatten(arguments jsonview.Value, dropUnknown bool) jsonview.Value {
	if arguments.Kind() != jsonview.Object {
		return arguments
	}
	var b jsonview.Builder
	b.BeginObject()
	for name, value := range arguments.Members() {
		if name == n.more && value.Kind() == jsonview.Object {
			n.flattenTerms(&b, value, dropUnknown)
			continue
		}
		if meant, ok := n.meant[name]; ok {
			name = meant
		}
		b.Key(name)
		b.Value(value)
	}
	b.End()
	return b.Finish()
}

func (n *Names) flattenTerms(b *jsonview.Builder, terms jsonview.Value, dropUnknown bool) {
	for name, value := range terms.Members() {
		switch i, known := slices.BinarySearch(n.tool.Query, name); {
		case known:
			b.Key(n.query[i])
		case dropUnknown:
			continue
		default:
			b.Key(n.more + "." + name)
		}
		b.Value(value)
	}
}
