package times

import (
	"time"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// orderMargin is how far apart two times must be, on both sides, for their order to count. Work that runs at once may
// finish either way round.
const orderMargin = 2 * time.Second

// fieldTimes is what one field has shown of its times.
type fieldTimes struct {
	// last is the field's latest pair, and lastStep the step that showed it.
	last     pair
	lastStep *step.Learned
	// byEntity holds the latest pair of each entity, by its live id.
	byEntity map[string]shownAt

	// seeded is the first pair that only a seeding can explain. seededTwice says that another live time was so too, and
	// seededUnevenly that one had another shift. followsRun says that a seeded time had the gap between the runs instead.
	seeded                                  pair
	seededTwice, seededUnevenly, followsRun bool
}

// shownAt is a pair, and the step that showed it.
type shownAt struct {
	pair
	step *step.Learned
}

// changedOrder reports whether a time is after the field's last one in this answer on one side, and before it on the other.
//
//	events come newest first on one side, and oldest first on the other
func (f *fieldTimes) changedOrder(p *step.Place, t pair) bool {
	last, isInSameAnswer := f.last, f.lastStep == p.Step()
	f.last, f.lastStep = t, p.Step()
	live, env := t.live.Sub(last.live.Time), t.env.Sub(last.env.Time)
	return isInSameAnswer && (live > 0) != (env > 0) && live.Abs() > orderMargin && env.Abs() > orderMargin
}

// movedOnOneSide reports whether an entity's time has changed on one side, and has not on the other though that side's
// clock had moved on far enough to show it.
//
//	an edit a minute after the create moves updated_at on one side only
func (f *fieldTimes) movedOnOneSide(p *step.Place, t pair) bool {
	id := entityOf(p)
	if id == "" {
		return false
	}
	s := p.Step()
	before, known := f.byEntity[id]
	liveMoved, envMoved := !before.live.Equal(t.live.Time), !before.env.Equal(t.env.Time)
	if known && liveMoved != envMoved && before.step != s {
		if liveMoved && wouldShow(before.env, endOf(before.step.Answer.Start, before.step.Answer.Duration), s.Answer.Start, t.live, s.Record.Start) {
			return true
		}
		if envMoved && wouldShow(before.live, endOf(before.step.Record.Start, before.step.Record.Duration), s.Record.Start, t.env, s.Answer.Start) {
			return true
		}
	}
	if f.byEntity == nil {
		f.byEntity = map[string]shownAt{}
	}
	f.byEntity[id] = shownAt{t, s}
	return false
}

func endOf(start time.Time, took time.Duration) time.Time { return start.Add(took) }

// wouldShow reports whether a side whose time stood still would have shown a move. The other side's new time says how
// long before its now the move was. On this side, that moment must be a whole step of precision after the time was
// last seen.
func wouldShow(still scalar.Instant, lastSeen, now time.Time, moved scalar.Instant, otherNow time.Time) bool {
	ago := max(otherNow.Sub(moved.Time), 0)
	return now.Add(-ago).Sub(lastSeen) >= max(still.Precision(), time.Second)
}

// entityOf returns the live id of the object that a place is a member of, or "".
func entityOf(p *step.Place) string {
	if p.Is(step.Element | step.Unrelated | step.Ambiguous) {
		return ""
	}
	for parent := range p.Parents() {
		for name, v := range parent.Members() {
			if names.IsOwnID(name) {
				return v.Text()
			}
		}
		break
	}
	return ""
}
