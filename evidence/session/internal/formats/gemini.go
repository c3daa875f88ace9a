package formats

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func isGeminiHeader(r record) bool {
	return r.Get("projectHash").Exists() && r.Get("sessionId").Exists()
}

func readGemini(r *reading, records []record) *session.Session {
	s := readGeminiChat(r, r.root, records, "")
	s.WorkDir = hashedFolder(s, firstField(records, "projectHash"))
	if s.ID == "" {
		return s
	}
	for _, name := range r.root.folder.Names(s.ID) {
		if !strings.Contains(name, ".json") {
			continue
		}
		if f := r.open(path.Join(s.ID, name)); f != nil {
			r.warn(f, record{}, "no call claims this sub-agent, so its turns were put at the end")
			addSubSession(s, readGeminiChat(r, f, f.records(), stem(name)))
		}
	}
	return s
}

// hashedFolder finds the project's folder, which the transcript gives only as a SHA-256, among the paths in its calls.
func hashedFolder(s *session.Session, digest string) string {
	const turnsSearched, longestPath = 50, 1024
	for _, item := range s.Items[:min(turnsSearched, len(s.Items))] {
		if item.Message == nil {
			continue
		}
		for _, call := range item.Message.ToolCalls {
			arguments, _ := jsonview.Parse(call.Arguments)
			for _, value := range arguments.Members() {
				for dir := text(value); dir != "" && len(dir) < longestPath; dir = dir[:max(0, strings.LastIndexAny(dir, `/\`))] {
					if sum := sha256.Sum256([]byte(dir)); hex.EncodeToString(sum[:]) == digest {
						return dir
					}
				}
			}
		}
	}
	return ""
}

// geminiBookkeeping is what Gemini CLI adds to a call for the screen. The description is the tool's own.
var geminiBookkeeping = []string{"timestamp", "displayName", "description", "resultDisplay", "renderOutputAsMarkdown", "agentId"}

func readGeminiChat(r *reading, f *file, records []record, agent string) *session.Session {
	c := newConversation(r, f, "gemini-cli")
	s := c.session
	s.ID = firstField(records, "sessionId")
	for _, m := range geminiMessages(r, f, records) {
		if m.field("type") == "user" {
			c.tell(session.UserMessage, m, m.Get("content"))
		}
		if m.field("type") != "gemini" {
			continue
		}
		c.open, c.model = nil, modelOf(m)
		turn := c.turn(m, agent)
		turn.Content = prose(m.Get("content"))
		for _, entry := range f.objects(m, m.Get("toolCalls")) {
			call := r.takeCall(entry.Value, geminiBookkeeping...)
			r.addCall(turn, call)
			if result := entry.Get("result"); !isNothing(result) {
				call.Result = resultOf(geminiAnswer(result), entry.field("status") == "error")
			}
			if id := entry.field("agentId"); id != "" {
				call.Delegated = true
				addGeminiAgent(r, s, f, entry, id)
			}
		}
	}
	return s
}

// geminiMessages returns the last version of each message, at the place of its first.
func geminiMessages(in *reading, f *file, records []record) []record {
	var messages []record
	places := map[string]int{}
	for _, r := range records {
		in.account(r.Get("$set")) // the history again, after a compaction
		batch := []record{r}
		if isGeminiHeader(r) {
			batch = f.objects(r, r.Get("messages"))
		}
		for _, m := range batch {
			id := m.field("id")
			if at, seen := places[id]; seen && id != "" {
				in.account(messages[at].Value)
				messages[at] = m
			} else if m.Get("type").Exists() {
				places[id], messages = len(messages), append(messages, m)
			}
		}
	}
	return messages
}

// geminiAnswer unwraps a result, whose wrapping repeats the call's id.
func geminiAnswer(result jsonview.Value) jsonview.Value {
	return either(unwrapAnswer(either(result.Index(0), result).At("/functionResponse/response")), result)
}

func addGeminiAgent(r *reading, s *session.Session, f *file, call record, id string) {
	for _, dir := range []string{s.ID, path.Dir(f.name)} {
		for _, extension := range []string{".jsonl", ".json"} {
			name := path.Join(dir, id+extension)
			if r.opened[name] {
				return // a resumed agent
			}
			if sub := r.open(name); sub != nil {
				agent := cmp.Or(text(call.At("/args/agent_name")), call.field("name"))
				addSubSession(s, readGeminiChat(r, sub, sub.records(), agent))
				return
			}
		}
	}
	r.gap(f, call, "the sub-agent's file %s is missing, so its turns were not compared", path.Join(s.ID, id+".jsonl"))
}
