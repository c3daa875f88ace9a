package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

// droppedByStage is the reason that is reported for a record which a user's Order did not return.
const droppedByStage evidence.Reason = "dropped-by-stage"

// order returns the probe's steps. A user's stage may have dropped, repeated, moved or added any.
func (r *runner) order(ctx context.Context, probe *step.Probe) ([]*step.Ordered, error) {
	given, err := r.stages.Order.Apply(ctx, probe)
	if err != nil || r.Stages == nil {
		return given, err
	}
	steps := make([]*step.Ordered, len(given))
	for i, s := range given {
		if s == nil || s.Record == nil {
			return nil, fmt.Errorf("%s: stage %s: step %d has no record", probe.Place(), r.stages.Order.Name, i)
		}
		steps[i] = adopt(probe, *s)
	}
	recorded, err := order.Stage().Apply(ctx, probe)
	if err != nil {
		return nil, err
	}
	if probe.EveryCall {
		routeAdded(probe, steps)
	}
	return restoreDropped(recorded, steps), nil
}

// adopt fills in what a stage need not: the probe, and whether the call has a place in the script.
// It takes a copy, since a stage may return one step twice.
func adopt(probe *step.Probe, s step.Ordered) *step.Ordered {
	s.Probe = probe
	switch {
	case s.Record.Unusable != "":
		s.Position, s.LeftOut = -1, s.Record.Unusable
	case s.LeftOut != evidence.OtherOrigin && !s.LeftOut.IsBrowserTraffic():
		s.Position = 0 // scriptOf numbers it
	}
	return &s
}

// routeAdded gives a tool to each added call, where the routes are derived from the probe.
func routeAdded(probe *step.Probe, steps []*step.Ordered) {
	var added []evidence.Record
	for _, s := range steps {
		if s.IsMade() && probe.Router.Route(&s.Record.Request).Tool == nil {
			added = append(added, *s.Record)
			added[len(added)-1].Origin = probe.Origin
		}
	}
	if len(added) > 0 {
		whole := *probe.Capture
		whole.Records = slices.Concat(whole.Records, added)
		probe.Router = route.EveryCall(&whole)
	}
}

// restoreDropped puts each recorded step that steps lacks back after its predecessor, as left out. So the report counts
// it, and a second recording does not take its partner for a leftover. A step is known by its record's ordinal.
func restoreDropped(recorded, steps []*step.Ordered) []*step.Ordered {
	kept := map[int]bool{}
	for _, s := range steps {
		kept[s.Record.Ordinal] = true
	}
	var all []*step.Ordered
	droppedAfter := map[int][]*step.Ordered{}
	var previous *step.Ordered
	for _, s := range recorded {
		if kept[s.Record.Ordinal] {
			previous = s
			continue
		}
		if s.IsMade() {
			s.LeftOut = droppedByStage
		}
		if previous == nil {
			all = append(all, s)
		} else {
			droppedAfter[previous.Record.Ordinal] = append(droppedAfter[previous.Record.Ordinal], s)
		}
	}
	for _, s := range steps {
		all = append(append(all, s), droppedAfter[s.Record.Ordinal]...)
		delete(droppedAfter, s.Record.Ordinal)
	}
	return all
}

// scriptOf numbers the calls that may be made, and lists copies of their requests, from which no response is reached.
func (r *runner) scriptOf(probe *step.Probe, ordered []*step.Ordered) step.Script {
	script := step.Script{Label: probe.Capture.Label, Origin: probe.Origin, Router: probe.Router, Strict: r.Strict, Headers: r.headers}
	script.ShowsCookies = probe.Capture.ShowsCookies
	requests := make([]evidence.Request, len(ordered))
	for i, s := range ordered {
		if s.Position < 0 {
			continue
		}
		s.Position, requests[i] = len(script.Requests), s.Record.Request
		script.Requests = append(script.Requests, step.Scripted{
			Origin: s.Record.Origin, Request: &requests[i], LeftOut: s.LeftOut != "",
			Ordinal: s.Record.Ordinal, Tokens: s.Record.Tokens, Headers: s.Record.RequestHeaders,
		})
	}
	return script
}

// open gives the probe a fresh session, which is told the requests and nothing else.
func (r *runner) open(ctx context.Context, probe *step.Probe, ordered []*step.Ordered) error {
	defer r.timeSince(openingSession, time.Now())
	session, err := r.env.Open(ctx, r.scriptOf(probe, ordered))
	if err == nil {
		probe.Session = session
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*step.Failure](err); ok {
		probe.Failure = failure
		return nil
	}
	if _, ok := errors.AsType[*evidence.LoadError](err); ok {
		return &unreadableError{err}
	}
	return fmt.Errorf("%s: opening the environment: %w", probe.Place(), err)
}
