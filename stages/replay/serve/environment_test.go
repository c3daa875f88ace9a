package serve_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
	"github.com/fidelity/fidelity/stages/step"
)

// counters is an environment whose every answer counts the calls of its session.
type counters struct{ open int }

func (*counters) Describe() step.Description {
	return step.Description{Name: "counters", State: "served"}
}

func (c *counters) Open(context.Context, step.Script) (step.Session, error) {
	c.open++
	return &counter{of: c}, nil
}

type counter struct {
	of    *counters
	calls int
}

func (c *counter) Answer(_ context.Context, call *step.Call) (step.Answer, error) {
	switch call.Request.Path {
	case "/broken":
		return step.Answer{}, errors.New("out of order")
	case "/closed":
		return step.Answer{Outcome: step.Refused, Reason: "not today"}, nil
	}
	c.calls++
	return step.Answer{Status: 200, Body: evidence.NewBody("application/json", fmt.Sprint(c.calls))}, nil
}

func (c *counter) Close() error {
	c.of.open--
	return nil
}

func TestAUsersEnvironmentIsServedOverHTTP(t *testing.T) {
	env := new(counters)
	server := must(serve.NewFor(t.Context(), env, nil, serve.Options{}))
	c := inMemory(t, server)
	for _, want := range []string{"1", "2", "3", "4"} {
		equal(t, c.want(200, "GET /any/7", "").text, want) // No read is cached.
	}
	equal(t, c.in("a").want(200, "GET /any", "").Get("Fidelity-Replayed"), "")
	equal(t, c.in("b").want(200, "GET /any", "").text, "1")
	contains(t, c.want(500, "GET /broken", "").text, "out of order")
	contains(t, c.want(501, "GET /closed", "").text, "not today")
	contains(t, c.control("data/get", "{}").Raw(), "use one of [data/reset data/drop data/calls]")

	c.control("data/reset", "{}")
	c.in("a").control("data/drop", "{}")
	equal(t, fmt.Sprint(env.open), "1")
	equal(t, c.want(200, "GET /any", "").text, "1")
	equal(t, fmt.Sprint(server.HasTools(), server.Close(), env.open), "false <nil> 0")
}

func TestAUsersEnvironmentTakesItsToolsFromACapture(t *testing.T) {
	captures := []*evidence.Capture{must(evidence.Load(notesFile))}
	c := inMemory(t, must(serve.NewFor(t.Context(), new(counters), captures, serve.Options{})))
	hasJSON(t, c.tool("post_notes", `{"body":`+note("a")+`}`), "/structuredContent/body", "1", "/structuredContent/state", "")
	hasJSON(t, c.tool("get_notes_by_id", `{"id":"1"}`), "/structuredContent/body", "2")
	equal(t, c.want(200, "GET /never/recorded", "").text, "3")
}
