package main

// These extensions are not in the example's command. Each shows one more thing that a module of your own can do.

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/step"
)

// A call is "METHOD PATH", the JSON of its answer and, if there is one, the answer's X-User header.
type call struct{ request, answer, user string }

// recording writes a HAR in which every call is answered 200, and returns its path.
func recording(t *testing.T, calls ...call) string {
	t.Helper()
	const entry = `{"request": {"method": %q, "url": "https://app.test%s"}, "response": {"status": 200,
		"headers": [{"name": "X-User", "value": %q}], "content": {"mimeType": "application/json", "text": %s}}}`
	var entries []string
	for _, c := range calls {
		method, address, _ := strings.Cut(c.request, " ")
		text, _ := json.Marshal(c.answer)
		entries = append(entries, fmt.Sprintf(entry, method, address, c.user, text))
	}
	file := filepath.Join(t.TempDir(), "calls.har")
	if err := os.WriteFile(file, []byte(`{"log": {"entries": [`+strings.Join(entries, ",")+`]}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

type callsSeen struct{ paths []string }

var repeats = &step.Check{
	Name: "repeats",
	Doc:  "a path that one probe calls again",
	Look: func(s *step.Normalised) []step.Remark {
		seen := step.State[callsSeen](s.Probe)
		if slices.Contains(seen.paths, s.Record.Request.Path) {
			return []step.Remark{{Weight: step.AsNote, Message: "called before"}}
		}
		seen.paths = append(seen.paths, s.Record.Request.Path)
		return nil
	},
}

func TestEachProbeHasItsOwnState(t *testing.T) {
	ext := cli.Extensions{Checks: []*step.Check{repeats}, Environments: extensions.Environments}
	probe := func() string {
		return recording(t, call{"GET /a", "1", ""}, call{"GET /b", "1", ""}, call{"GET /a", "1", ""})
	}
	expect(t, ext, []string{"compare", "--environment", "mock", "--probe", probe(), "--probe", probe()}, 0, "2 notes, in 2 steps")
}

var userHeader = pipeline.Stage[*step.Replayed, *step.Replayed]{
	Name: "user-header",
	Run: func(_ context.Context, s *step.Replayed) (*step.Replayed, error) {
		live, env := evidence.HeaderValue(s.Record.Headers, "X-User"), evidence.HeaderValue(s.Answer.Headers, "X-User")
		s.Probe.Memory.Add("users", live, env)
		return s, nil
	},
}

func TestAStageAddsToTheIDMap(t *testing.T) {
	live := recording(t, call{"POST /login", "{}", "731"}, call{"GET /notes", `{"user_id": 731}`, ""})
	other := func(owner string) string {
		return recording(t, call{"POST /login", "{}", "12"}, call{"GET /notes", `{"user_id": ` + owner + `}`, ""})
	}
	ext := cli.Extensions{
		Headers: []string{"X-User"},
		Stages:  func(s *compare.Stages) { s.Replay = pipeline.Then(s.Replay, userHeader) },
	}
	for _, rules := range [][]string{nil, {"--strict"}} {
		// Alone, the judge first meets the user in the second answer, and so would take any number for it.
		expect(t, cli.Extensions{}, append([]string{"diff", live, other("13")}, rules...), 0, "2 of 2 steps")
		expect(t, ext, append([]string{"diff", live, other("12")}, rules...), 0, "2 of 2 steps", "user-header")
		expect(t, ext, append([]string{"diff", live, other("13")}, rules...), 1, "1 of 2 steps")
	}
	expect(t, cli.Extensions{Headers: []string{"Set-Cookie"}}, []string{"diff", live, live}, 2, "credential")
}

var lastSegment = pipeline.Stage[*step.Routed, *step.Translated]{
	Name: "last-segment",
	Run: func(_ context.Context, s *step.Routed) (*step.Translated, error) {
		request := s.Record.Request
		folder, id := path.Split(request.Path)
		if env, known := s.Probe.Memory.Lookup(path.Base(folder), id); known {
			request.Path = folder + env
		}
		call := step.Call{Request: request, Match: s.Probe.Router.Route(&request), Position: s.Position}
		return &step.Translated{Routed: s, Call: call}, nil
	},
}

func TestTranslateIsReplaced(t *testing.T) {
	ext := extensions
	ext.Stages = func(s *compare.Stages) { s.Route, s.Translate = pipeline.Then(skipHealthChecks, s.Route), lastSegment }
	// The mock knows the user 731 as 1. Only its own fault is left, so the two calls before that were translated.
	const run = "compare --environment mock --probe testdata/users.har"
	expect(t, ext, strings.Fields(run), 0, "3 of 4 steps", "live 404, env 200", "last-segment")
	expect(t, ext, strings.Fields(run+" --strict --pass email-case"), 0, "3 of 4 steps", "live 404, env 200")
}

// reordered returns extensions that change each probe's list of steps.
func reordered(change func([]*step.Ordered) []*step.Ordered) cli.Extensions {
	stage := pipeline.Stage[[]*step.Ordered, []*step.Ordered]{
		Name: "reorder",
		Run:  func(_ context.Context, steps []*step.Ordered) ([]*step.Ordered, error) { return change(steps), nil },
	}
	ext := extensions
	ext.Stages = func(s *compare.Stages) { s.Order = pipeline.Then(s.Order, stage) }
	return ext
}

func TestStepsAreDroppedAndAdded(t *testing.T) {
	drop := reordered(func(steps []*step.Ordered) []*step.Ordered { return slices.Delete(steps, 1, 2) })
	expect(t, drop, strings.Fields("diff testdata/users.har testdata/users.har"), 0, "4 of 4 steps", "1 dropped-by-stage")

	add := reordered(func(steps []*step.Ordered) []*step.Ordered {
		missing := &evidence.Record{Ordinal: 100, Request: evidence.Request{Method: "GET", Path: "/api/users/9"}, Status: 404}
		return append(slices.Delete(steps, 1, 2), &step.Ordered{Record: missing})
	})
	expect(t, add, strings.Fields("compare --environment mock --probe testdata/users.har"), 0, "4 of 5 steps")
	expect(t, add, strings.Fields("diff testdata/users.har testdata/users.har"), 1, "4 of 5 steps", "not-served")
}

var envelope = &step.Pass{
	Name: "envelope",
	Doc:  `an answer that the other side wraps in {"result": …}`,
	Prepare: func(s *step.Replayed) bool {
		live, env := s.Sides()
		inner := env.Body.JSON.Get("result")
		if !inner.Exists() || env.Body.JSON.Len() != 1 || live.Body.JSON.Get("result").Exists() {
			return false
		}
		env.Body = evidence.NewBody(env.Body.MediaType, inner.Raw())
		s.Restate(live, env)
		return true
	},
}

func TestAPassRestatesAnAnswer(t *testing.T) {
	ext := cli.Extensions{Passes: []*step.Pass{envelope}}
	live := recording(t, call{"GET /a", `{"name": "Ada"}`, ""})
	wrapped := recording(t, call{"GET /a", `{"result": {"name": "Ada"}}`, ""})
	wrong := recording(t, call{"GET /a", `{"result": {"name": "Bo"}}`, ""})
	expect(t, ext, []string{"diff", live, wrapped}, 0, "envelope 1")
	expect(t, ext, []string{"diff", live, wrapped, "--no-pass", "envelope"}, 1)
	expect(t, ext, []string{"diff", live, wrong}, 1, "/name", "Bo")
}

var sameUser = &step.Check{
	Name:    "same-user",
	Doc:     "an answer that is for another user",
	Headers: []string{"X-User"},
	Look: func(s *step.Normalised) []step.Remark {
		live, env := evidence.HeaderValue(s.Record.Headers, "X-User"), evidence.HeaderValue(s.Answer.Headers, "X-User")
		if live == env {
			return nil
		}
		isExcused := s.Explain("email", live, env)
		return []step.Remark{{Live: live, Env: env, Decide: func(bool) step.Weight {
			if isExcused() {
				return step.AsNothing
			}
			return step.AsDifference
		}}}
	},
}

func TestACheckAsksThePasses(t *testing.T) {
	ext := cli.Extensions{Passes: []*step.Pass{emailCase}, Checks: []*step.Check{sameUser}}
	as := func(user string) string { return recording(t, call{"GET /a", "{}", user}) }
	expect(t, ext, []string{"diff", as("ada@example.com"), as("Ada@Example.com")}, 0, "1 of 1 step")
	expect(t, ext, []string{"diff", as("ada@example.com"), as("Ada@Example.com"), "--no-pass", "email-case"}, 1, "same-user")
	expect(t, ext, []string{"diff", as("ada@example.com"), as("bo@example.com")}, 1, "same-user")
}
