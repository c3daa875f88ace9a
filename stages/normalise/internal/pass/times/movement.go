package times

import (
	"slices"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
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
	// newest is the first new pair of the latest step that had one.
	newest reading
	// byCounter is the field's history, for the entities whose ids are counters.
	byCounter history

	// seeded is the first pair that only a seeding can explain. seededTwice says that another live time was so too, and
	// seededUnevenly that one had another shift. followsRun says that a seeded time had the gap between the runs instead.
	seeded                                  pair
	seededTwice, seededUnevenly, followsRun bool
}

// A history holds the latest times of one field, by the live id of each entity.
type history map[string]*shownAt

// shownAt is a time on the two sides, and the step that showed it.
type shownAt struct {
	live, env time.Time
	step      *step.Learned
}

// historyOf returns the history that an entity's field is in. A counter is an id only within its kind, which field stands
// for. Any other id is the same wherever it shows.
func (l *ledger) historyOf(p *step.Place, field *fieldTimes, id string) history {
	if scalar.IsCounter(id) {
		if field.byCounter == nil {
			field.byCounter = history{}
		}
		return field.byCounter
	}
	if l.byName == nil {
		l.byName = map[string]history{}
	}
	if l.byName[p.Field()] == nil {
		l.byName[p.Field()] = history{}
	}
	return l.byName[p.Field()]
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

// siblings holds the first few times of the object that is being judged.
type siblings struct {
	of    jsonview.Value
	times []pair
}

// changedPlaces reports whether a time is about as long before another of its object on one side as it is after it on
// the other. Two that are unrelated may come in any order, but are seldom mirrored.
//
//	"finished_at" is 40 seconds after "started_at" on one side, and 40 seconds before it on the other
func (s *siblings) changedPlaces(p *step.Place, t pair) bool {
	const mostSiblings = 8
	parent := parentOf(p)
	if !parent.Same(s.of) {
		s.of, s.times = parent, s.times[:0]
	}
	if parent.Kind() != jsonview.Object {
		return false
	}
	isMirrored := slices.ContainsFunc(s.times, func(other pair) bool {
		live, env := t.live.Sub(other.live.Time), t.env.Sub(other.env.Time)
		shorter, longer := min(live.Abs(), env.Abs()), max(live.Abs(), env.Abs())
		return (live > 0) != (env > 0) && shorter >= orderMargin && longer/2 <= shorter
	})
	if len(s.times) < mostSiblings {
		s.times = append(s.times, t)
	}
	return isMirrored
}

func parentOf(p *step.Place) jsonview.Value {
	for parent := range p.Parents() {
		return parent
	}
	return jsonview.Value{}
}

// movedOnOneSide reports whether an entity's time has changed on one side, and has not on the other though that side's
// clock had moved on far enough to show it.
//
//	an edit a minute after the create moves updated_at on one side only
func (l *ledger) movedOnOneSide(p *step.Place, field *fieldTimes, t pair) bool {
	id := entityOf(p)
	if id == "" {
		return false
	}
	s, entities := p.Step(), l.historyOf(p, field, id)
	before, current := entities[id], shownAt{t.live.Time, t.env.Time, s}
	if before == nil {
		entities[id] = new(current)
		return false
	}
	liveMoved, envMoved := !before.live.Equal(t.live.Time), !before.env.Equal(t.env.Time)
	if liveMoved != envMoved && before.step != s {
		if liveMoved && wouldShow(before.env, before.step.Answer.Start.Add(before.step.Answer.Duration), s.Answer.Start, t.live, s.Record.Start) {
			return true
		}
		if envMoved && wouldShow(before.live, before.step.Record.Start.Add(before.step.Record.Duration), s.Record.Start, t.env, s.Answer.Start) {
			return true
		}
	}
	*before = current
	return false
}

// wouldShow reports whether a side whose time stood still would have shown a move. The other side's new time says how
// long before its now the move was. On this side, that moment must be a whole step of precision after the time was
// last seen.
func wouldShow(still, lastSeen, now time.Time, moved scalar.Instant, otherNow time.Time) bool {
	ago := max(otherNow.Sub(moved.Time), 0)
	return now.Add(-ago).Sub(lastSeen) >= max(scalar.Instant{Time: still}.Precision(), time.Second)
}

// entityOf returns the live id of the object that a place is a member of, or else its slug, or "".
func entityOf(p *step.Place) string {
	if p.Is(step.Element | step.Unrelated | step.Ambiguous) {
		return ""
	}
	member := parentOf(p).First()
	for n := 0; n < entity.MaxMembers && member.Exists(); n, member = n+1, member.Next() {
		if names.IsOwnID(member.Key()) {
			return member.Text()
		}
	}
	return parentOf(p).Get("slug").Text()
}
