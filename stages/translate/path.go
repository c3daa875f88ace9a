package translate

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
)

func (t *translator) path(live string) string {
	if t.call.Tool == nil {
		return t.unroutedPath(live)
	}
	if len(t.call.Args) == 0 {
		return live
	}
	segments := strings.Split(live, "/")
	shift := 1 // A value with slashes moves the segments after it.
	for i, param := range t.call.Tool.Params {
		decoded, slashes := evidence.DecodeSegment(t.call.Args[i]), strings.Count(t.call.Args[i], "/")
		if env, ok := t.param(i, decoded); ok && env != decoded && slashes == 0 {
			segments[param.Index+shift] = param.Prefix + url.PathEscape(env) + param.Suffix
		}
		shift += slashes
	}
	return strings.Join(segments, "/")
}

// unroutedPath translates a path that fits no tool. A template may hold a seeded id as a literal, so any segment may be one.
func (t *translator) unroutedPath(live string) string {
	segments := strings.Split(live, "/")
	for i := len(segments) - 1; i > 0; i-- {
		decoded := evidence.DecodeSegment(segments[i])
		if env, ok := t.segment(segments[i-1], decoded); ok && env != decoded {
			segments[i] = url.PathEscape(env)
		}
	}
	return strings.Join(segments, "/")
}

func (t *translator) segment(previous, live string) (string, bool) {
	if t.needsCollection(live) {
		return t.memory.Collections.Existing(names.StemOf(previous)).Lookup("", live)
	}
	return t.value(nil, live)
}

// param translates the decoded value of a path parameter, through the collection that it names.
func (t *translator) param(i int, live string) (string, bool) {
	m, scope := t.memory, t.host+resource.CollectionBefore(t.call, i)
	if env, ok := m.Strict.LookupIn(scope, live); ok {
		return env, true
	}
	if !t.needsCollection(live) {
		if token := m.Collections.Texts.ByLive(live); token != nil {
			token.Confirmed = true // A path does not hold even a short token by chance.
		}
		return t.text(live)
	}
	noun := m.Routes.ParamNoun(t.call, i)
	if key := t.call.Tool.Params[i].Field; key != "" && !names.IsOwnID(key) && !names.IsStrictID(key) {
		return m.Collections.Existing(idmap.FieldNoun(noun, key)).Lookup(scope, live) // /issues/{number}
	}
	return m.Collections.LookupAnywhere(noun, scope, live)
}
