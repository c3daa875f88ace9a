package formats

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// otelContents offers each conversation as a run, or each trace where none is named, and all of them as one.
func otelContents(f *file, envelopes []record) Contents {
	spans := readSpans(f, envelopes)
	run := func(id string, spans []*span) Run {
		return newRun(f, id, func(r *reading) *session.Session { return readTrace(r, spans) })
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

// A flatDialect spreads a model's output over many attributes.
type flatDialect struct{ output, content, calls, id, name, arguments string }

var flatDialects = []flatDialect{
	{"gen_ai.completion.0.", "content", "tool_calls.", "id", "name", "arguments"},
	{"llm.output_messages.0.", "message.content", "message.tool_calls.", "tool_call.id", "tool_call.function.name", "tool_call.function.arguments"},
}

const outputMessages = "gen_ai.output.messages"

func (s *span) operation() string { return s.attribute("gen_ai.operation.name") }

func (s *span) dialect() *flatDialect {
	for i, dialect := range flatDialects {
		for key := range s.attributes {
			if strings.HasPrefix(key, dialect.output) {
				return &flatDialects[i]
			}
		}
	}
	return nil
}

func (s *span) recordsOutput() bool {
	switch s.operation() {
	case "", "chat", "generate_content", "text_completion":
		return !isNothing(s.attributes[outputMessages]) || s.dialect() != nil
	}
	return false
}

func (s *span) runsTool() bool { return s.operation() == "execute_tool" }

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
	*reading
	byID   waiting
	byName waiting // for tool spans that do not give the call's id
}

func readTrace(r *reading, spans []*span) *session.Session {
	t := trace{r, waiting{}, waiting{}}
	s := &session.Session{Format: "otel"}
	models := modelSpans(spans)
	next := 0
	for _, span := range spans {
		switch {
		case next < len(models) && span == models[next]:
			t.readOutput(span, r.root.addMessage(s, span.record, span.agent))
			next++
		case !span.runsTool():
		case len(models) == 0:
			arguments := either(span.attributes["gen_ai.tool.call.arguments"], span.attributes["gcp.vertex.agent.tool_call_args"])
			t.addCall(r.root.addMessage(s, span.record, span.agent), "", span.toolName(), arguments).Result = span.result()
		default:
			if call := t.callOf(span); call != nil {
				call.Result = span.result()
				call.Delegated = next < len(models) && models[next].start < span.end && models[next].agent != span.agent
			}
		}
	}
	return s
}

func (s *span) toolName() string {
	return cmp.Or(s.attribute("gen_ai.tool.name"), strings.TrimPrefix(s.field("name")+s.field("operationName"), "execute_tool "))
}

func (s *span) result() *session.Result {
	content := either(s.attributes["gen_ai.tool.call.result"], s.attributes["gcp.vertex.agent.tool_response"])
	if !content.Exists() {
		return nil
	}
	status := text(s.At("/status/code"))
	return resultOf(content, status == "2" || status == "STATUS_CODE_ERROR" || s.attributes["error.type"].Exists())
}

// callOf takes the call that a tool span ran: by id, or else the one of that tool with the same arguments, or else
// the earliest of that tool.
func (t trace) callOf(s *span) *session.ToolCall {
	if id := s.attribute("gen_ai.tool.call.id"); id != "" && len(t.byID[id]) > 0 {
		call := t.byID[id][0]
		t.byID[id] = t.byID[id][1:]
		return call
	}
	calls := t.byName[s.toolName()]
	if len(calls) == 0 {
		return nil
	}
	ran, _ := jsonview.Parse(s.attributes["gen_ai.tool.call.arguments"].Text())
	const parallel = 64 // calls of one tool in one turn that are searched
	at := max(0, slices.IndexFunc(calls[:min(parallel, len(calls))], func(call *session.ToolCall) bool {
		asked, _ := jsonview.Parse(call.Arguments)
		return jsonview.Equal(asked, ran)
	}))
	call := calls[at]
	copy(calls[1:], calls[:at])
	t.byName[s.toolName()] = calls[1:]
	return call
}

func (t trace) addCall(turn *session.Message, id, name string, arguments jsonview.Value) *session.ToolCall {
	call := addCall(turn, name, arguments)
	call.Unrecorded = !arguments.Exists()
	if len(turn.ToolCalls) == 1 {
		delete(t.byName, name) // an earlier turn's call that never ran
	}
	t.byID.add(id, call)
	t.byName.add(name, call)
	return call
}

func (t trace) readOutput(s *span, turn *session.Message) {
	messages := s.attributes[outputMessages]
	if isNothing(messages) {
		t.readFlatOutput(s, s.dialect(), turn)
		return
	}
	first := t.decoded(s, t.decoded(s, messages).Index(0))
	turn.Content = prose(first.Get("parts"))
	for _, part := range first.Get("parts").Elements() {
		if text(part.Get("type")) == "tool_call" {
			t.addCall(turn, text(part.Get("id")), text(part.Get("name")), part.Get("arguments"))
		}
	}
}

// decoded opens a value that may have been written as a string of JSON. Collectors cut long attributes, which spoils
// one turn and not the file.
func (t trace) decoded(s *span, v jsonview.Value) jsonview.Value {
	if v.Kind() != jsonview.String {
		return v
	}
	inner, err := jsonview.ParseDepth(v.Text(), t.root.folder.Limits.Depth)
	if err != nil {
		t.warn(t.root, s.record, "span %s: %s is cut short or not JSON, so its calls were not compared", s.id, outputMessages)
	}
	return inner
}

func (t trace) readFlatOutput(s *span, d *flatDialect, turn *session.Message) {
	turn.Content = s.attribute(d.output + d.content)
	prefixes := map[int]string{}
	for key := range s.attributes {
		if rest, ok := strings.CutPrefix(key, d.output+d.calls); ok {
			digits, _, _ := strings.Cut(rest, ".")
			if n, err := strconv.Atoi(digits); err == nil {
				prefixes[n] = d.output + d.calls + strconv.Itoa(n) + "."
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(prefixes)) {
		call := prefixes[n]
		t.addCall(turn, s.attribute(call+d.id), s.attribute(call+d.name), s.attributes[call+d.arguments])
	}
}
