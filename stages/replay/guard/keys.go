package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
)

// A key is a value of a request that may name a row.
type key struct {
	value string
	in    part
	// segment is its index in a path, from 0. names lead to it, outermost first; in a path, that is the segment before.
	segment int
	names   []string
}

type part uint8

const (
	inPath part = iota
	inQuery
	inBody
	inHeader
)

// keyWords name, beside the words for an id, the values by which a row is addressed.
var keyWords = names.SetOf("slug slugs key keys code handle name username number")

// inlineID finds an id in the text of a GraphQL document: deleteBook(id: 7).
var inlineID = regexp.MustCompile(`[(,{\s](id|\w+(?:_id|Id|ID))\s*:\s*"?([\w=-]+)`)

// keysOf lists every segment of the path and every scalar of the query and the body, so that a request and its translation
// have theirs in the same order.
func keysOf(request *evidence.Request) (keys []key) {
	previous := ""
	for i, segment := range strings.Split(strings.TrimPrefix(request.Path, "/"), "/") {
		keys = append(keys, key{value: evidence.DecodeSegment(segment), in: inPath, segment: i, names: []string{previous}})
		previous = segment
	}
	for _, pair := range evidence.ParseQuery(request.Query) {
		// id=eq.7, id=in.(7,8) and ids=7,8
		list := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(pair.Value, "eq."), "in.("), ")")
		for value := range strings.SplitSeq(list, ",") {
			keys = append(keys, key{value: value, in: inQuery, names: []string{pair.Name}})
		}
	}
	input := protocol.InputOf(request.Body).Value
	eachScalar(input, nil, func(path []string, value string) {
		if slices.Equal(path, []string{"id"}) && input.Get("method").Exists() {
			return // It numbers a remote call, and no row.
		}
		keys = append(keys, key{value: value, in: inBody, names: slices.Clone(path)})
	})
	documents, _ := graphql.Requests(request)
	for _, document := range documents {
		for _, found := range inlineID.FindAllStringSubmatch(document.Query, -1) {
			keys = append(keys, key{value: found[2], in: inBody, names: found[1:2]})
		}
	}
	return keys
}

// keysInHeaders lists the ids that are sent as they were recorded: X-Project-Id: 7.
func keysInHeaders(headers []evidence.Header) (keys []key) {
	for _, h := range headers {
		if k := (key{value: h.Value, in: inHeader, names: []string{h.Name}}); k.isNamedID() {
			keys = append(keys, k)
		}
	}
	return keys
}

// eachScalar visits the strings and numbers, each with the names of the members that lead to it.
func eachScalar(v jsonview.Value, path []string, visit func(path []string, value string)) {
	if v.Kind() == jsonview.String || v.Kind() == jsonview.Number {
		visit(path, v.Text())
	}
	for name, member := range v.Members() {
		eachScalar(member, append(path, name), visit)
	}
	for _, element := range v.Elements() {
		eachScalar(element, path, visit)
	}
}

// lastWords splits the innermost name.
func lastWords(path []string) []string {
	if len(path) == 0 {
		return nil
	}
	return names.Split(path[len(path)-1])
}

// isNamedID reports whether a key's own name says that it is an id. So does having none, as in the body [7, 8].
func (k key) isNamedID() bool { return len(k.names) == 0 || names.IDs.HasAny(lastWords(k.names)) }

// kindWords are the words of a key's name that say what it is the id of: "author" of author_id.
func (k key) kindWords() []string {
	return slices.DeleteFunc(lastWords(k.names), func(word string) bool { return names.IDs[word] })
}
