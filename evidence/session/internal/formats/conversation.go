package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// A conversation turns messages and items into a session, one at a time. It takes every producer's spelling at once,
// since libraries pass each other's messages on.
type conversation struct {
	*reading
	file    *file
	session *session.Session
	// merges is set for the items of the Responses API, where nothing marks the end of a response: a turn goes on
	// until a result or another's message.
	merges bool
	open   *session.Message // the turn that goes on, or nil
	last   *session.Message
	// byID has the calls that wait for a result, since some producers use an id again. inTurn has the last turn's.
	byID   map[string][]*session.ToolCall
	inTurn []*session.ToolCall
	told   []session.Input // for the next turn
	model  string
	// streamed is the id that Gemini gave the last whole response.
	streamed string
}

func newConversation(r *reading, f *file, format string) *conversation {
	return &conversation{reading: r, file: f, session: &session.Session{Format: format}, byID: map[string][]*session.ToolCall{}}
}

// roleOf returns who speaks in a message, in OpenAI's words. It returns "" for an item that is no message.
func roleOf(m record) string {
	if isCallKind(m.field("type")) {
		return ""
	}
	role := strings.ToLower(strings.TrimSpace(m.field("role")))
	if role == "" && m.Get("finishReason").Exists() {
		return "assistant" // a step of the AI SDK
	}
	if role == "" && m.Get("parts").Exists() && !m.Get("type").Exists() {
		return "user" // Gemini's default
	}
	switch role {
	case "model", "ai":
		return "assistant"
	case "human":
		return "user"
	case "developer":
		return "system"
	case "function":
		return "tool"
	}
	return role
}

func contentOf(m record) jsonview.Value { return firstOf(m.Value, "parts", "content", "text") }

// blocksOf returns the blocks of a message. A lone block may stand without its list.
func blocksOf(m record) []jsonview.Value {
	var blocks []jsonview.Value
	for _, content := range []jsonview.Value{m.Get("content"), m.Get("parts")} {
		if content.Kind() == jsonview.Object {
			blocks = append(blocks, content)
		}
		for _, block := range content.Elements() {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// add reads a message, or an item that stands by itself. role is "" for an item.
func (c *conversation) add(m record, role, agent string) {
	switch role {
	case "assistant":
		c.addResponse(m, agent)
	case "tool":
		c.addToolMessage(m)
	case "user":
		c.addUserMessage(m)
	case "system":
		c.open = nil
		c.tell(session.SystemPrompt, m, contentOf(m))
		c.tell(session.ToolList, m, m.Get("tools"))
	case "":
		c.addItem(m, agent)
	default:
		if isCallKind(role) {
			c.gap(c.file, m, "a message of the role %.40q is not read, so its call was not compared", role)
		}
	}
}

func (c *conversation) addItem(item record, agent string) {
	switch kind := item.field("type"); {
	case isResult(item.Value):
		c.open = nil
		c.answer(item)
	case isCall(item.Value):
		c.ask(c.turn(item, agent), c.takeCall(item.Value))
	case kind == "mcp_list_tools":
		c.tell(session.ToolList, item, item.Get("tools"))
	default:
		c.passOver(item)
	}
}

// passOver takes an item or a block of the model's that is no call and no result, and says so if it may hide one.
func (c *conversation) passOver(item record) {
	switch kind := item.field("type"); {
	case kind == "item_reference":
		c.gap(c.file, item, "the item %.60q is referred to and not in the file, so it was not compared", item.field("id"))
	case kind == "compaction" || kind == "compaction_summary":
		c.requireCallsBefore(item)
	case kind != "" && !isKnownNotCall(kind) && !c.unknownKinds[kind]:
		c.unknownKinds[kind] = true
		c.warn(c.file, item, "items of the type %.40q are not known. They do not look like calls, and were not compared", kind)
	}
}

// requireCallsBefore notes a summary that stands in the place of the run's first turns.
func (c *conversation) requireCallsBefore(summary record) {
	hasEarlierTurn := len(c.session.Items) > 1 || c.last != nil && c.last != c.open
	if len(c.calls) == 0 && !hasEarlierTurn {
		c.gap(c.file, summary, "the transcript starts after a compaction, so the turns before it were not compared")
	}
}

// tell keeps what the model was told for the turn that follows.
func (c *conversation) tell(kind session.InputKind, at record, content jsonview.Value) {
	c.told = c.addInput(c.told, kind, placed{c.file, at}, content)
}

// turn returns the turn that goes on, or starts one.
func (c *conversation) turn(at record, agent string) *session.Message {
	if c.open == nil {
		c.open = c.file.addMessage(c.session, at, agent)
		c.open.Told, c.open.Model = c.told, c.model
		c.last, c.told, c.inTurn = c.open, nil, nil
	}
	return c.open
}

// listsOfCalls are where a message has calls outside its content. The last four are LangChain's.
var listsOfCalls = []string{
	"/tool_calls", "/toolCalls", "/toolInvocations",
	"/invalid_tool_calls", "/tool_call_chunks", "/additional_kwargs/tool_calls", "/additional_kwargs/tool_outputs",
}

// addResponse reads a message of the model. A call that it holds in two places, as LangChain's do, counts once.
func (c *conversation) addResponse(m record, agent string) {
	if !c.merges {
		c.open = nil
	}
	c.tellRequest(m)
	c.model = cmp.Or(modelOf(m), c.model)
	say(c.turn(m, agent), prose(contentOf(m)))
	first := len(c.calls)
	for _, block := range blocksOf(m) {
		c.addBlock(c.file.within(m, block), agent)
	}
	for _, pointer := range listsOfCalls {
		c.addFurtherCalls(first, c.file.objects(m, m.At(pointer)))
	}
	for _, pointer := range []string{"/function_call", "/additional_kwargs/function_call"} {
		if single := m.At(pointer); !isNothing(single) && single.Text() != "" {
			c.addFurtherCalls(first, []record{{single, m.line}})
		}
	}
	for _, result := range m.Get("toolResults").Elements() {
		c.answer(c.file.within(m, result))
	}
}

func (c *conversation) addBlock(block record, agent string) {
	if block.field("type") == "non_standard" { // LangChain's wrapping of a provider's own block
		block = c.file.within(block, block.Get("value"))
	}
	switch {
	case block.field("type") == "step-start" && len(c.open.ToolCalls) > 0:
		c.open = nil // A UI message of the AI SDK holds several responses.
		c.turn(block, agent)
	case isResult(block.Value):
		c.answer(block)
	case isCall(block.Value):
		made := c.takeCall(block.Value)
		c.ask(c.open, made)
		if made.Name == "mcp_tool_use" && made.Namespace == "" { // as LangChain's standard blocks have it in JavaScript
			c.gap(c.file, block, "this call does not say which tool of which MCP server it ran, so that was not compared")
		}
	default:
		c.passOver(block)
	}
}

// addFurtherCalls adds the calls of a list that do not repeat those read since the run's call number first.
func (c *conversation) addFurtherCalls(first int, list []record) {
	if len(list) == 0 {
		return
	}
	earlier := map[fingerprint][]call{}
	for _, read := range c.calls[first:] {
		earlier[read.fingerprint()] = append(earlier[read.fingerprint()], read)
	}
	for _, entry := range list {
		next := c.takeCall(entry.Value)
		if len(earlier) > 0 {
			if key := next.fingerprint(); len(earlier[key]) > 0 {
				c.await(call{earlier[key][0].ToolCall, next.ids})
				earlier[key] = earlier[key][1:]
				continue
			}
		}
		c.ask(c.open, next)
	}
}

// ask adds a call to a turn, to wait for its result.
func (c *conversation) ask(turn *session.Message, asked call) {
	c.addCall(turn, asked)
	c.await(asked)
	c.inTurn = append(c.inTurn, asked.ToolCall)
}

func (c *conversation) await(asked call) {
	for _, id := range asked.ids {
		c.byID[id], c.ids[id] = append(c.byID[id], asked.ToolCall), true
	}
}

// answer gives a result to the earliest call that waits under its id, or with no id, to the last turn's earliest.
func (c *conversation) answer(at record) {
	c.account(at.Value)
	id, result := readResult(at.Value)
	c.inTurn = withoutAnswered(c.inTurn)
	if callID(at.Value) == "" && !c.ids[id] && len(c.inTurn) > 0 {
		id = "" // It is the result's own id, as that of a hosted tool search is.
	}
	waiting := c.inTurn
	if id != "" {
		waiting = withoutAnswered(c.byID[id])
		c.byID[id] = waiting
	}
	switch {
	case len(waiting) > 0:
		waiting[0].Result = result
		if c.hosted[id] {
			completeHosted(waiting[0])
		}
	case id != "":
		c.strays = append(c.strays, stray{placed{c.file, at}, id, c.inTurn})
	case (c.last == nil || len(c.last.ToolCalls) == 0) && at.field("type") != "function_call_output":
		// The Responses API lets a harness hand the model an output that it did not ask for.
		c.gap(c.file, at, "a tool answers here, but no call to it was found, so that was not compared")
	}
}

func withoutAnswered(calls []*session.ToolCall) []*session.ToolCall {
	for len(calls) > 0 && calls[0].Result != nil {
		calls = calls[1:]
	}
	return calls
}

func (c *conversation) addToolMessage(m record) {
	c.open = nil
	switch {
	case m.field("requestor") == "user": // tau2-bench's simulated user has tools of its own.
		c.account(m.Value)
	case m.Get("tool_messages").Exists():
		for _, part := range m.Get("tool_messages").Elements() {
			c.addToolMessage(c.file.within(m, part))
		}
	case callID(m.Value) == "" && slices.ContainsFunc(blocksOf(m), isResult):
		c.answerFromBlocks(m)
	default:
		c.answer(m)
	}
}

func (c *conversation) addUserMessage(m record) {
	c.open = nil
	c.account(m.Get("tool_calls")) // a simulated user's
	c.answerFromBlocks(m)
	c.tell(session.UserMessage, m, contentOf(m))
}

func (c *conversation) answerFromBlocks(m record) {
	for _, block := range blocksOf(m) {
		isConsent := text(block.Get("type")) == "tool-approval-response" && isTrue(block.Get("approved"))
		if isResult(block) && !isConsent { // The tool's own answer follows a consent.
			c.answer(c.file.within(m, block))
		}
	}
}
