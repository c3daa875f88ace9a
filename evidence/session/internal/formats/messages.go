package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// The formats that are a list of messages.
const (
	openAI       = "openai-messages"
	anthropic    = "anthropic-messages"
	geminiAPI    = "gemini-api"
	bedrock      = "bedrock-converse"
	vercel       = "vercel-ai"
	langChain    = "langchain"
	inspect      = "inspect-ai"
	sweAgent     = "swe-agent"
	miniSWEAgent = "mini-swe-agent"
)

func hasRole(r record) bool { return r.Get("role").Kind() == jsonview.String }

// isEntry reports whether r belongs in a list of messages: a message, an item, or a whole response of an API.
func isEntry(r record) bool {
	m, role := unwrapEntry(r)
	isItem := m.Get("type").Exists() && (looksLikeCall(m.Value) || isResult(m.Value))
	return role != "" || isItem || responseOf(r).Exists() && !messageList(r).Exists()
}

// unwrapEntry takes a message out of what a library stores it in, and says who speaks in it.
func unwrapEntry(entry record) (m record, role string) {
	if inner, role := langChainMessage(entry); role != "" {
		return record{inner, entry.line}, role
	}
	m = record{either(firstOf(entry.Value, "rawItem", "raw_item"), entry.Value), entry.line} // the Agents SDK's run items
	return m, roleOf(m)
}

// responseOf returns the message or the items in a whole response of an API, or the absent value.
func responseOf(r record) jsonview.Value {
	if output := r.Get("output"); output.First().Get("type").Exists() && output.Kind() == jsonview.Array && !isItemType(r) {
		return output
	}
	return either(r.At("/choices/0/message"), r.At("/candidates/0/content"), r.At("/output/message"))
}

func isItemType(r record) bool { return r.Get("type").Exists() || hasRole(r) }

// listPointers are where a wrapper holds its messages. The first that fits is read.
var listPointers = []string{
	"/history", "/messages", "/traj", "/contents", "/input", "/items", "/generatedItems", "/generated_items", "/new_items",
	"/steps", "/values/messages", "/channel_values/messages", "/response/messages",
	"/automaticFunctionCallingHistory", "/automatic_function_calling_history",
}

// messageList returns the list of messages that a wrapper holds, or the absent value.
func messageList(wrapper record) jsonview.Value {
	var empty jsonview.Value
	for _, pointer := range listPointers {
		list := wrapper.At(pointer)
		for _, m := range list.Elements() {
			if isEntry(record{Value: m}) {
				return list
			}
		}
		if list.Raw() == "[]" && slices.Contains([]string{"history", "messages", "traj"}, list.Key()) {
			empty = list
		}
	}
	return empty
}

func messagesRun(f *file, wrapper record) Run {
	id, title := cmp.Or(wrapper.field("id"), wrapper.field("instance_id")), ""
	if task := wrapper.field("task_id"); task != "" {
		trial := cmp.Or(wrapper.field("trial"), "0")
		id, title = cmp.Or(id, task+"-"+trial), "task "+task+", trial "+trial
	}
	run := newRun(f, id, []record{wrapper}, func(r *reading) *session.Session {
		list := f.objects(wrapper, messageList(wrapper))
		if earlier := originalInput(wrapper); earlier.Kind() == jsonview.Array {
			list = append(f.objects(wrapper, earlier), list...)
		}
		return readMessages(r, wrapper, list).session
	})
	run.Title = title
	return run
}

// originalInput is what a saved state of the Agents SDK began with: a text, or the items of the runs before it.
func originalInput(wrapper record) jsonview.Value {
	return firstOf(wrapper.Value, "originalInput", "original_input")
}

func listFormat(wrapper record, list []record) string {
	if strings.HasPrefix(wrapper.field("trajectory_format"), miniSWEAgent) {
		return miniSWEAgent
	}
	for _, m := range list {
		if format := formatOfMessage(m); format != "" {
			return format
		}
	}
	if messageList(wrapper).Key() == "history" && !slices.ContainsFunc(list, isBareCall) {
		return sweAgent
	}
	if slices.ContainsFunc(list, isMiniObservation) {
		return miniSWEAgent
	}
	return openAI
}

// formatOfMessage names the format that a message gives away, if it does. All of these are read alike.
func formatOfMessage(m record) string {
	if _, role := langChainMessage(m); role != "" {
		return langChain
	}
	if m.Get("candidates").Exists() {
		return geminiAPI
	}
	if m.At("/tool_calls/0/function").Kind() == jsonview.String {
		return inspect
	}
	for _, block := range blocksOf(record{Value: either(responseOf(m), m.Value)}) {
		switch kind := text(block.Get("type")); {
		case kind == "tool_result" || strings.HasSuffix(kind, "tool_use"):
			return anthropic
		case strings.HasPrefix(kind, "tool-") || kind == "dynamic-tool":
			return vercel
		case block.Get("toolUse").Exists():
			return bedrock
		case kind == "" && looksLikeCall(block):
			return geminiAPI
		}
	}
	return ""
}

// isBareCall recognises a call of the Responses API, which stands in no message.
func isBareCall(entry record) bool {
	m, role := unwrapEntry(entry)
	return role == "" && !responseOf(m).Exists() && isCall(m.Value)
}

// readMessages reads a list of messages, and what its wrapper says beside it. The wrapper may be absent.
func readMessages(r *reading, wrapper record, list []record) *conversation {
	c := newConversation(r, r.root, listFormat(wrapper, list))
	c.merges = slices.ContainsFunc(list, isBareCall)
	c.session.WorkDir = text(either(wrapper.At("/info/config/environment/cwd"), wrapper.At("/trajectory/0/state/working_dir")))
	// A benchmark's expected actions, and the one tool that a request insists on, are no calls.
	c.account(wrapper.Get("info"), wrapper.Get("reward_info"), wrapper.Get("function_call"), wrapper.Get("tool_choice"))
	c.tellSettings(wrapper)
	if first := originalInput(wrapper); first.Kind() == jsonview.String {
		c.tell(session.UserMessage, wrapper, first)
	}
	c.requireEarlier(wrapper, nil)
	responses := map[string]bool{}
	for _, entry := range list {
		if !responseOf(entry).Exists() {
			c.addEntry(entry)
			continue
		}
		c.requireEarlier(entry, responses)
		c.tellSettings(entry)
		c.tell(session.UserMessage, entry, entry.Get("input"))
		c.addWholeResponse(entry)
		responses[entry.field("id")] = true
	}
	if !wrapper.Get("epoch").Exists() { // Inspect's output repeats its last message.
		c.addWholeResponse(wrapper)
	}
	return c
}

// requireEarlier notes a request or a response that goes on from one which only the server holds.
func (c *conversation) requireEarlier(holder record, held map[string]bool) {
	earlier := firstOf(holder.Value, "previous_response_id", "previousResponseId", "previous_interaction_id",
		"cachedContent", "cached_content")
	if messageList(holder).Key() == "input" { // The server puts a conversation's items before a request's own.
		earlier = either(earlier, holder.At("/conversation/id"), holder.Get("conversation"))
	}
	if id := text(earlier); id != "" && !held[id] {
		c.gap(c.file, c.file.within(holder, earlier), "the run goes on from %.60q, which is not in the file, "+
			"so the turns before were not compared", id)
	}
}

func (c *conversation) addWholeResponse(holder record) {
	response, merges := responseOf(holder), c.merges
	c.open, c.merges = nil, true
	id := text(firstOf(holder.Value, "responseId", "response_id"))
	if id != "" && id == c.streamed {
		c.open = c.last // Gemini streams one response as many.
	}
	c.streamed = id
	switch response.Kind() {
	case jsonview.Object:
		c.add(c.file.within(holder, response), "assistant", "")
		c.addGrounding(holder.At("/candidates/0"))
	case jsonview.Array:
		for _, item := range c.file.objects(holder, response) {
			c.addEntry(item)
		}
	}
	c.open, c.merges = nil, merges
}

// addGrounding reads Gemini's own searches and fetches, which are in no part of its message.
func (c *conversation) addGrounding(candidate jsonview.Value) {
	add := func(tool, key string, asked jsonview.Value) {
		if asked.Exists() && asked.Raw() != "[]" {
			c.addCall(c.last, readCall(objectOf([]member{{"name", quoted(tool)}, {key, asked}})))
		}
	}
	grounding := firstOf(candidate, "groundingMetadata", "grounding_metadata")
	add("google_search", "queries", firstOf(grounding, "webSearchQueries", "web_search_queries"))
	add("image_search", "queries", firstOf(grounding, "imageSearchQueries", "image_search_queries"))
	add("retrieval", "queries", firstOf(grounding, "retrievalQueries", "retrieval_queries"))
	fetched := firstOf(candidate, "urlContextMetadata", "url_context_metadata")
	for _, page := range firstOf(fetched, "urlMetadata", "url_metadata").Elements() {
		add("url_context", "url", firstOf(page, "retrievedUrl", "retrieved_url"))
	}
}

func (c *conversation) addEntry(entry record) {
	if isTrue(entry.Get("is_demo")) {
		c.account(entry.Value)
		return
	}
	m, role := unwrapEntry(entry)
	agent := cmp.Or(entry.field("agent"), text(entry.At("/agent/name")))
	if role != "" {
		agent = cmp.Or(agent, m.field("name"))
	}
	if c.session.Format == sweAgent || c.session.Format == miniSWEAgent {
		c.addWithCommands(m, role, agent)
	} else {
		c.add(m, role, agent)
	}
	if role == "assistant" && len(c.last.ToolCalls) == 0 && callInProse.MatchString(prose(contentOf(m))) {
		c.gap(c.file, m, "this message has a call written as text, which was not compared")
	}
}
