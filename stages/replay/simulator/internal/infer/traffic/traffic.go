// Package traffic tells the application's answers from what else a client's traffic holds.
//
// [Sift] runs before any other phase, on the captures' records. It
//
//  1. drops cache busters from queries (busters.go);
//  2. gives a 304, and an answer whose body was dropped, the answer that it stands for (stale.go);
//  3. sets aside the 401s from before the login (login.go), and answers in a second media type (accept.go).
//
// [Attach] runs once the routes are published. It gives each handler what was set aside, and finds the clocks that
// calls send (clocks.go) and the polls (polls.go).
package traffic

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Sift returns the calls to learn from, given each capture's calls in order. It changes no record, but may give a
// recording a changed copy of its own.
func Sift(app *facts.App, captures [][]*model.Recording) (kept []*model.Recording) {
	dropCacheBusters(app, slices.Concat(captures...)) // One value in any capture can show that a name has a meaning.
	for _, calls := range captures {
		calls = setAside(calls, findChallenges(app, calls))
		calls = setAside(calls, findAlternatives(app, calls))
		kept = append(kept, setAside(calls, restoreStale(calls))...)
	}
	return kept
}

// Attach gives the handlers what [Sift] set aside.
func Attach(app *facts.App) {
	attachCacheBusters(app)
	attachChallenges(app)
	attachAlternatives(app)
	for _, r := range app.Routes {
		learnClocks(app, r)
	}
	for _, routes := range app.Model.AllRoutes() {
		for _, h := range routes.Handlers {
			linkRepeats(h)
		}
	}
	for _, r := range app.Routes {
		learnProgress(app, r)
	}
}

// setAside takes calls out. One that no other call shares a path with stays as a call that had no answer, so that its
// route is still known.
func setAside(calls []*model.Recording, aside map[*model.Recording]bool) []*model.Recording {
	if len(aside) == 0 {
		return calls
	}
	known := map[endpoint]bool{}
	for _, c := range calls {
		if !aside[c] {
			known[endpointOf(c)] = true
		}
	}
	var kept []*model.Recording
	for _, c := range calls {
		switch {
		case !aside[c]:
			kept = append(kept, c)
		case !known[endpointOf(c)]:
			unanswered := *c
			record := edit(&unanswered)
			record.Status, record.Response, record.Headers = 0, evidence.Body{}, nil
			kept, known[endpointOf(c)] = append(kept, &unanswered), true
		}
	}
	return kept
}

// edit gives a recording its own copy of its record, and returns that.
func edit(c *model.Recording) *evidence.Record {
	c.Record = new(*c.Record)
	return c.Record
}

// An endpoint is a method and a path, as they were sent.
type endpoint struct{ method, path string }

func endpointOf(c *model.Recording) endpoint { return endpoint{c.Request.Method, c.Request.Path} }

func outcomeOf(c *model.Recording) protocol.Outcome {
	return protocol.Of(&c.Request).DecodeAnswer(c.Status, c.Response).Outcome
}

func isRead(c *model.Recording) bool {
	return protocol.Of(&c.Request).Intent(&c.Request) == protocol.Read
}

// handlerOf returns the handler of a call that was set aside, or nil, and fits the call to it.
func handlerOf(app *facts.App, c *model.Recording) *model.Handler {
	match := app.Model.Router.Route(&c.Request)
	if match.Tool == nil {
		return nil
	}
	c.Args, c.Sent = match.Args, model.Decode(&c.Request, match.Args)
	return app.Model.Handlers[match.Index]
}
