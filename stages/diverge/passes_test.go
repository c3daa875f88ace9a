package diverge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/stages/diverge"
)

func turns(text string) *session.Session { return script(strings.Split(text, " | ")...) }

func TestPasses(t *testing.T) {
	const madeA, madeB = `new => {"id":11} | `, `new => {"id":22} | `
	for _, c := range []struct {
		why, by, a, b, want string
		excused             int
	}{
		{"turns without calls", "skip-no-calls", " | f |  | g", "f | g | ", "identical 2", 3},
		{"but not turns with them", "skip-no-calls", " | f | ", "g", "tool_calls 1, tool", 1},

		{"another order", "any-order", `f 1 & f 2 & g`, `g & f 2.0 & f 1`, "identical 1", 1},
		{"but not other counts", "any-order", `f 1 & f 1 & f 2`, `f 2 & f 2 & f 1`, "tool_calls 0, value", 0},
		{"nor across turns", "any-order", `f | g`, `g | f`, "tool_calls 0, tool", 0},

		{"a handed-out id", "ids", madeA + `get {"orderId":11,"ids":[11]}`, madeB + `get {"orderId":22,"ids":[22]}`, "identical 2", 2},
		{"in a path", "ids", madeA + `curl /orders/11/items`, madeB + `curl /orders/22/items`, "identical 2", 1},
		{"from prose", "ids", `run => started with ID: b3f2 | tail {"file":"log-b3f2.txt"}`, `run => started with ID: c9d1 | tail {"file":"log-c9d1.txt"}`, "identical 2", 1},
		{"by natural key", "ids", `ls => [{"id":1,"n":"a"},{"id":2,"n":"b"}] | rm {"id":1}`, `ls => [{"id":8,"n":"b"},{"id":9,"n":"a"}] | rm {"id":9}`, "identical 2", 1},
		{"and not by position", "ids", `ls => [{"id":1,"n":"a"},{"id":2,"n":"b"}] | rm {"id":1}`, `ls => [{"id":8,"n":"b"},{"id":9,"n":"a"}] | rm {"id":8}`, "tool_calls 1, value /id", 0},
		{"never a count", "ids", madeA + `get {"limit":11,"sh":"head -n 11"}`, madeB + `get {"limit":22,"sh":"head -n 22"}`, "tool_calls 1, value /limit, value /sh", 0},
		{"never an id that no result gave", "ids", madeA + `get {"id":11}`, madeB + `get {"id":23}`, "tool_calls 1, value /id", 0},
		{"nor the same turn's", "ids", `new {"id":11} => {"id":11}`, `new {"id":22} => {"id":22}`, "tool_calls 0, value /id", 0},
		{"one to one", "ids", madeA + `new => {"id":12} | get {"id":12}`, madeB + madeB + `get {"id":22}`, "tool_calls 2, value /id", 0},
		{"an id that both share is taken", "ids", madeB + madeA + `get {"id":11}`, madeB + madeB + `get {"id":22}`, "tool_calls 2, value /id", 0},

		{"the working folder", "paths", `sh {"c":"cd /home/a/app && cat /home/a/app/x"}`, `sh {"c":"cd /srv/b && cat /srv/b/x"}`, "identical 1", 1},
		{"but not another file in it", "paths", `cat /home/a/app/x`, `cat /srv/b/y`, "tool_calls 0, value", 0},
		{"nor a longer name", "paths", `cat /home/a/app2`, `cat /srv/b2`, "tool_calls 0, value", 0},
		{"temporary paths", "paths", `w /tmp/q1/x | r /tmp/q1/x`, `w /var/folders/a/b/T/z9/x | r /var/folders/a/b/T/z9/x`, "identical 2", 2},
		{"one to one", "paths", `w /tmp/q1 | r /tmp/q1`, `w /tmp/z9 | r /tmp/z8`, "tool_calls 1, value", 1},
		{"a path that both share is taken", "paths", `w /tmp/a | r /tmp/a`, `w /tmp/a | r /tmp/b`, "tool_calls 1, value", 0},

		{"empty arguments", "empty-arguments", `f | f null | f`, `f {} | f { } | f []`, "tool_calls 2, value", 2},
		{"names only", "names-only", `f 1 | f 2 | g`, `f 1 | f 3 | h`, "tool_calls 2, tool", 1},

		{"a tool", "ignore Todo*", `TodoWrite 1 | f & TodoRead`, `f`, "identical 1", 2},
		{"an argument", "ignore f:/why", `f {"why":"a","n":1} | f {"why":"a"} | g {"why":"a"}`, `f {"n":1} | f {"why":"b"} | g {"why":"b"}`, "tool_calls 2, value /why", 2},
		{"at any depth", "ignore /**/at", `f {"l":[{"at":1,"n":1}]}`, `f {"l":[{"at":2,"n":2}]}`, "tool_calls 0, value /l/0/n", 1},
	} {
		options := diverge.Options{Passes: []string{c.by}}
		if rule, ok := strings.CutPrefix(c.by, "ignore "); ok {
			options = diverge.Options{Ignore: []string{rule}}
		}
		a, b := turns(c.a), turns(c.b)
		a.WorkDir, b.WorkDir = "/home/a/app", "/srv/b/"
		r := comparer(t, options).CompareSessions(a, b)
		if got := outcome(r); got != c.want || r.Excused[0].By != c.by || r.Excused[0].Count != c.excused {
			t.Errorf("%s: %s: got %q with %v, want %q with %d", c.by, c.why, got, r.Excused, c.want, c.excused)
		}
		exact := diverge.CompareSessions(a, b)
		if exact.Identical() {
			t.Errorf("%s: %s: identical with no pass", c.by, c.why)
		}
		hinted := slices.ContainsFunc(exact.WouldMove, func(x diverge.Alternative) bool { return slices.Equal(x.Passes, options.Passes) })
		if moved := r.WithoutPasses != nil; options.Ignore == nil && hinted != moved || r.Identical() && !moved {
			t.Errorf("%s: %s: hints %v, and without passes %v", c.by, c.why, exact.WouldMove, r.WithoutPasses)
		}
	}
}

func TestAHintCanNeedSeveralPasses(t *testing.T) {
	r := diverge.CompareSessions(turns(" | f /tmp/a & g"), turns("g & f /tmp/b"))
	if got := fmt.Sprint(r.WouldMove[0]); got != "{[skip-no-calls any-order paths] true 2 1}" {
		t.Error(got)
	}
}

func TestAnyOrderMovesSubAgentsWithTheirCalls(t *testing.T) {
	run := func(first, second string) *session.Session {
		s := script("Task " + first + " & Task " + second)
		for _, call := range s.Items[0].Message.ToolCalls {
			call.Delegated = true
			s.Items = append(s.Items, session.Item{SubSession: script(call.Arguments, "")})
		}
		return s
	}
	r := comparer(t, diverge.Options{Passes: []string{"any-order"}}).CompareSessions(run("x", "y"), run("y", "x"))
	if outcome(r) != "identical 5" {
		t.Error(outcome(r))
	}
}

func TestMappedIDsAreNotAChangedEnvironment(t *testing.T) {
	a, b := turns(`new => {"id":11} | x`), turns(`new => {"id":22} | y`)
	exact, mapped := diverge.CompareSessions(a, b), comparer(t, diverge.Options{Passes: []string{"ids"}}).CompareSessions(a, b)
	if exact.Divergence.Cause.Verdict != diverge.Environment || mapped.Divergence.Cause.Verdict != diverge.Model {
		t.Errorf("%+v, %+v", exact.Divergence.Cause, mapped.Divergence.Cause)
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []diverge.Options{
		{Passes: []string{"nope"}}, {Ignore: []string{""}}, {Ignore: []string{"a/b"}}, {Ignore: []string{"f:"}}, {Ignore: []string{"/a~"}},
	} {
		if _, err := diverge.New(options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

// FuzzCompare holds that under any passes a run equals itself, and that passes never part runs that were identical.
func FuzzCompare(f *testing.F) {
	f.Add(`new => {"id":11} | get {"id":11} & w /tmp/a`, `new => {"id":22} | w /tmp/b & get {"id":22}`, "get:/**/id", uint8(63))
	f.Add(` | f {"password":"a","l":[1,{"a":"/w/x"}]} => ID: a1`, `f {"password":"b","l":[2]} => !no`, "f", uint8(12))
	f.Fuzz(func(t *testing.T, textA, textB, rule string, on uint8) {
		options := diverge.Options{Ignore: []string{rule}}
		if _, err := diverge.New(options); err != nil {
			options.Ignore = nil
		}
		for i, pass := range diverge.Passes() {
			if on&(1<<i) != 0 {
				options.Passes = append(options.Passes, pass.Name)
			}
		}
		c, a, b := comparer(t, options), turns(textA), turns(textB)
		a.WorkDir, b.WorkDir = "/w", "/v"
		if !c.CompareSessions(a, turns(textA)).Identical() {
			t.Error("a run differs from itself")
		}
		r := c.CompareSessions(a, b)
		if !r.Identical() && diverge.CompareSessions(a, b).Identical() {
			t.Error("a pass parted identical runs")
		}
		if d := r.Divergence; d != nil && d.Kind == diverge.KindToolCalls && len(d.Differences) == 0 {
			t.Error("a divergence with no difference")
		}
		for _, out := range render(t, c, a, b) {
			checkInert(t, out)
		}
		render(t, c, a, b, a)
	})
}
