// Package translate is the third stage: it rewrites a live request in the environment's ids, with what earlier steps
// taught, and routes the result.
package translate

import (
	"context"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/step"
)

// Stage returns the stage. Only whole values change, never names; and never a literal segment, nor a query value
// that pages a list. Passes with a Rewrite also reach the ids, tokens and origins inside a string.
//
// A stage that takes its place sets [step.Translated.Call] for each step that is made. It can look ids up with
// [step.Memory.Lookup], or as this stage does with [Value].
func Stage() pipeline.Stage[*step.Routed, *step.Translated] {
	return pipeline.Stage[*step.Routed, *step.Translated]{Name: "translate", Run: translate}
}

// Value translates one value that a call sends in its query or body. names lead to it, outermost first, and say which
// collection a number is of. A token that it translates counts as sent back, which is evidence that it was issued.
func Value(probe *step.Probe, call evidence.Match, names []string, live string) (env string, ok bool) {
	t := translator{memory: judge.MemoryOf(probe.Memory), call: call}
	t.subject.Noun = t.memory.Routes.Noun(call)
	return t.value(names, live)
}

// A translator rewrites one request.
type translator struct {
	memory *judge.Memory
	// call is the live request's tool.
	call evidence.Match
	// subject is what the call is about, and host where it goes if that is not the application.
	subject resource.Subject
	host    string
	// rewrote says that some pass has changed a part of a string.
	rewrote bool
}

func translate(_ context.Context, s *step.Routed) (*step.Translated, error) {
	out := &step.Translated{Routed: s}
	if !s.IsMade() {
		return out, nil
	}
	t, live := translator{memory: judge.MemoryOf(s.Probe.Memory), call: s.Live}, &s.Record.Request
	t.memory.Sending = live
	if t.memory.ByCollection {
		t.subject, t.host = t.memory.Routes.Subject(live, s.Live), s.OtherHost()
	}
	out.Call = step.Call{Request: t.request(live), Match: s.Live, Position: s.Position}
	if request := &out.Call.Request; request.Path != live.Path {
		out.Call.Match = s.Probe.Router.Route(request)
		if out.Call.Tool == nil && s.Probe.EveryCall {
			out.Call.Match = t.keepTool(request.Path)
		}
	}
	out.IgnoredQuery = ignoredQuery(out.Call.Tool, live.Query)
	holder, _ := s.Probe.Session.(step.Holder)
	out.UnknownID = slices.ContainsFunc(out.Call.Args, func(arg string) bool {
		id := evidence.DecodeSegment(arg)
		return !s.Probe.Memory.KnowsEnv(id) && (holder == nil || !holder.Holds(id))
	})
	return out, nil
}

// request leaves a request just as it was written, to the white space round its body, while the two sides are not
// known to differ in anything.
func (t *translator) request(live *evidence.Request) evidence.Request {
	m, out := t.memory, *live
	if m.IsEmpty() && len(m.Rewriters) == 0 {
		return out
	}
	if rewritten, isGraphQL := t.graphQL(live); isGraphQL {
		out = rewritten
	} else {
		out.Query, out.Body = t.query(live.Query), t.body(live)
	}
	out.Path = t.path(live.Path)
	if m.IsEmpty() && m.LiveOrigin == m.EnvOrigin && !t.rewrote {
		return *live
	}
	return out
}

func ignoredQuery(tool *evidence.Tool, query string) (ignored []string) {
	if tool == nil {
		return nil
	}
	for _, pair := range evidence.ParseQuery(query) {
		if !slices.Contains(tool.Query, pair.Name) {
			ignored = append(ignored, pair.Name)
		}
	}
	return ignored
}

// keepTool fits a translated path to the live call's tool, though its ids have another format.
func (t *translator) keepTool(path string) evidence.Match {
	match, segments := t.call, strings.Split(path, "/")
	if match.Tool != nil {
		match.Args = nil
		for _, param := range match.Tool.Params {
			value, _ := param.ValueIn(segments[param.Index+1])
			match.Args = append(match.Args, value)
		}
	}
	return match
}
