package diverge_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/stages/diverge"
)

// A mutant is a call with one leaf changed, or with a member added that no producer has.
type mutant struct {
	call        string
	bookkeeping bool
}

func mutantsOf(call jsonview.Value) []mutant {
	var all []mutant
	var visit func(v jsonview.Value, isBookkeeping bool)
	replace := func(v jsonview.Value, with string) string { return rewrite(call, v, with) }
	visit = func(v jsonview.Value, inBookkeeping bool) {
		switch v.Kind() {
		case jsonview.String:
			all = append(all, mutant{replace(v, strconv.Quote(v.Text()+"x")), strings.HasPrefix(v.Text(), "~")})
		case jsonview.Number, jsonview.Bool:
			all = append(all, mutant{call: replace(v, "99")})
		case jsonview.Object:
			if v.Same(call) || !inBookkeeping {
				all = append(all, mutant{call: replace(v, `{"novel":1,`+v.Raw()[1:])})
			}
		}
		for child := v.First(); child.Exists(); child = child.Next() {
			visit(child, onlyBookkeeping(child))
		}
	}
	visit(call, false)
	return all
}

func onlyBookkeeping(v jsonview.Value) bool {
	for child := v.First(); child.Exists(); child = child.Next() {
		if !onlyBookkeeping(child) {
			return false
		}
	}
	return !v.IsScalar() || strings.HasPrefix(v.Text(), "~")
}

// rewrite writes v with another text in the place of target.
func rewrite(v, target jsonview.Value, with string) string {
	if v.Same(target) {
		return with
	}
	if v.IsScalar() {
		return v.Raw()
	}
	var parts []string
	for child := v.First(); child.Exists(); child = child.Next() {
		part := rewrite(child, target, with)
		if v.Kind() == jsonview.Object {
			part = strconv.Quote(child.Key()) + ":" + part
		}
		parts = append(parts, part)
	}
	return v.Raw()[:1] + strings.Join(parts, ",") + v.Raw()[len(v.Raw())-1:]
}

// flatTags spreads a value over a span's attributes.
func flatTags(key string, v jsonview.Value) []string {
	if v.IsScalar() {
		return []string{fmt.Sprintf(`{"key":%q,"value":%s}`, key, v.Raw())}
	}
	var tags []string
	for name, member := range v.Members() {
		tags = append(tags, flatTags(key+"."+name, member)...)
	}
	for i, element := range v.Elements() {
		tags = append(tags, flatTags(key+"."+strconv.Itoa(i), element)...)
	}
	return tags
}

func parse(t *testing.T, text string) jsonview.Value {
	t.Helper()
	v, err := jsonview.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// loadWith reads a transcript with a call put in its place.
func loadWith(t *testing.T, path string, template []byte, call string) *session.Session {
	t.Helper()
	quoted := strconv.Quote(call)
	flat := strings.Join(flatTags("llm.output_messages.1.message.tool_calls.0", parse(t, call)), ",")
	text := strings.NewReplacer("CALL", call, "QUOTED", quoted[1:len(quoted)-1], "FLAT", flat).Replace(string(template))
	if err := errors.Join(os.RemoveAll(path), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return load(t, path)
}

// TestNoChangeToACallGoesUnseen puts every kind of call into every format, and changes each of its leaves.
func TestNoChangeToACallGoesUnseen(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/calls.txtar")
	if err != nil {
		t.Fatal(err)
	}
	calls := strings.Split(strings.TrimSpace(string(archive.Files[0].Data)), "\n")
	for _, template := range archive.Files[1:] {
		t.Run(template.Name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "run")
			for _, call := range calls {
				original := loadWith(t, path, template.Data, call)
				if strings.HasPrefix(template.Name, "unread/") {
					wantGapAt(t, diverge.CompareSessions(original, original), path, call)
					continue
				}
				for _, m := range mutantsOf(parse(t, call)) {
					r := diverge.CompareSessions(original, loadWith(t, path, template.Data, m.call))
					diverged := !r.Identical() && r.Divergence.Kind != diverge.KindCannotTell
					if m.bookkeeping && !r.Identical() || !m.bookkeeping && !diverged {
						t.Errorf("%s\n%s\n%s %v", call, m.call, outcome(r), r.Warnings)
					}
				}
			}
		})
	}
}

func wantGapAt(t *testing.T, r diverge.Result, path, call string) {
	t.Helper()
	if r.Identical() || r.Divergence.Kind != diverge.KindCannotTell || r.Gaps[0].File != path || r.Gaps[0].Line != 1 {
		t.Errorf("%s: %s %v", call, outcome(r), r.Gaps)
	}
}

func TestAnEncryptedArgumentIsNotADifference(t *testing.T) {
	spawn := func(task, ciphertext string, later ...string) *session.Session {
		s := script(append([]string{`spawn {"task":"` + task + `","message":"` + ciphertext + `"}`}, later...)...)
		s.Items[0].Message.ToolCalls[0].Encrypted = "/message"
		return s
	}
	ignoring := comparer(t, diverge.Options{Ignore: []string{"spawn:/message"}})
	for want, r := range map[string]diverge.Result{
		"cannot_tell 1":      diverge.CompareSessions(spawn("a", "x"), spawn("a", "y")),
		"identical 1":        diverge.CompareSessions(spawn("a", "x"), spawn("a", "x")),
		"identical 2":        ignoring.CompareSessions(spawn("a", "x", "f"), spawn("a", "y", "f")),
		"tool_calls 1, tool": diverge.CompareSessions(spawn("a", "x", "f"), spawn("a", "y", "g")),
		"tool_calls 0, value /task, encrypted /message": diverge.CompareSessions(spawn("a", "x"), spawn("b", "y")),
	} {
		if got := outcome(r); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestArgumentsThatWereNotRecordedAreAGap(t *testing.T) {
	s := script("list {}", "remove")
	s.Items[1].Message.ToolCalls[0].Unrecorded = true
	if got := outcome(diverge.CompareSessions(s, s)); got != "cannot_tell 2" {
		t.Error(got)
	}
	if got := outcome(comparer(t, diverge.Options{Ignore: []string{"remove"}}).CompareSessions(s, s)); got != "identical 1" {
		t.Error(got)
	}
}

func TestNoFormatCallsRunsWithAGapIdentical(t *testing.T) {
	s := script("f")
	s.Gaps = []session.Gap{{File: "run", Line: 7, Reason: "something is missing"}}
	for _, outs := range everyKind(t, new(diverge.Comparer), s, script("f")) {
		for format, out := range outs {
			if !strings.Contains(out, "run: line 7: something is missing") || strings.Contains(out, "Identical") {
				t.Errorf("%s:\n%s", format, out)
			}
		}
		if !strings.Contains(outs["junit"], `errors="1"`) || strings.Contains(outs["json"], `"identical": true`) {
			t.Errorf("%s\n%s", outs["junit"], outs["json"])
		}
	}
}

func TestSharedCases(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/cases/sessions/*/case.json")
	if len(paths) == 0 {
		t.Skip("the shared cases are not beside this checkout")
	}
	for _, path := range paths {
		var c struct {
			Args []string
			Exit int
		}
		data, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(data, &c)); err != nil {
			t.Fatal(err)
		}
		dir := filepath.Dir(path)
		r := diverge.CompareSessions(load(t, filepath.Join(dir, c.Args[1])), load(t, filepath.Join(dir, c.Args[2])))
		if r.Identical() != (c.Exit == 0) || len(r.Gaps) > 0 {
			t.Errorf("%s: %s %v", dir, outcome(r), r.Gaps)
		}
	}
}

// TestRerunsMatchAndChangesDoNot changes all of a transcript's bookkeeping at once, and then each thing that it did.
func TestRerunsMatchAndChangesDoNot(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/reruns.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) {
			path, template := filepath.Join(t.TempDir(), "run"), string(f.Data)
			run := func(template, id string) *session.Session {
				return loadWith(t, path, []byte(strings.NewReplacer("§", id, "¤", "a").Replace(template)), "{}")
			}
			first, want := run(template, "1"), "identical"
			if strings.HasPrefix(f.Name, "untold/") {
				want = "cannot_tell"
			}
			r := diverge.CompareSessions(first, run(template, "2"))
			if !strings.HasPrefix(outcome(r), want) || r.Identical() && len(r.Warnings) > 0 {
				t.Errorf("a rerun: %s %v", outcome(r), r.Warnings)
			}
			for at, char := range template {
				if char != '¤' {
					continue
				}
				changed := run(template[:at]+"b"+template[at:], "1")
				if got := outcome(diverge.CompareSessions(first, changed)); !strings.HasPrefix(got, "tool_calls") {
					t.Errorf("a change after %s: %s", template[max(0, at-30):at], got)
				}
			}
		})
	}
}
