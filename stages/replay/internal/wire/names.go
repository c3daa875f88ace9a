// Package wire is how a call and its answer travel over MCP: a tool's flat arguments, their schema, and the result.
// The server and the judge of other servers share it, so that they cannot drift apart.
package wire

import (
	"strconv"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence"
)

const maxArgumentName = 64

// Names gives each input of a tool its name in the one flat object of arguments.
type Names struct {
	tool *evidence.Tool
	// path and query are parallel to the tool's Params and Query.
	path, query []string
	body        string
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
	n := &Names{tool: tool}
	for i, param := range tool.Params {
		n.path = append(n.path, input("path_", param.Name, i))
	}
	for i, name := range tool.Query {
		n.query = append(n.query, input("query_", name, i))
	}
	n.body = take("body", "request_body")
	return n
}
