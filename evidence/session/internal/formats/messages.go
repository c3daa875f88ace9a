package formats

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// The formats that are a list of messages with roles.
const (
	openAI       = "openai-messages"
	anthropic    = "anthropic-messages"
	sweAgent     = "swe-agent"
	miniSWEAgent = "mini-swe-agent"
)

func hasRole(r record) bool { return r.Get("role").Kind() == jsonview.String }

// messageList returns the list of messages that a wrapper holds, or the absent value.
func messageList(wrapper record) jsonview.Value {
	var empty jsonview.Value
	for _, key := range []string{"history", "messages", "traj"} {
		list := wrapper.Get(key)
		for _, m := range list.Elements() {
			if hasRole(record{Value: m}) {
				return list
			}
		}
		if list.Kind() == jsonview.Array && !list.First().Exists() {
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
	run := newRun(f, id, func(*reading) *session.Session {
		return readMessages(f, wrapper, f.objects(wrapper, messageList(wrapper)))
	})
	run.Title = title
	return run
}

func listFormat(wrapper record, list []record) string {
	switch {
	case strings.HasPrefix(wrapper.field("trajectory_format"), miniSWEAgent):
		return miniSWEAgent
	case messageList(wrapper).Key() == "history":
		return sweAgent
	case slices.ContainsFunc(list, hasToolBlock):
		return anthropic
	case slices.ContainsFunc(list, isMiniObservation):
		return miniSWEAgent
	}
	return openAI
}

func hasToolBlock(m record) bool {
	for _, block := range m.Get("content").Elements() {
		if kind := text(block.Get("type")); kind == "tool_result" || strings.HasSuffix(kind, "tool_use") {
			return true
		}
	}
	return false
}

// isMiniObservation knows mini-swe-agent's early files, which name no format, by how they report a command's end.
func isMiniObservation(m record) bool {
	return m.field("role") == "user" && strings.HasPrefix(prose(m.Get("content")), "<returncode>")
}

func isBareCall(r record) bool { return !hasRole(r) && strings.HasSuffix(r.field("type"), "_call") }

// A conversation turns messages with roles into a session, one message at a time.
type conversation struct {
	session *session.Session
	calls   waiting
	last    *session.Message
}

func newConversation(format string) *conversation {
	return &conversation{session: &session.Session{Format: format}, calls: waiting{}}
}

func readMessages(f *file, wrapper record, list []record) *session.Session {
	if slices.ContainsFunc(list, isBareCall) { // OpenAI's Responses API, whose items Codex also writes
		s := readCodex(newReading(f), list)
		s.Format = openAI
		return s
	}
	c := newConversation(listFormat(wrapper, list))
	c.session.WorkDir = cmp.Or(text(wrapper.At("/info/config/environment/cwd")), text(wrapper.At("/trajectory/0/state/working_dir")))
	for _, m := range list {
		if !isTrue(m.Get("is_demo")) {
			c.add(f, m, cmp.Or(m.field("agent"), m.field("name")))
		}
	}
	return c.session
}

func (c *conversation) add(f *file, m record, agent string) {
	switch role := strings.ToLower(strings.TrimSpace(m.field("role"))); role {
	case "assistant":
		c.addTurn(f, m, agent)
	case "tool", "function":
		c.addResult(m)
		for _, part := range m.Get("tool_messages").Elements() {
			c.addResult(record{Value: part})
		}
	case "user":
		c.addBlockResults(m)
		if c.session.Format == sweAgent || c.session.Format == miniSWEAgent {
			c.calls.answer("", resultOf(m.Get("content"), false))
		}
	default:
		if m.Get("tool_calls").First().Exists() || hasToolBlock(m) {
			f.warnings = append(f.warnings, fmt.Sprintf("%s: a message of the unknown role %.40q has calls, which were not compared", f.place(m), role))
		}
	}
}

func (c *conversation) addTurn(f *file, m record, agent string) {
	delete(c.calls, "") // a result without an id can only answer the latest turn
	turn := f.addMessage(c.session, m, agent)
	turn.Content, c.last = prose(m.Get("content")), turn
	for _, block := range m.Get("content").Elements() {
		if strings.HasSuffix(text(block.Get("type")), "tool_use") {
			c.calls.add(text(block.Get("id")), addCall(turn, text(block.Get("name")), block.Get("input")))
		}
	}
	for _, entry := range f.objects(m, m.Get("tool_calls")) {
		call := either(entry.Get("function"), entry.Get("custom"), entry.Value)
		c.calls.add(entry.field("id"), addCall(turn, text(call.Get("name")), either(call.Get("arguments"), call.Get("input"))))
	}
	if call := m.Get("function_call"); call.Kind() == jsonview.Object && len(turn.ToolCalls) == 0 {
		c.calls.add("", addCall(turn, text(call.Get("name")), call.Get("arguments")))
	}
	if len(turn.ToolCalls) == 0 {
		for _, command := range writtenCommands(c.session.Format, m, turn.Content) {
			var arguments jsonview.Builder
			arguments.BeginObject()
			arguments.Key("command")
			arguments.String(strings.TrimSpace(command))
			arguments.End()
			c.calls.add("", addCall(turn, "bash", arguments.Finish()))
		}
	}
	c.addBlockResults(m)
}

func (c *conversation) addResult(m record) {
	if m.field("requestor") == "user" || m.Get("tool_messages").Exists() {
		return
	}
	id := text(either(m.Get("tool_call_id"), m.Get("tool_call_ids").Index(0), m.Get("id")))
	c.calls.answer(id, resultOf(m.Get("content"), isTrue(m.Get("is_error")) || isTrue(m.Get("error"))))
}

func (c *conversation) addBlockResults(m record) {
	for _, block := range m.Get("content").Elements() {
		if strings.HasSuffix(text(block.Get("type")), "tool_result") {
			c.calls.answer(text(block.Get("tool_use_id")), resultOf(block.Get("content"), isTrue(block.Get("is_error"))))
		}
	}
}

var fencedCommand = regexp.MustCompile("(?s)```(?:bash|mswea_bash_command)\\s*\n(.*?)\n```")

// writtenCommands returns what an agent that works without tool calling ran.
func writtenCommands(format string, m record, content string) []string {
	var commands []string
	switch format {
	case sweAgent:
		if action := m.field("action"); strings.TrimSpace(action) != "" {
			commands = append(commands, action)
		}
	case miniSWEAgent:
		actions := m.At("/extra/actions")
		for _, action := range actions.Elements() {
			commands = append(commands, text(action.Get("command")))
		}
		if len(commands) > 0 {
			break
		}
		if blocks := fencedCommand.FindAllStringSubmatch(content, 2); len(blocks) == 1 {
			commands = append(commands, blocks[0][1])
		}
	}
	return commands
}
