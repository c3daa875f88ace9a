package formats

// The messages of a span, in each of the ways that they are written into attributes.

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

const outputMessages = "gen_ai.output.messages"

// flatOutputs start the keys over which OpenLLMetry and OpenInference spread a model's output.
var flatOutputs = []string{"gen_ai.completion.", "llm.output_messages."}

// otherOutputs hold a model's output in its provider's own shape. They are not read, only searched for unread calls.
var otherOutputs = []string{
	"gen_ai.completion", "gen_ai.choice.message", "gen_ai.response.tool_calls", "ai.response.toolCalls",
	"gcp.vertex.agent.llm_response", "llm.function_call",
}

// flatOutput returns the one of flatOutputs that the span uses, or "".
func (s *span) flatOutput() string {
	for _, prefix := range flatOutputs {
		for key := range s.attributes {
			if _, ok := numberedKey(key, prefix); ok {
				return prefix
			}
		}
	}
	return ""
}

// numberedKey cuts a prefix from a key, and reports whether a number follows it.
func numberedKey(key, prefix string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(key, prefix)
	return rest, ok && strings.IndexAny(rest, "0123456789") == 0
}

// outputs returns the messages that a span's model wrote.
func (t trace) outputs(s *span) []record {
	// OpenInference's messages leave out what hosted tools were asked, but it keeps the whole response beside them.
	response := t.decoded(s.attributes["output.value"])
	if holdsResponse(response) {
		items, _ := t.messagesIn(s, response.Get("output"))
		return items
	}
	list := s.attributes[outputMessages]
	if isNothing(list) {
		return t.flatMessages(s, s.flatOutput())
	}
	messages, whole := t.messagesIn(s, list)
	if !whole {
		t.gap(t.file, s.record, "span %s: %s is cut short or not JSON, so its calls were not compared", s.id, outputMessages)
	}
	return messages
}

func holdsResponse(v jsonview.Value) bool {
	return text(v.Get("object")) == "response" && v.Get("output").First().Exists()
}

// messagesIn opens a list that may have been written as a string of JSON, as may each of its messages. Collectors cut
// long attributes, which spoils one turn and not the file.
func (t trace) messagesIn(s *span, attribute jsonview.Value) (messages []record, whole bool) {
	list := t.decoded(attribute)
	list = either(list.Get("messages"), list)
	if list.Kind() == jsonview.Object {
		return []record{{list, s.line}}, true
	}
	whole = list.Kind() == jsonview.Array
	for _, element := range list.Elements() {
		m := t.decoded(element)
		messages, whole = append(messages, record{m, s.line}), whole && m.Kind() == jsonview.Object
	}
	return messages, whole
}

// decoded returns the JSON in a string, or the absent value if it holds none. Any other value is returned as it is.
func (t trace) decoded(v jsonview.Value) jsonview.Value {
	if v.Kind() != jsonview.String {
		return v
	}
	inner, _ := jsonview.ParseDepth(v.Text(), t.file.folder.Limits.Depth)
	return inner
}

// flatSpellings turns OpenInference's keys into those of any other message.
var flatSpellings = strings.NewReplacer(
	".message.function_call_name", ".function_call.name", ".message.function_call_arguments_json", ".function_call.arguments",
	".message.contents.", ".parts.", ".message_content.", ".", ".message.", ".",
)

// flatMessages puts together the messages that are spread over keys such as PREFIX0.tool_calls.10.name.
func (t trace) flatMessages(s *span, prefix string) []record {
	var members []member
	for key, value := range s.attributes {
		if rest, ok := numberedKey(key, prefix); ok {
			members = append(members, member{rest, value})
		}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.key, b.key) })
	for i := range members {
		members[i].key = flatSpellings.Replace(members[i].key)
	}
	var messages []record
	for m := unflatten(members, 0).First(); m.Exists(); m = m.Next() {
		messages = append(messages, record{m, s.line})
	}
	return messages
}

// unflatten nests values by their dotted keys. Where all the keys at a level are numbers, they make a list.
func unflatten(members []member, depth int) jsonview.Value {
	const deepest = 16 // Past it, the rest of a key stays whole.
	if len(members) == 1 && members[0].key == "" {
		return members[0].value
	}
	if depth == deepest {
		return objectOf(members)
	}
	groups := map[string][]member{}
	isList := true
	for _, m := range members {
		first, rest, _ := strings.Cut(m.key, ".")
		_, err := strconv.Atoi(first)
		groups[first], isList = append(groups[first], member{rest, m.value}), isList && err == nil
	}
	// The shorter of two numbers is the smaller.
	keys := slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	var b jsonview.Builder
	if isList {
		b.BeginArray()
	} else {
		b.BeginObject()
	}
	for _, key := range keys {
		if !isList {
			b.Key(key)
		}
		b.Value(unflatten(groups[key], depth+1))
	}
	b.End()
	return b.Finish()
}

// searchOutputs queues the output of a span that is not a turn for the search. It should only repeat the turns' calls.
func (t trace) searchOutputs(s *span) {
	messages, _ := t.messagesIn(s, s.attributes[outputMessages])
	t.search(t.file, messages...)
	t.searchOtherOutputs(s)
}

// searchOtherOutputs queues the other copies of a span's output, since two libraries may each have written one.
func (t trace) searchOtherOutputs(s *span) {
	if !holdsResponse(t.decoded(s.attributes["output.value"])) {
		for _, prefix := range flatOutputs {
			t.search(t.file, t.flatMessages(s, prefix)...)
		}
	}
	for _, key := range otherOutputs {
		t.search(t.file, record{t.decoded(s.attributes[key]), s.line})
	}
	if s.attribute("openinference.span.kind") == "LLM" {
		t.search(t.file, record{t.decoded(s.attributes["output.value"]), s.line})
	}
}

// tellInputs reads what is new in a span's input, which repeats the whole history.
func (t trace) tellInputs(s *span) {
	t.model = text(s.first("gen_ai.request.model", "gen_ai.response.model", "llm.model_name"))
	instructions := s.attributes["gen_ai.system_instructions"]
	t.tell(session.SystemPrompt, s.record, either(t.decoded(instructions), instructions))
	t.tell(session.ToolList, s.record, s.attributes["gen_ai.tool.definitions"])
	for _, tool := range slices.Concat(t.flatMessages(s, "llm.tools."), t.flatMessages(s, "llm.request.functions.")) {
		t.tell(session.ToolList, tool, either(tool.At("/tool/json_schema"), tool.Value))
	}
	messages, _ := t.messagesIn(s, s.attributes["gen_ai.input.messages"])
	if len(messages) == 0 {
		messages = slices.Concat(t.flatMessages(s, "gen_ai.prompt."), t.flatMessages(s, "llm.input_messages."))
	}
	answered := -1
	for i, m := range messages {
		if roleOf(m) == "assistant" {
			answered = i
			// A trace that starts in the middle of a conversation has the earlier calls only here.
			if len(t.session.Items) == 0 {
				t.search(t.file, m)
			}
		}
	}
	for i, m := range messages {
		if role := roleOf(m); role == "system" {
			t.tell(session.SystemPrompt, m, contentOf(m))
		} else if role == "user" && i > answered {
			t.tell(session.UserMessage, m, contentOf(m))
		}
	}
}
