package infer

import (
	"slices"
	"strings"
)

// restField finds a key with slashes: a member that repeats all the rest of a path. Where that is always as many
// segments, and the last has a member of its own, as in owner/name, each segment is a key instead.
func restField(calls []*call, depth int) (field string, ok bool) {
	lengths := map[int]bool{}
	for _, c := range sample(calls, 128) {
		if !c.succeeded() || depth == 0 || len(c.segments) < depth+2 {
			continue
		}
		if fields := restEcho(c, depth); len(fields) > 0 && !linkWords.inside(fields[0]) {
			_, own := findEcho(c.body, c.segments[len(c.segments)-1])
			field, lengths[len(c.segments)], ok = fields[0], true, ok || len(own) == 0
		}
	}
	if field != "" && (ok || len(lengths) > 1 || some(calls, func(c *call) bool { return len(c.segments) == depth+1 && slices.Contains(restEcho(c, depth), field) })) {
		return field, true
	}
	return "", false
}

func restEcho(c *call, depth int) []string {
	_, fields := findEcho(c.body, strings.Join(c.segments[depth:], "/"))
	return fields
}

func isRestKey(c *call, depth int, field string) bool {
	return slices.Contains(restEcho(c, depth), field) || len(c.segments) > depth+1 && (!c.succeeded() || c.Request.Method != "GET" && c.Request.Method != "POST")
}
