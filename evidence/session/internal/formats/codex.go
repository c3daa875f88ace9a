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
	return r.Get("id").Exists() && r.Get("timestamp").Exists() && r.Get("instructions").Exists() && !r.Get("output").Exists()
}

func codexID(records []record) string {
	return text(either(records[0].Get("payload").Get("id"), records[0].Get("id")))
}

// A rollout is one thread of Codex: the items of the Responses API, among lines of its own.
type rollout struct {
	*conversation
	threads *threads
	agent   string
	own     string // the thread's id
	// lineage has that id, and those of the threads whose history it goes on from.
	lineage []string
	items   []jsonview.Value // by which a sub-agent's copies of them are known
	spawns  []*spawn
}

func readCodex(r *reading, records []record) *session.Session {
	return (&threads{reading: r}).read(r.root, records, nil)
}

// addLines reads lines of a file, after those of the rollout that they go on from.
func (c *rollout) addLines(f *file, lines []record) {
	if len(lines) > 0 && lines[0].field("type") == "session_meta" {
		c.addHistory(f, lines)
	}
	c.file = f
	for _, line := range lines {
		payload := record{line.Get("payload"), line.line}
		switch kind := line.field("type"); {
		case kind == "compacted":
			c.open = nil
			c.account(line.Value)
			c.requireCallsBefore(line)
		case !payload.Exists():
			c.tell(session.SystemPrompt, line, line.Get("instructions"))
			c.addCodexItem(line)
		case kind == "response_item":
			c.addCodexItem(payload)
		case kind == "session_meta":
			c.addMeta(payload)
		case kind == "turn_context":
			c.session.WorkDir = cmp.Or(c.session.WorkDir, payload.field("cwd"))
			c.model = cmp.Or(payload.field("model"), c.model)
		case kind == "event_msg":
			c.addEvent(payload)
		}
	}
}

func (c *rollout) addMeta(meta record) {
	if len(c.lineage) == 0 {
		c.tell(session.SystemPrompt, meta, firstOf(meta.Value, "base_instructions", "instructions"))
		c.tell(session.ToolList, meta, meta.Get("dynamic_tools"))
	}
	c.lineage = append(c.lineage, meta.field("id"))
	c.session.WorkDir = cmp.Or(c.session.WorkDir, meta.field("cwd"))
}

// addEvent reads a line for the screen. These repeat the items, but they alone say where a task ends.
func (c *rollout) addEvent(event record) {
	c.account(event.Value)
	switch event.field("type") {
	case "task_started", "task_complete", "turn_aborted":
		c.open = nil
	default:
		c.noteStartedThreads(event)
	}
}

var statedWorkDir = regexp.MustCompile(`^<environment_context>\s*<cwd>([^<]+)</cwd>`)

func (c *rollout) addCodexItem(item record) {
	c.items = append(c.items, item.Value)
	role, before := roleOf(item), len(c.calls)
	if role == "user" && c.session.WorkDir == "" {
		if match := statedWorkDir.FindStringSubmatch(prose(item.Get("content"))); match != nil {
			c.session.WorkDir = match[1]
		}
	}
	c.add(item, role, c.agent)
	for _, made := range c.calls[before:] {
		made.Encrypted = encryptedArgument(made.Arguments)
		c.noteSpawn(item, made)
	}
}

// ciphertext is a Fernet token, in which the server hands over what one agent says to another.
var ciphertext = regexp.MustCompile(`^gAAAAA[\w-]+=*$`)

// encryptedArgument returns the pointer of the first argument that is ciphertext, or "".
func encryptedArgument(arguments string) string {
	if !strings.Contains(arguments, `"gAAAAA`) {
		return ""
	}
	for key, value := range asValue(arguments).Members() {
		if ciphertext.MatchString(text(value)) {
			return "/" + jsonview.EscapeToken(key)
		}
	}
	return ""
}

var (
	timingHeader = regexp.MustCompile(`(?:Chunk ID: \w+|Wall time:? [\d.]+ seconds)\\n`)
	timingField  = regexp.MustCompile(`, ?\\"duration_seconds\\": ?[\d.]+\}\}"$`)
)

// withoutTimings takes Codex's own stopwatch and chunk id out of an output. They differ on every run, and would
// make every command's result look changed.
func withoutTimings(output string) string {
	const headerSize, trailerSize = 200, 50 // Codex writes them before or after what the tool printed.
	if end := strings.Index(output[:min(headerSize, len(output))], `\nOutput:`); end >= 0 {
		end += len(`\n`)
		return timingHeader.ReplaceAllString(output[:end], "") + output[end:]
	}
	tail := max(0, len(output)-trailerSize)
	if at := timingField.FindStringIndex(output[tail:]); at != nil {
		return output[:tail+at[0]] + `}}"`
	}
	return output
}
