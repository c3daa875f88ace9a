package diverge_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/evidence/session/transcript"
	"github.com/fidelity/fidelity/stages/diverge"
)

const fixtures = "../../testdata/sessions/"

// script builds a run with a turn for each text. A turn is calls joined by " & ", a call is `name arguments`, with
// ` => result` if it has one, and "" is a turn with no call. A result that starts with "!" failed.
func script(turns ...string) *session.Session {
	s := new(session.Session)
	for _, turn := range turns {
		m := new(session.Message)
		for text := range strings.SplitSeq(turn, " & ") {
			if text == "" {
				continue
			}
			text, result, answered := strings.Cut(text, " => ")
			call := new(session.ToolCall)
			if call.Name, call.Arguments, _ = strings.Cut(text, " "); answered {
				result, failed := strings.CutPrefix(result, "!")
				quoted, _ := json.Marshal(result)
				call.Result = &session.Result{JSON: string(quoted), IsError: failed}
			}
			m.ToolCalls = append(m.ToolCalls, call)
		}
		s.Items = append(s.Items, session.Item{Message: m})
	}
	return s
}

func load(t *testing.T, name string) *session.Session {
	t.Helper()
	s, err := transcript.Load(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func comparer(t testing.TB, options diverge.Options) *diverge.Comparer {
	t.Helper()
	c, err := diverge.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func outcome(r diverge.Result) string {
	if r.Identical() {
		return fmt.Sprint("identical ", r.TurnsMatched)
	}
	text := fmt.Sprint(r.Divergence.Kind, " ", r.Divergence.TurnIndex)
	for _, d := range r.Divergence.Differences {
		text += strings.TrimRight(fmt.Sprintf(", %s %s", d.Category, d.Pointer), " ")
	}
	return text
}

func TestExactComparison(t *testing.T) {
	for _, c := range []struct{ why, a, b, want string }{
		{"key order, spacing and escapes", `f {"a":1,"b":"é"}`, `f { "b":"\u00e9", "a":1 }`, "identical 1"},
		{"the spelling of numbers", `f [1,1.0,1e999]`, `f [1e0, 1, 10e998]`, "identical 1"},
		{"the last of two keys", `f {"a":1,"a":2}`, `f {"a":2}`, "identical 1"},
		{"numbers past float64", `f {"n":9007199254740993}`, `f {"n":9007199254740992}`, "tool_calls 0, value /n"},
		{"lone surrogates", `f {"s":"\ud800"}`, `f {"s":"\ud801"}`, "tool_calls 0, value /s"},
		{"null is not absent", `f {"a":null}`, `f {}`, "tool_calls 0, missing-field /a"},
		{"a number is not a string", `f {"id":1}`, `f {"id":"1"}`, "tool_calls 0, value /id"},
		{"clocks are not excused", `f {"at":"2026-01-01T00:00:00Z"}`, `f {"at":"2026-01-02T00:00:00Z"}`, "tool_calls 0, value /at"},
		{"the order of a list", `f {"l":[{"k":"a"},{"k":"b"}]}`, `f {"l":[{"k":"b"},{"k":"a"}]}`, "tool_calls 0, order /l"},
		{"text is text", `f ls  -l`, `f ls -l`, "tool_calls 0, value"},
		{"text that is not UTF-8", "f \xfe", "f \xff", "tool_calls 0, value"},
		{"text is not its JSON string", `f ls`, `f "ls"`, "tool_calls 0, value"},
		{"no arguments are not {}", `f`, `f {}`, "tool_calls 0, value"},
		{"another tool", `f {}`, `g {}`, "tool_calls 0, tool"},
		{"the order of calls", `f & g`, `g & f`, "tool_calls 0, tool, tool"},
		{"a call fewer", `f & g`, `f`, "tool_calls 0, missing-call"},
		{"a call more", ``, `f`, "tool_calls 0, extra-call"},
		{"results do not decide", `f => 1`, `f => 2`, "identical 1"},
	} {
		if got := outcome(diverge.CompareSessions(script(c.a), script(c.b))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestOneRunEndsFirst(t *testing.T) {
	long, short := script("f", "g", "h"), script("f")
	extra, missing := diverge.CompareSessions(short, long), diverge.CompareSessions(long, short)
	if d := extra.Divergence; outcome(extra) != "extra_turn 1" || d.A != nil || d.B.ToolCalls[0].Name != "g" || extra.TurnsB != 3 {
		t.Errorf("%+v", d)
	}
	if d := missing.Divergence; outcome(missing) != "missing_turn 1" || d.B != nil || d.A.Index != 1 {
		t.Errorf("%+v", d)
	}
	if got := outcome(diverge.CompareSessions(nil, short)); got != "extra_turn 0" || diverge.TurnsOf(nil) != nil {
		t.Errorf("a nil session: %s", got)
	}
}

func TestNoDepthOfDelegationIsDropped(t *testing.T) {
	const depth = 3000
	nested := func(tool string) *session.Session {
		path := filepath.Join(t.TempDir(), "run.json")
		text := strings.Repeat(`{"messages":[{"sub_session":`, depth) +
			`{"messages":[{"message":{"role":"assistant","tool_calls":[{"function":{"name":"` + tool + `"}}]}}]}` + strings.Repeat(`}]}`, depth)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return load(t, path)
	}
	if r := diverge.CompareSessions(nested("f"), nested("g")); r.Identical() || r.Divergence.A.Depth != depth {
		t.Errorf("%+v", r)
	}
}

// The fixtures word one run differently, and give its calls other ids, in every format.
func TestOneRunInEveryFormat(t *testing.T) {
	paths, _ := filepath.Glob(fixtures + "formats/*")
	want := load(t, fixtures+"formats/openai-messages.json")
	want.Items = append(want.Items, script("f").Items...) // so that the results are compared
	for _, path := range paths {
		r := diverge.CompareSessions(load(t, path), want)
		if outcome(r) != "extra_turn 3" || len(r.Warnings) > 0 || r.Divergence.Cause.Verdict != diverge.Model || r.Divergence.Cause.Same != 3 {
			t.Errorf("%s: %+v, %+v", path, r, r.Divergence)
		}
	}
}

func TestModelOrEnvironment(t *testing.T) {
	for _, c := range []struct {
		why  string
		a, b []string
		want string
	}{
		{"equal results", []string{`f => {"a":1,"b":2}`, "x"}, []string{`f => {"b":2, "a":1}`, "y"}, "model"},
		{"the first of two", []string{"f => 1", `f => 1 & g => {"n":1}`, "h => 1", "x"}, []string{"f => 1", `f => 1 & g => {"n":2}`, "h => 2", "y"}, "environment 1 g value /n"},
		{"one failure", []string{"f => no", "x"}, []string{"f => !no", "y"}, "environment 0 f error "},
		{"no result", []string{"f => 1", "x"}, []string{"f", "y"}, "unknown"},
		{"the diverging turn's own results", []string{"f => 1 & x"}, []string{"f => 2 & y"}, "model"},
	} {
		cause := diverge.CompareSessions(script(c.a...), script(c.b...)).Divergence.Cause
		got := string(cause.Verdict)
		for _, d := range cause.Differences {
			got += fmt.Sprintf(" %d %s %s %s", cause.A.Index, d.Tool, d.Category, d.Pointer)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestASubAgentsWordingIsNotTheEnvironment(t *testing.T) {
	a, b := script("Task => It works.", "x"), script("Task => All is well.", "y")
	a.Items[0].Message.ToolCalls[0].Delegated = true
	if cause := diverge.CompareSessions(a, b).Divergence.Cause; cause.Verdict != diverge.Model {
		t.Errorf("%+v", cause)
	}
}

func TestAHollowIdenticalWarns(t *testing.T) {
	unrecorded := script("f")
	unrecorded.Items[0].Message.ToolCalls[0].Unrecorded = true
	ignoring := comparer(t, diverge.Options{Ignore: []string{"*"}})
	byName := comparer(t, diverge.Options{Passes: []string{"names-only"}})
	for want, r := range map[string]diverge.Result{
		"no tool calls were found":         diverge.CompareSessions(script(""), script("")),
		"B: the arguments were not":        byName.CompareSessions(script(`f {"a":1}`), unrecorded),
		"the ignore rules leave no tool c": ignoring.CompareSessions(script("f"), script("g")),
	} {
		if !r.Identical() || len(r.Warnings) != 1 || !strings.HasPrefix(r.Warnings[0], want) {
			t.Errorf("want %q: %+v", want, r)
		}
	}
}

func TestLongValuesAreCutWhereTheyDiffer(t *testing.T) {
	long := strings.Repeat("é", 500)
	d := diverge.CompareSessions(script("f "+long+"x"+long), script("f "+long+"y"+long)).Divergence.Differences[0]
	if !strings.Contains(d.A, "éxé") || !strings.Contains(d.B, "éyé") || len([]rune(d.A)) > 130 {
		t.Errorf("%+v", d)
	}
}

func TestPublicSamples(t *testing.T) {
	const dir = "../../../shared/sessions/"
	data, err := os.ReadFile(dir + "expected.json")
	if err != nil {
		t.Skip("the public samples are not beside this checkout")
	}
	var expected struct {
		Files []struct {
			File, Format, Session string
			Turns                 int
			Calls                 int `json:"tool_calls"`
		}
		Pairs []struct {
			A, B     string
			SessionA string `json:"a_session"`
			SessionB string `json:"b_session"`
			Matched  int    `json:"turns_matched"`
			Kind     diverge.Kind
		}
	}
	if err := json.Unmarshal(data, &expected); err != nil || len(expected.Files) == 0 || len(expected.Pairs) == 0 {
		t.Fatalf("no rows: %v", err)
	}
	for _, row := range expected.Files {
		s := load(t, dir+row.File+"#"+row.Session)
		turns, calls := diverge.TurnsOf(s), 0
		for _, turn := range turns {
			calls += len(turn.ToolCalls)
		}
		if s.Format != row.Format || len(turns) != row.Turns || calls != row.Calls || len(s.Warnings) > 0 {
			t.Errorf("%+v: got %s, %d turns, %d calls, %q", row, s.Format, len(turns), calls, s.Warnings)
		}
	}
	for _, row := range expected.Pairs {
		r := diverge.CompareSessions(load(t, dir+row.A+"#"+row.SessionA), load(t, dir+row.B+"#"+row.SessionB))
		if r.TurnsMatched != row.Matched || r.Identical() != (row.Kind == "") || !r.Identical() && r.Divergence.Kind != row.Kind {
			t.Errorf("%+v: got %s", row, outcome(r))
		}
	}
}

func TestLibrariesDoNotLinkSQLite(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".", "../../pipeline/compare", "../report").Output()
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(strings.Fields(string(out)), "modernc.org/sqlite") {
		t.Error("SQLite is among their imports")
	}
}
