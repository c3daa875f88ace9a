package transcript_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/evidence/session/transcript"
)

const fixtures = "../../../testdata/sessions"

// outline writes a line for each turn: its depth as ">", its agent, and its calls with their results.
func outline(s *session.Session, depth string) string {
	var out strings.Builder
	for _, item := range s.Items {
		if item.Message == nil {
			out.WriteString(outline(item.SubSession, depth+">"))
			continue
		}
		out.WriteString(depth + item.Message.Agent + ":")
		for _, call := range item.Message.ToolCalls {
			fmt.Fprintf(&out, " %s(%s)", strings.TrimPrefix(call.Namespace+"."+call.Name, "."), compact(call.Arguments))
			if call.Result != nil {
				out.WriteString(map[bool]string{false: "=", true: "!"}[call.Result.IsError] + compact(call.Result.JSON))
			}
		}
		out.WriteString("\n")
	}
	for _, warning := range s.Warnings {
		label := "warning: "
		if slices.ContainsFunc(s.Gaps, func(gap session.Gap) bool { return gap.String() == warning }) {
			label = "gap: "
		}
		out.WriteString(label + filepath.ToSlash(warning) + "\n")
	}
	return out.String()
}

func compact(text string) string {
	if v, err := jsonview.Parse(text); err == nil {
		return string(v.AppendCompact(nil, 0))
	}
	return text
}

func describe(t *testing.T, name string) string {
	t.Helper()
	s, err := transcript.Load(t.Context(), name)
	if err != nil {
		return "error: " + filepath.ToSlash(err.Error()) + "\n"
	}
	return s.Format + "\n" + outline(s, "")
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// TestCases reads the archives in testdata. In each, a file "want NAME" is the outline that loading NAME must give.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, f := range archive.Files {
				if !strings.HasPrefix(f.Name, "want ") {
					write(t, f.Name, f.Data)
				}
			}
			for _, f := range archive.Files {
				if name, ok := strings.CutPrefix(f.Name, "want "); ok {
					if got := describe(t, name); got != string(f.Data) {
						t.Errorf("%s:\n%swant:\n%s", name, got, f.Data)
					}
				}
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	forms := map[string]func([]byte) []byte{
		"mark": func(b []byte) []byte { return append([]byte("\xef\xbb\xbf"), b...) },
		"crlf": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n\r\n")) },
		"cr":   func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r")) },
		"utf16": func(b []byte) []byte {
			out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(b)
			return out
		},
		"gzip": func(b []byte) []byte {
			var out bytes.Buffer
			w := gzip.NewWriter(&out)
			_, _ = w.Write(append(b, bytes.Repeat([]byte(" "), 20000)...))
			_ = w.Close()
			return out.Bytes()
		},
		"zstd":       func(b []byte) []byte { return compressed(string(b)) },
		"spread out": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`{"`), []byte("{\n  \"")) },
	}
	paths, _ := filepath.Glob(fixtures + "/formats/*")
	if len(paths) != 16 {
		t.Fatalf("%d formats, want 16", len(paths))
	}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		want := describe(t, path)
		if format, _, _ := strings.Cut(filepath.Base(path), "."); !strings.HasPrefix(want, format+"\n") {
			t.Errorf("%s is read as %s", path, want)
		}
		for name, form := range forms {
			saved := filepath.Join(t.TempDir(), "café #1.txt")
			write(t, saved, form(data))
			if got := describe(t, saved); got != want {
				t.Errorf("%s, %s:\n%swant:\n%s", path, name, got, want)
			}
		}
	}
}

func TestALogCutAnywhereInItsLastLineIsAWarning(t *testing.T) {
	const first, last = `{"role":"assistant","content":"a"}` + "\n", `{"role":"assistant","a":[true,null,-1.5e3,"\u00e9\"é"]}`
	t.Chdir(t.TempDir())
	for cut := 1; cut < len(last); cut++ {
		write(t, "log", []byte(first+last[:cut]))
		if got := describe(t, "log"); got != "openai-messages\n:\nwarning: log: line 2: the last line is half written, and was left out\n" {
			t.Errorf("cut to %s: %s", last[:cut], got)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	for limit, c := range map[string]struct {
		text   string
		limits evidence.Limits
	}{
		"depth":     {strings.Repeat("[", 5_000_000), evidence.Limits{}},
		"records":   {"{}\n{}\n{}\n", evidence.Limits{Records: 2}},
		"file size": {`[{"role":"user"}]`, evidence.Limits{FileSize: 5}},
	} {
		write(t, path, []byte(c.text))
		_, err := transcript.Loader{Limits: c.limits}.Load(t.Context(), path)
		if fault, ok := errors.AsType[*evidence.LoadError](err); !ok || fault.Limit != limit {
			t.Errorf("got %v, want the %s limit", err, limit)
		}
	}
}

func TestALinkOutOfTheFolderIsNotFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "outside.json", []byte(`{"schema_version":"ATIF-v1.6","steps":[{"source":"agent"}]}`))
	write(t, "run/a.json", []byte(`{"schema_version":"ATIF-v1.6","steps":[],"continued_trajectory_ref":"link.json"}`))
	if err := os.Symlink("../outside.json", "run/link.json"); err != nil {
		t.Skip(err)
	}
	if got := describe(t, "run/a.json"); got != "atif\ngap: run/a.json: line 1: link.json is missing, so its turns were not compared\n" {
		t.Error(got)
	}
}

func TestWorkingFolders(t *testing.T) {
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl", "gemini-cli.jsonl"} {
		s, err := transcript.Load(t.Context(), fixtures+"/formats/"+name)
		if err != nil || s.WorkDir != "/work/shop" {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}
