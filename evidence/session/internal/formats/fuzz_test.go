package formats

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func addSeeds(f *testing.F) {
	paths, _ := filepath.Glob("../../../../testdata/sessions/formats/*")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(string(data))
	}
	paths, _ = filepath.Glob("../../transcript/testdata/*.txtar")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		for _, file := range txtar.Parse(data).Files {
			if !strings.HasPrefix(file.Name, "want ") {
				f.Add(string(file.Data))
			}
		}
	}
}

// FuzzOpen reads any text as a transcript whose neighbours hold the same text. It must end, in an error that names a
// file or in sound sessions.
func FuzzOpen(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		opened := 0
		folder := &Folder{
			Path: "dir", Limits: source.Limits{}.OrDefault(),
			Names: func(string) []string { return []string{"agent-a.jsonl"} },
			Folders: func(dir string) []string {
				return map[string][]string{"run/subagents": {"workflows"}, "run/subagents/workflows": {"wf_1"}}[dir]
			},
			FirstLine: func(string) string { return strings.SplitN(text, "\n", 2)[0] },
			Text: func(string) (string, error) {
				if opened++; opened > 8 {
					return "", fs.ErrNotExist
				}
				return text, nil
			},
		}
		folder.Above = func(int) (*Folder, string) { return folder, "" }
		contents, err := Open(folder, "run", text)
		if sample, ok := EvalRun(folder, "log", "samples/1.json", func() (string, error) { return text, nil }); ok {
			contents.Runs = append(contents.Runs, sample)
		}
		if err == nil && contents.Whole != nil {
			contents.Runs = append(contents.Runs, Run{Read: contents.Whole})
		}
		for i := 0; err == nil && i < len(contents.Runs); i++ {
			var s *session.Session
			if s, err = contents.Runs[i].Read(); err == nil {
				checkSound(t, s, 1+strings.Count(text, "\n")+strings.Count(text, "\r"))
			}
		}
		if err != nil && !strings.Contains(err.Error(), ": ") {
			t.Errorf("an error with no place: %v", err)
		}
	})
}

// FuzzCall reads any JSON as a call. A member that no producer has is never lost.
func FuzzCall(f *testing.F) {
	f.Add(`"type":"mcp_call","server_label":"shop","name":"get","arguments":"{\"@zzz\":1}"`)
	f.Add(`"function":{"name":"a","arguments":"patch"},"args":[1],"environment":{"container_id":"c"}`)
	f.Fuzz(func(t *testing.T, members string) {
		a, errA := jsonview.Parse(`{` + members + `,"zzz":1}`)
		b, errB := jsonview.Parse(`{` + members + `,"zzz":2}`)
		if errA == nil && errB == nil && readCall(a).fingerprint() == readCall(b).fingerprint() {
			t.Errorf("both are read as %s", readCall(a).Arguments)
		}
	})
}

// FuzzStored reads any text as a store's row, and as its older list of items.
func FuzzStored(f *testing.F) {
	f.Add(`{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"transfer_task","arguments":"{}"}}]}`)
	f.Add(`[{"message":{"message":{"role":"assistant"}}},{"sub_session":{"messages":[{"message":{"role":"tool"}}]}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		stored := map[string]*StoredSession{
			"rows": {Rows: []StoredRow{{Type: "message", MessageJSON: text}, {Type: "subsession", SubSessionID: "list"}}},
			"list": {Messages: text},
		}
		for id := range stored {
			s, err := ReadStored("db", id, 100, func(id string) (*StoredSession, error) { return stored[id], nil })
			if err == nil {
				checkSound(t, s, 0)
			} else if !strings.HasPrefix(err.Error(), "db#") {
				t.Errorf("an error with no place: %v", err)
			}
		}
	})
}

func checkSound(t *testing.T, s *session.Session, lines int) {
	for _, item := range s.Items {
		m := item.Message
		if m == nil {
			checkSound(t, item.SubSession, lines)
			continue
		}
		if m.Line > lines || lines > 0 && m.Line < 1 {
			t.Errorf("a turn at line %d of %d", m.Line, lines)
		}
		for _, call := range m.ToolCalls {
			if call.Result == nil {
				continue
			}
			if _, err := jsonview.Parse(call.Result.JSON); err != nil {
				t.Errorf("the result %s is not JSON: %v", call.Result.JSON, err)
			}
		}
	}
}
