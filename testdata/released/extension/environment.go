package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

// mock judges an http.Handler. Each probe gets a new one, so each starts from the same state.
type mock struct{}

func newMock(context.Context, cli.Setup) (step.Environment, error) { return mock{}, nil }

func (mock) Describe() step.Description { return step.Description{Name: "mock", State: "served"} }

func (mock) Open(context.Context, step.Script) (step.Session, error) { return session{newUsers()}, nil }

type session struct{ handler http.Handler }

func (s session) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	sent := call.Request
	request, err := http.NewRequestWithContext(ctx, sent.Method, sent.Path+"?"+sent.Query, strings.NewReader(sent.Body.Text))
	if err != nil {
		return step.Answer{Outcome: step.Refused, Reason: err.Error()}, nil
	}
	reply := httptest.NewRecorder()
	s.handler.ServeHTTP(reply, request)
	return step.Answer{Status: reply.Code, Body: evidence.NewBody(reply.Header().Get("Content-Type"), reply.Body.String())}, nil
}

func (session) Close() error { return nil }
