// Package translate is the third stage: it rewrites a live request in the environment's ids, with what earlier steps
// taught, and routes the result.
package translate

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. Only whole values change, never names; and never a literal segment, nor a query value
// that pages a list. The optional passes also reach the ids, tokens and origins inside a string.
func Stage() pipeline.Stage[*step.Routed, *step.Translated] {
	return pipeline.Stage[*step.Routed, *step.Translated]{Name: "translate", Run: translate}
}

// A translator rewrites one request.
type translator struct {
	*judge.Memory
	live evidence.Match
}

func translate(_ context.Context, s *step.Routed) (*step.Translated, error) {
	out := &step.Translated{Routed: s}
	if !s.IsMade() {
		return out, nil
	}
	t, live := translator{(*judge.Memory)(s.Probe.Memory), s.Live}, &s.Record.Request
	out.Call = step.Call{Request: *live, Match: s.Live, Position: s.Position}
	if request := &out.Call.Request; t.Knows() {
		request.Path, request.Query, request.Body = t.path(live.Path), t.query(live.Query), t.body(live)
		if request.Path != live.Path {
			out.Call.Match = s.Probe.Router.Route(request)
		}
		if out.Call.Tool == nil && s.Probe.EveryCall {
			out.Call.Match = t.keepTool(request.Path)
		}
	}
	if tool := out.Call.Tool; tool != nil {
		for _, pair := range evidence.ParseQuery(live.Query) {
			if !slices.Contains(tool.Query, pair.Name) {
				out.IgnoredQuery = append(out.IgnoredQuery, pair.Name)
			}
		}
	}
	holder, _ := s.Probe.Session.(step.Holder)
	out.UnknownID = slices.ContainsFunc(out.Call.Args, func(arg string) bool {
		id := evidence.DecodeSegment(arg)
		return !t.KnowsEnv(id) && (holder == nil || !holder.Holds(id))
	})
	return out, nil
}

// keepTool fits a translated path to the live call's tool, though its ids have another format.
func (t translator) keepTool(path string) evidence.Match {
	match, segments := t.live, strings.Split(path, "/")
	if match.Tool != nil {
		match.Args = nil
		for _, param := range match.Tool.Params {
			match.Args = append(match.Args, strings.TrimSuffix(segments[param.Index+1], param.Suffix))
		}
	}
	return match
}

func (t translator) path(live string) string {
	if t.live.Tool != nil && len(t.live.Args) == 0 {
		return live
	}
	segments := strings.Split(live, "/")
	if t.live.Tool == nil {
		// A template may hold a seeded id as a literal, so any segment may be one.
		for i := len(segments) - 1; i > 0; i-- {
			decoded := evidence.DecodeSegment(segments[i])
			if env, ok := t.Segment(segments[i-1], decoded); ok && env != decoded {
				segments[i] = url.PathEscape(env)
			}
		}
		return strings.Join(segments, "/")
	}
	shift := 1 // a value with slashes moves the segments after it
	for i, param := range t.live.Tool.Params {
		arg := t.live.Args[i]
		decoded, slashes := evidence.DecodeSegment(arg), strings.Count(arg, "/")
		if env, ok := t.Param(t.live, i, decoded); ok && env != decoded && slashes == 0 {
			segments[param.Index+shift] = url.PathEscape(env) + param.Suffix
		}
		shift += slashes
	}
	return strings.Join(segments, "/")
}
