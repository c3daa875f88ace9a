package faults

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A node is one value of one answer.
type node struct {
	jsonview.Value
	record int
	// name is the nearest member's.
	name string
	// steady says that the twin's answer has the same scalar under that name.
	steady bool
}

func nodesOf(probe, twin *evidence.Capture) []node {
	var nodes []node
	for i := range min(len(probe.Records), len(twin.Records)) {
		inTwin := map[[2]string]bool{}
		visit(twin.Records[i].Response.JSON, "", func(v jsonview.Value, name string) {
			inTwin[[2]string{name, v.Raw()}] = true
		})
		visit(probe.Records[i].Response.JSON, "", func(v jsonview.Value, name string) {
			nodes = append(nodes, node{v, i, name, v.IsScalar() && inTwin[[2]string{name, v.Raw()}]})
		})
	}
	return nodes
}

func visit(v jsonview.Value, name string, do func(jsonview.Value, string)) {
	if !v.Exists() {
		return
	}
	do(v, name)
	for _, element := range v.Elements() {
		visit(element, name, do)
	}
	for key, member := range v.Members() {
		visit(member, key, do)
	}
}

var (
	idName    = regexp.MustCompile(`^(_?id|uuid|guid)$|(_id|Id|ID|_uuid|Uuid)$`)
	ownIDName = regexp.MustCompile(`^(?i:_?id|uuid|guid)$`)
	clockLike = regexp.MustCompile(`\d\d:\d\d:\d\d|^\d{10,19}$`)
	idLike    = regexp.MustCompile(`^(\d{1,9}|[0-9a-f-]{36})$`)
	checksum  = regexp.MustCompile(`[0-9a-f]{32,}`)
	urlNumber = regexp.MustCompile(`[/=-](\d+)([/&?#]|$)`)
)

// isData reports whether a leaf is the same in both runs, and is neither an id nor a clock, which may change.
func (n node) isData() bool {
	return n.steady && !idName.MatchString(n.name) && !clockLike.MatchString(n.Text())
}

func (n node) isURL() bool { return n.Kind() == jsonview.String && strings.Contains(n.Text(), "://") }

// An edit puts text in the place of a value. No text removes it.
type edit struct {
	at   jsonview.Value
	text string
}

func rewrite(out []byte, v jsonview.Value, edits []edit) []byte {
	replacement := func(v jsonview.Value) (string, bool) {
		for _, e := range edits {
			if e.at.Same(v) {
				return e.text, true
			}
		}
		return "", false
	}
	if text, ok := replacement(v); ok {
		return append(out, text...)
	}
	if v.IsScalar() {
		return append(out, v.Raw()...)
	}
	out = append(out, v.Raw()[0])
	start := len(out)
	for child := v.First(); child.Exists(); child = child.Next() {
		if text, ok := replacement(child); ok && text == "" {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if v.Kind() == jsonview.Object {
			out = append(jsonview.AppendQuoted(out, child.Key()), ':')
		}
		out = rewrite(out, child, edits)
	}
	return append(out, v.Raw()[len(v.Raw())-1])
}

func quoted(s string) string { return string(jsonview.AppendQuoted(nil, s)) }
