package diverge_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/stages/diverge"
	"github.com/fidelity/fidelity/stages/internal/browsertest"
)

// inputsOf writes what was told otherwise as "KIND at TURN POINTER: A | B".
func inputsOf(r diverge.Result) string {
	var lines []string
	for _, in := range r.Divergence.Cause.Inputs {
		for _, d := range in.Differences {
			lines = append(lines, fmt.Sprintf("%s at %d%s: %s | %s", in.Kind, in.A.Turn, d.Pointer, d.A, d.B))
		}
	}
	return strings.Join(lines, "\n")
}

func TestTheFirstInputOfEachKindThatDiffersIsShown(t *testing.T) {
	run := func(n, tools string) *session.Session {
		s := script("f => r", "g => r", "h "+n, "i")
		for i, item := range s.Items {
			item.Message.Model = "model-" + n
			item.Message.Told = []session.Input{{Kind: session.UserMessage, Text: "do " + strings.Repeat(n, i)}}
		}
		s.Items[0].Message.Told = append(s.Items[0].Message.Told, session.Input{Kind: session.ToolList, Text: tools})
		s.Items[3].Message.Told = []session.Input{{Kind: session.SystemPrompt, Text: "too late " + n}}
		return s
	}
	a := run("1", `[{"function":{"name":"f","description":"Safe."}},{"name":"g"}]`)
	b := run("2", `[{"name":"g"},{"name":"h"},{"function":{"name":"f","description":"Slow."}}]`)
	const want = `user at 1: "do 1" | "do 2"
tools at 0/f/function/description: "Safe." | "Slow."
tools at 0/h:  | {"name":"h"}
model at 0: "model-1" | "model-2"`
	if got := inputsOf(diverge.CompareSessions(a, b)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	b.Items[2].Message.ToolCalls[0].Arguments = "1"
	if r := diverge.CompareSessions(a, b); !r.Identical() {
		t.Errorf("prose decided: %s", outcome(r))
	}
}

func TestInputsAreMaskedAndStayText(t *testing.T) {
	run := func(n string) *session.Session {
		s := script("f " + n)
		long := strings.Repeat("Be brief. ", 50)
		s.Items[0].Message.Told = []session.Input{
			{Kind: session.SystemPrompt, Text: long + "password=hunter" + n + " \x1b[2J<img> " + n + long},
			{Kind: session.UserMessage, Text: "token=hunter" + n + " " + n},
		}
		return s
	}
	for format, out := range render(t, new(diverge.Comparer), run("1"), run("2")) {
		checkInert(t, out)
		if strings.Contains(out, "hunter") || !strings.Contains(out, "password=***") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestEveryChangedResultIsMarkedAndTheLastComesFirst(t *testing.T) {
	a, b := script("date => Mon", "ls => a", "read => on", "x"), script("date => Tue", "ls => a", "read => !gone", "y")
	cause := diverge.CompareSessions(a, b).Divergence.Cause
	if len(cause.Results) != 2 || cause.Results[0].Tool != "read" || cause.Results[1].Tool != "date" || cause.A.Index != 0 {
		t.Errorf("%+v", cause)
	}
	page := browsertest.Open(t, render(t, new(diverge.Comparer), a, b)["html"])
	const tags = `[...document.querySelectorAll(".row > p")].map(p => p.innerText).join()`
	if got := page.Eval(tags); got != "results differ,matched,results differ,diverged" {
		t.Error(got)
	}
}

func TestEveryChangeInALongTextIsShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, filler := range []string{"x = 1\n", "é", "one long line "} {
		var a, b strings.Builder
		const changes = 40
		for i := range changes {
			same := strings.Repeat(filler, 60+random.IntN(500)) + strconv.Itoa(i) + strings.Repeat(filler, 20)
			a.WriteString(same + fmt.Sprintf("<old%d>", i))
			b.WriteString(same + fmt.Sprintf("<a newer%d>", i))
		}
		d := diverge.CompareSessions(script("f "+a.String()), script("f "+b.String())).Divergence
		shownA, shownB := "", ""
		for _, change := range d.Differences {
			shownA, shownB = shownA+change.A, shownB+change.B
		}
		for i := range changes {
			if !strings.Contains(shownA, fmt.Sprintf("<old%d>", i)) || !strings.Contains(shownB, fmt.Sprintf("<a newer%d>", i)) {
				t.Errorf("among %q, change %d is not shown", filler, i)
			}
		}
	}
}

// FuzzChanges compares any two long texts. If they differ, it must show where.
func FuzzChanges(f *testing.F) {
	f.Add("a\nb", "a\xff")
	f.Add(strings.Repeat("ab", 40), strings.Repeat("ab", 41)+"é")
	shown := comparer(f, diverge.Options{ShowSecrets: true})
	f.Fuzz(func(t *testing.T, a, b string) {
		turn := func(text string) []diverge.Turn {
			return []diverge.Turn{{ToolCalls: []diverge.ToolCall{{Name: "f", Arguments: strings.Repeat("-", 200) + text}}}}
		}
		r := shown.Compare(turn(a), turn(b))
		if r.Identical() != (a == b) || a != b && len(r.Divergence.Differences) == 0 {
			t.Errorf("%+v", r.Divergence)
		}
	})
}

func TestADeepTreeFitsANarrowPage(t *testing.T) {
	var runs []*session.Session
	for n := range 30 {
		runs = append(runs, turns(strings.Repeat("a_tool_with_a_long_name | ", n)+"stop "+strings.Repeat("x", 300)))
	}
	page := browsertest.Open(t, render(t, new(diverge.Comparer), runs...)["html"])
	page.Call("Emulation.setDeviceMetricsOverride", `{"width":320,"height":600,"deviceScaleFactor":1,"mobile":false}`, nil)
	const fits = `document.querySelectorAll("details").forEach(d => d.open = true),
		String([...document.querySelectorAll(".node")].every(n => {
			const box = n.getBoundingClientRect(); return box.right <= innerWidth && box.width > 150 && n.scrollWidth <= n.clientWidth }))`
	if got := page.Eval(fits); got != "true" {
		t.Errorf("every branch fits: %s", got)
	}
}

func TestADeepTreeFitsATerminal(t *testing.T) {
	var runs []*session.Session
	for n := range 60 {
		runs = append(runs, turns(strings.Repeat("go | ", n)+"stop"))
	}
	text := render(t, new(diverge.Comparer), runs...)["text"]
	for line := range strings.Lines(text) {
		if len([]rune(line)) > 80 {
			t.Fatalf("too wide: %s", line)
		}
	}
	if !strings.Contains(text, "├─ (level 59) 1 run") {
		t.Errorf("the deepest branch does not say its level:\n%s", text)
	}
}

func TestRunsThatAllPartAtOneTurnAreNotComparedInEveryPair(t *testing.T) {
	allocations := func(n int) float64 {
		names := make([]string, n)
		for i := range names {
			names[i] = strconv.Itoa(i)
		}
		load := func(_ context.Context, name string) (*session.Session, error) { return turns("a | b " + name), nil }
		return testing.AllocsPerRun(1, func() {
			if r, err := new(diverge.Comparer).Runs(t.Context(), load, 1, names); err != nil || r.Tree.Behaviours != n {
				t.Fatal(r, err)
			}
		})
	}
	if few, many := allocations(100), allocations(400); many > 5*few {
		t.Errorf("four times the runs take %.1f times the allocations", many/few)
	}
}

func TestATreeGroupsArgumentsByValue(t *testing.T) {
	text := render(t, new(diverge.Comparer), turns(`a {"x":1,"y":2}`), turns(`a {"x":2}`), turns(`a {"y":2.0, "x":1}`))["text"]
	if !strings.HasPrefix(text, "3 runs behaved in 2 ways") {
		t.Error(text)
	}
}

func TestEveryFormatSaysWhatTheModelWasTold(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/told.txtar")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "run")
	for _, f := range archive.Files {
		run := func(word string) *session.Session {
			return loadWith(t, path, []byte(strings.ReplaceAll(string(f.Data), "¤", word)), "{}")
		}
		var kinds []string
		for _, in := range diverge.CompareSessions(run("a"), run("b")).Divergence.Cause.Inputs {
			kinds = append(kinds, in.Kind)
		}
		if format, want, _ := strings.Cut(f.Name, ": "); strings.Join(kinds, " ") != want {
			t.Errorf("%s: got %q, want %s", format, kinds, want)
		}
	}
}
