package recording

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/structure"
)

// A signature says how alike two calls are, each hash stricter than the one before.
type signature struct {
	// route covers the method, the origin and the path without its ids.
	route uint64
	// form adds the query and the body without their ids.
	form uint64
	// exact covers everything.
	exact uint64
}

// sign hashes a request. origin is "" for the application's own.
func sign(origin string, request *evidence.Request, match evidence.Match) signature {
	var s signature
	if match.Tool != nil && len(match.Args) > 0 {
		s.route = hash(origin, request.Method, match.Tool.Operation.Name) + pathForm(request.Path, match.Tool)
	} else {
		s.route = hash(origin, request.Method, request.Operation().Name) + pathForm(request.Path, nil)
	}
	s.form, s.exact = s.route+formOf(structure.Of(request.Body)), exactHash(s.route, request)
	for _, pair := range evidence.ParseQuery(request.Query) {
		s.form += hash(pair.Name, withoutIDs(pair.Value))
	}
	return s
}

func exactHash(route uint64, request *evidence.Request) uint64 {
	exact := route + hash(evidence.DecodeSegment(request.Path))
	pairs := evidence.ParseQuery(request.Query)
	// The order of two names says nothing, and that of one name's values may: ?stop=x&stop=y.
	slices.SortStableFunc(pairs, func(a, b evidence.QueryPair) int { return strings.Compare(a.Name, b.Name) })
	for _, pair := range pairs {
		exact = exact*31 + hash(pair.Name, pair.Value)
	}
	if body := structure.Of(request.Body); body.Exists() {
		return exact + body.Hash()
	}
	return exact + hash(request.Body.Text)
}

// pathForm hashes a path without its ids.
func pathForm(path string, tool *evidence.Tool) (form uint64) {
	index := -1
	for segment := range strings.SplitSeq(path, "/") {
		if tool != nil && tool.ParamAt(index) != nil {
			segment = "*"
		}
		form, index = form*31+hash(withoutIDs(evidence.DecodeSegment(segment))), index+1
	}
	return form
}

var uuids = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// withoutIDs blanks the words of a value that may differ between two runs, such as the hash in an asset's name.
func withoutIDs(value string) string {
	if scalar.LooksLikeID(value) {
		return "*"
	}
	if !strings.ContainsFunc(value, func(r rune) bool { return '0' <= r && r <= '9' }) {
		return value
	}
	if len(value) > scalar.UUIDLength {
		value = uuids.ReplaceAllLiteralString(value, "*")
	}
	const shortestHash = 8 // Bundlers cut the hash in a file's name to this.
	endsWord := func(r rune) bool { return r < '0' || strings.ContainsRune(":[]{}", r) }
	var blanked strings.Builder
	for word := range strings.FieldsFuncSeq(value, endsWord) {
		end := strings.Index(value, word) + len(word) // Only marks stand before it.
		if scalar.LooksLikeID(word) || len(word) >= shortestHash && strings.Trim(word, "0123456789abcdef") == "" {
			blanked.WriteString(value[:end-len(word)] + "*")
		} else {
			blanked.WriteString(value[:end])
		}
		value = value[end:]
	}
	return blanked.String() + value
}

// formOf hashes a body's names and single words, and leaves out its numbers, ids and prose.
func formOf(v jsonview.Value) uint64 {
	if v.Kind() == jsonview.String && !strings.Contains(v.Raw(), " ") {
		return hash(withoutIDs(v.Text()))
	}
	var sum uint64
	for child := v.First(); child.Exists(); child = child.Next() {
		sum += (hash(child.Key()) | 1) * (formOf(child) + 1)
	}
	return sum
}

// hash is FNV-1a, with a break after each part.
func hash(parts ...string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	h := uint64(offset)
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint64(part[i])) * prime
		}
		h *= prime
	}
	return h ^ h>>32
}
