package traffic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on work: how many of a route's calls are searched for clocks, how deep, and how many answers before each.
const (
	callsSearched   = 64
	deepestClock    = 8
	answersSearched = 32
)

var clientClock = decide.Rule{
	Name:    "client-clock",
	Doc:     "a time that most calls send, and that is the time of the call or whole hours from it, is the client's clock",
	Example: `GET /events?until=2026-03-02T09:41:07Z, sent at 09:41:07`,
}

// learnClocks finds where a route's calls send the client's clock.
func learnClocks(app *facts.App, r *facts.Route) {
	if !r.Handler.Reads && r.Handler.Table != nil {
		return // The time that it sends may be stored.
	}
	calls := pick.Sample(r.Successes, callsSearched)
	var clocks []model.Clock
	var support []*facts.Call
	for _, clock := range likelyClocks(calls) {
		sending := pick.Filter(calls, func(c *facts.Call) bool { return clock.In(c.Sent).Text() != "" })
		fitting := pick.Filter(sending, func(c *facts.Call) bool { return readsClock(app, c, &clock) })
		if 2*len(fitting) > len(sending) {
			clocks, support = append(clocks, clock), append(support, fitting...)
		}
	}
	if clocks == nil {
		return
	}
	// The time itself is surer than the start of a window, whose length may vary.
	slices.SortStableFunc(clocks, func(a, b model.Clock) int { return cmp.Compare(a.Offset.Abs(), b.Offset.Abs()) })
	if decide.Structure(app, decide.Decision{
		About: decide.Route(r), Question: "clock", By: clientClock, Support: support,
		Text: "sends the client's clock in " + cmp.Or(clocks[0].Query, clocks[0].Path.String()),
	}) {
		r.Handler.SetClocks(clocks)
	}
}

// likelyClocks returns each place where some call sent a time that is whole hours from its own.
func likelyClocks(calls []*facts.Call) (clocks []model.Clock) {
	for _, c := range calls {
		offer := func(clock model.Clock, v jsonview.Value) {
			sent, _, isTime := model.ParseTime(v)
			hours, follows := model.WholeHours(c.Start, sent)
			isKnown := func(other model.Clock) bool {
				return other.Query == clock.Query && slices.Equal(other.Path, clock.Path) && other.Offset == hours
			}
			if isTime && follows && !c.Start.IsZero() && !pick.Some(clocks, isKnown) {
				clocks = append(clocks, model.Clock{Query: clock.Query, Path: slices.Clone(clock.Path), Offset: hours})
			}
		}
		for _, pair := range c.Sent.Pairs {
			offer(model.Clock{Query: pair.Name}, model.Str(pair.Value))
		}
		layout.Leaves(c.Sent.JSON, nil, deepestClock, true, func(at model.Path, v jsonview.Value) { offer(model.Clock{Path: at}, v) })
	}
	return clocks
}

// readsClock reports whether what a call sent at a place fits the clock, and was not taken from an answer.
func readsClock(app *facts.App, c *facts.Call, clock *model.Clock) bool {
	v := clock.In(c.Sent)
	sent, _, isTime := model.ParseTime(v)
	if hours, follows := model.WholeHours(c.Start, sent); !isTime || !follows || hours != clock.Offset {
		return false
	}
	return !pick.Some(app.Calls[max(0, c.Time-answersSearched):c.Time], func(before *facts.Call) bool {
		// A read may echo its own window.
		return strings.Contains(before.Response.Text, v.Text()) && !strings.Contains(before.Request.Body.Text, v.Text())
	})
}
