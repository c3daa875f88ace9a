package formats

// SWE-agent and mini-swe-agent can work without tool calling: the model writes a command, and the user answers.

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/session"
)

// isMiniObservation recognises mini-swe-agent's early files, which name no format, by how they report a command's end.
func isMiniObservation(m record) bool {
	return m.field("role") == "user" && strings.HasPrefix(prose(m.Get("content")), "<returncode>")
}

// addWithCommands is add, but reads a command that is written as text as a call to bash.
func (c *conversation) addWithCommands(m record, role, agent string) {
	c.account(m.Get("extra")) // the API's own response, also one that was refused and never run
	if waiting := withoutAnswered(c.inTurn); role == "user" && len(waiting) > 0 {
		waiting[0].Result = resultOf(m.Get("content"), false)
		return
	}
	c.add(m, role, agent)
	if role != "assistant" || len(c.last.ToolCalls) > 0 {
		return
	}
	for _, command := range writtenCommands(c.session.Format, m, c.last.Content) {
		arguments := objectOf([]member{{"command", quoted(strings.TrimSpace(command))}})
		c.ask(c.last, call{ToolCall: &session.ToolCall{Name: "bash", Arguments: arguments.Raw()}})
	}
}

var fencedCommand = regexp.MustCompile("(?s)```(?:bash|mswea_bash_command)\\s*\n(.*?)\n```")

// writtenCommands returns what the agent ran.
func writtenCommands(format string, m record, content string) []string {
	if format == sweAgent {
		if action := m.field("action"); strings.TrimSpace(action) != "" {
			return []string{action}
		}
		return nil
	}
	var commands []string
	for _, action := range m.At("/extra/actions").Elements() {
		commands = append(commands, text(action.Get("command")))
	}
	if blocks := fencedCommand.FindAllStringSubmatch(content, 2); len(commands) == 0 && len(blocks) == 1 {
		return []string{blocks[0][1]}
	}
	return commands
}
