package failures

import (
	"sort"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A timeline is one state that moves forward through the history. App.StateBefore builds each state from the start of
// its capture, which for every call of a route would take quadratic time.
type timeline struct {
	app     *facts.App
	state   *model.State
	capture int
	// time is that of the last call whose changes the state has.
	time int
	// unread holds the later changes of each table that has been read. The other tables cost nothing.
	unread map[*model.Table][]facts.TimedChange
}

// stateBefore is App.StateBefore for calls that come in order. The state is good until the next call.
func (l *timeline) stateBefore(c *facts.Call) *model.State {
	l.time = c.Time - 1
	if c.Capture > 0 {
		l.time = max(l.time, l.app.FirstOf(c.Capture).Time) // A further capture's rows come with its first call.
	}
	if l.state == nil || c.Capture != l.capture {
		l.capture = c.Capture
		l.unread = map[*model.Table][]facts.TimedChange{}
		l.state = model.PastState(l.app.Model, l.startReading)
	}
	for t := range l.unread {
		for _, change := range l.takeDue(t) {
			l.state.Advance(t, change)
		}
	}
	return l.state
}

// startReading returns a table's changes so far in the capture.
func (l *timeline) startReading(t *model.Table) (changes []model.Change, cleared bool) {
	log := l.app.TableOf[t].Log
	first := sort.Search(len(log), func(i int) bool { return log[i].Call.Capture >= l.capture })
	l.unread[t] = log[first:]
	return l.takeDue(t), false
}

// takeDue returns a table's unread changes up to the present.
func (l *timeline) takeDue(t *model.Table) (due []model.Change) {
	log := l.unread[t]
	for len(log) > 0 && log[0].Call.Time <= l.time {
		due = append(due, log[0].Change)
		log = log[1:]
	}
	l.unread[t] = log
	return due
}
