package formats

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// otelContents offers each conversation as a run, or each trace where none is named, and all of them as one.
func otelContents(f *file, envelopes []record) Contents {
	spans := readSpans(f, envelopes)
	run := func(id string, spans []*span) Run {
		return newRun(f, id, nil, func(r *reading) *session.Session { return readTrace(r, spans) })
	}
	ofTrace := map[string]string{}
	for _, s := range spans {
		ofTrace[s.trace] = cmp.Or(ofTrace[s.trace], s.conversation)
	}
	var ids []string
	groups := map[string][]*span{}
	for _, s := range spans {
		id := cmp.Or(s.conversation, ofTrace[s.trace], s.trace)
		if groups[id] == nil {
			ids = append(ids, id)
		}
		groups[id] = append(groups[id], s)
	}
	whole := run("", spans)
	contents := Contents{Whole: whole.Read}
	for _, id := range ids {
		one := run(id, groups[id])
		one.Started = time.Unix(0, int64(groups[id][0].start)).UTC()
		contents.Runs = append(contents.Runs, one)
	}
	if len(ids) == 0 {
		contents.Runs = []Run{whole}
	}
	return contents
}

func (s *span) operation() string { return s.attribute("gen_ai.operation.name") }

func (s *span) recordsOutput() bool {
	switch s.operation() {
	case "", "chat", "generate_content", "text_completion":
		return !isNothing(s.attributes[outputMessages]) || s.flatOutput() != ""
	}
	return false
}

// runsTool recognises the span of a tool in the GenAI conventions, in OpenInference and in the AI SDK.
func (s *span) runsTool() bool {
	isOpenInference := s.attribute("openinference.span.kind") == "TOOL" && s.attribute("tool.name") != ""
	return s.operation() == "execute_tool" || isOpenInference || s.attribute("ai.toolCall.name") != ""
}

// modelSpans returns the spans that record a model's output, and of those that record one call, the innermost.
// A tool between two such spans shows that they are different calls.
func modelSpans(spans []*span) []*span {
	var models []*span
	outer := map[*span]bool{}
	for _, s := range spans {
		if !s.recordsOutput() {
			continue
		}
		models = append(models, s)
		for p := s.parent; p != nil && !outer[p] && !p.runsTool(); p = p.parent {
			outer[p] = true
		}
	}
	return slices.DeleteFunc(models, func(s *span) bool { return outer[s] })
}

// A trace turns spans into a session.
type trace struct {
	*conversation
	byName map[string][]*session.ToolCall // for tool spans that do not give the call's id
}

func readTrace(r *reading, spans []*span) *session.Session {
	t := trace{newConversation(r, r.root, "otel"), map[string][]*session.ToolCall{}}
	models := modelSpans(spans)
	next := 0
	for _, span := range spans {
		switch {
		case next < len(models) && span == models[next]:
			t.addModelSpan(span)
			next++
		case !span.runsTool():
			t.searchOutputs(span)
		case len(models) == 0:
			made := span.call()
			made.Result, t.open = span.result(), nil
			t.addCall(t.turn(span.record, span.agent), made)
		default:
			if call := t.callOf(span); call != nil {
				t.reconcile(call, span)
				call.Result = span.result()
				call.Delegated = next < len(models) && models[next].start < span.end && models[next].agent != span.agent
			}
		}
	}
	if len(models) == 0 && len(t.calls) == 0 {
		for _, span := range spans {
			t.requireNoCall(span)
		}
	}
	return t.session
}

// reconcile holds what a tool was run with against what the model asked for, which is what is compared.
func (t trace) reconcile(asked *session.ToolCall, tool *span) {
	ran := tool.call()
	if asked.Unrecorded && !ran.Unrecorded && asked.Name == ran.Name {
		asked.Arguments, asked.Unrecorded = ran.Arguments, false
		return
	}
	wanted := asValue(asked.Arguments)
	for key, value := range asValue(ran.Arguments).Members() {
		// A framework may add defaults, and turn "7" into 7.
		if other := wanted.Get(key); other.Exists() && !jsonview.Equal(other, value) && other.Text() != value.Text() {
			t.warn(t.file, tool.record, "span %s: %s ran with another %.40q than the model asked for, "+
				"and only the model's was compared", tool.id, asked.Name, key)
			return
		}
	}
}

// requireNoCall notes a span whose model stopped to call a tool, though no call is recorded.
func (t trace) requireNoCall(s *span) {
	if reason := s.first("gen_ai.response.finish_reasons", "llm.finish_reason").Text(); strings.Contains(reason, "tool_") {
		t.gap(t.file, s.record, "span %s: the model called a tool, but the call was not recorded, so it was not compared", s.id)
	}
}

// first returns the first of the attributes that the span has.
func (s *span) first(keys ...string) jsonview.Value {
	for _, key := range keys {
		if v := s.attributes[key]; !isNothing(v) {
			return v
		}
	}
	return jsonview.Value{}
}

// asked returns the call that a tool's span ran, in the shape of any other.
func (s *span) asked() jsonview.Value {
	name := text(s.first("gen_ai.tool.name", "tool.name", "ai.toolCall.name"))
	name = cmp.Or(name, strings.TrimPrefix(s.field("name")+s.field("operationName"), "execute_tool "))
	arguments := s.first("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args",
		"ai.toolCall.args", "ai.toolCall.input", "input.value")
	id := s.first("gen_ai.tool.call.id", "ai.toolCall.id")
	return objectOf([]member{{"type", quoted("tool_call")}, {"id", id}, {"name", quoted(name)}, {"arguments", arguments}})
}

func (s *span) call() call {
	made := readCall(s.asked())
	made.Unrecorded = made.Arguments == ""
	return made
}

func (s *span) result() *session.Result {
	content := s.first("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "ai.toolCall.result", "output.value")
	if !content.Exists() {
		return nil
	}
	status := text(s.At("/status/code"))
	return resultOf(content, status == "2" || status == "STATUS_CODE_ERROR" || s.attributes["error.type"].Exists())
}

// callOf takes the call that a tool span ran: by id, or else the one of that tool with the same arguments, or else
// the earliest of that tool. A span that ran no call of any model's output is left to be found as unread.
func (t trace) callOf(s *span) *session.ToolCall {
	ran := s.call()
	if id := cmp.Or(ran.ids...); len(t.byID[id]) > 0 {
		call := t.byID[id][0]
		t.byID[id] = t.byID[id][1:]
		t.byName[call.Name] = slices.DeleteFunc(t.byName[call.Name], func(other *session.ToolCall) bool { return other == call })
		return call
	}
	calls, isCalled := t.byName[ran.Name]
	if len(calls) == 0 {
		if !isCalled || !ran.Unrecorded { // Two libraries may each write a span for one call.
			t.search(t.file, record{s.asked(), s.line})
		}
		return nil
	}
	const parallel = 64 // calls of one tool in one turn that are searched
	arguments := asValue(ran.Arguments)
	at := max(0, slices.IndexFunc(calls[:min(parallel, len(calls))], func(call *session.ToolCall) bool {
		return jsonview.Equal(asValue(call.Arguments), arguments)
	}))
	call := calls[at]
	copy(calls[1:], calls[:at])
	t.byName[ran.Name] = calls[1:]
	return call
}

// addModelSpan reads all the output messages of a span as one turn.
func (t trace) addModelSpan(s *span) {
	t.tellInputs(s)
	t.open, t.merges = nil, true
	turn, before := t.turn(s.record, s.agent), len(t.calls)
	for _, m := range t.outputs(s) {
		t.search(t.file, m)
		t.open = turn
		switch role := roleOf(m); {
		case role == "tool":
			t.answerFromBlocks(m)
		case role == "" && m.Get("type").Exists():
			t.addItem(m, s.agent)
		default:
			t.addResponse(m, s.agent)
		}
	}
	t.searchOtherOutputs(s)
	if len(turn.ToolCalls) == 0 {
		t.requireNoCall(s)
	}
	for _, made := range t.calls[before:] {
		t.byName[made.Name] = nil // an earlier turn's call that never ran
	}
	for _, made := range t.calls[before:] {
		made.Unrecorded = made.Arguments == ""
		t.byName[made.Name] = append(t.byName[made.Name], made.ToolCall)
	}
}
