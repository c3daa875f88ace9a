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

func readGeminiChat(r *reading, f *file, records []record, agent string) *session.Session {
	s := &session.Session{Format: "gemini-cli", ID: firstField(records, "sessionId")}
	for _, m := range geminiMessages(f, records) {
		if m.field("type") != "gemini" {
			continue
		}
		turn := f.addMessage(s, m, agent)
		turn.Content = prose(m.Get("content"))
		for _, entry := range f.objects(m, m.Get("toolCalls")) {
			call := addCall(turn, entry.field("name"), entry.Get("args"))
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
func geminiMessages(f *file, records []record) []record {
	var messages []record
	places := map[string]int{}
	for _, r := range records {
		batch := []record{r}
		if isGeminiHeader(r) {
			batch = f.objects(r, r.Get("messages"))
		}
		for _, m := range batch {
			id := m.field("id")
			if at, seen := places[id]; seen && id != "" {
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
	response := either(result.Index(0), result).At("/functionResponse/response")
	if response.Len() == 1 {
		response = either(response.Get("output"), response)
	}
	return either(response, result)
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
	r.warn(f, call, "the sub-agent's file %s is missing, so its turns were not compared", path.Join(s.ID, id+".jsonl"))
}
