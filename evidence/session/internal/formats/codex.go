package formats

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func isCodexLine(r record) bool { return r.Get("payload").Exists() && r.Get("type").Exists() }

func isOldCodexHeader(r record) bool {
	return r.Get("id").Exists() && r.Get("timestamp").Exists() && r.Get("instructions").Exists()
}

func codexID(records []record) string {
	return text(either(records[0].Get("payload").Get("id"), records[0].Get("id")))
}

// A rollout finds the turns in Codex's items, where nothing marks the end of a response.
type rollout struct {
	*reading
	session *session.Session
	calls   waiting
	turn    *session.Message // nil between turns
}

func readCodex(r *reading, records []record) *session.Session {
	c := rollout{reading: r, session: &session.Session{Format: "codex"}, calls: waiting{}}
	for _, line := range records {
		payload := record{line.Get("payload"), line.line}
		switch kind := line.field("type"); {
		case kind == "compacted":
			c.turn = nil
		case !payload.Exists():
			c.addItem(line)
		case kind == "response_item":
			c.addItem(payload)
		case kind == "session_meta", kind == "turn_context":
			c.session.WorkDir = cmp.Or(c.session.WorkDir, payload.field("cwd"))
		case kind == "event_msg":
			if event := payload.field("type"); event == "task_started" || event == "task_complete" || event == "turn_aborted" {
				c.turn = nil
			}
		}
	}
	return c.session
}

var statedWorkDir = regexp.MustCompile(`^<environment_context>\s*<cwd>([^<]+)</cwd>`)

func (c *rollout) addItem(item record) {
	kind := item.field("type")
	switch isMessage := kind == "message" || kind == "" && hasRole(item); {
	case isMessage && item.field("role") == "assistant":
		say(c.openTurn(item), prose(item.Get("content")))
	case isMessage:
		c.turn = nil
		if c.session.WorkDir != "" {
			break
		}
		if match := statedWorkDir.FindStringSubmatch(prose(item.Get("content"))); match != nil {
			c.session.WorkDir = match[1]
		}
	case strings.HasSuffix(kind, "_output"):
		c.turn = nil
		result := resultOf(either(item.Get("output"), item.Get("tools")), false)
		result.JSON = withoutTimings(result.JSON)
		c.calls.answer(item.field("call_id"), result)
	case strings.HasSuffix(kind, "_call"):
		name, arguments := codexCall(kind, item)
		call := addCall(c.openTurn(item), name, arguments)
		if id := item.field("call_id"); id != "" {
			c.calls.add(id, call)
		}
		if name == "spawn_agent" {
			c.warn(c.root, item, "spawn_agent started a sub-agent whose rollout is another file, so its turns were not compared")
		}
	}
}

func (c *rollout) openTurn(at record) *session.Message {
	if c.turn == nil {
		c.turn = c.root.addMessage(c.session, at, "")
	}
	return c.turn
}

func codexCall(kind string, item record) (name string, arguments jsonview.Value) {
	switch kind {
	case "function_call":
		return item.field("name"), item.Get("arguments")
	case "custom_tool_call":
		return item.field("name"), item.Get("input")
	case "local_shell_call", "web_search_call":
		return strings.TrimSuffix(kind, "_call"), item.Get("action")
	}
	return strings.TrimSuffix(kind, "_call"), item.Get("arguments")
}

var (
	timingHeader = regexp.MustCompile(`(?:Chunk ID: \w+|Wall time:? [\d.]+ seconds)\\n`)
	timingField  = regexp.MustCompile(`, ?\\"duration_seconds\\": ?[\d.]+\}\}"$`)
)

// withoutTimings takes Codex's own stopwatch and chunk id out of an output. They differ on every run, and would
// make every command's result look changed.
func withoutTimings(output string) string {
	const frame = 200 // Codex writes them around what the tool printed
	if end := strings.Index(output[:min(frame, len(output))], `\nOutput:`); end >= 0 {
		end += len(`\n`)
		return timingHeader.ReplaceAllString(output[:end], "") + output[end:]
	}
	tail := max(0, len(output)-frame/4)
	if at := timingField.FindStringIndex(output[tail:]); at != nil {
		return output[:tail+at[0]] + `}}"`
	}
	return output
}
