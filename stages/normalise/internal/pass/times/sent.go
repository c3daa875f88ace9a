package times

import (
	"slices"
	"time"

	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// sentTimes holds the times that the two clients sent in the same place of a request, as nanoseconds since 1970.
type sentTimes struct {
	envOf, liveOf map[int64]int64
	// shifts holds how much later than the live client's each of the other's was, if it was.
	shifts []time.Duration
}

// An echo says whether a pair of times gives back what was sent.
type echo uint8

const (
	notSent echo = iota
	echoed
	echoedOnOneSide
)

// add notes the times that a step's two requests have in one place.
func (s *sentTimes) add(at *step.Replayed) {
	live, env := at.Sides()
	sent.Each(live.Request, env.Request, func(v *sent.Value) {
		lives := scalar.InstantsIn(v.Live)
		if len(lives) == 0 {
			return
		}
		envs := scalar.InstantsIn(v.Env)
		if len(lives) != len(envs) {
			return // None is known to stand for another.
		}
		for i := range lives {
			s.addPair(pair{lives[i], envs[i]})
		}
	})
}

func (s *sentTimes) addPair(t pair) {
	if s.envOf == nil {
		s.envOf, s.liveOf = map[int64]int64{}, map[int64]int64{}
	}
	s.envOf[t.live.UnixNano()], s.liveOf[t.env.UnixNano()] = t.env.UnixNano(), t.live.UnixNano()
	if shift := t.shift(); shift != 0 && !slices.Contains(s.shifts, shift) && len(s.shifts) < mostShifts {
		s.shifts = append(s.shifts, shift)
	}
}

// compare looks for each of two times among those that its own client sent.
func (s *sentTimes) compare(t, now pair) echo {
	envSent, liveEchoes := s.envOf[t.live.UnixNano()]
	_, envEchoes := s.liveOf[t.env.UnixNano()]
	switch {
	case liveEchoes && envSent == t.env.UnixNano():
		return echoed
	case !liveEchoes && !envEchoes:
		return notSent
	case now.live.Sub(t.live.Time).Abs() >= longestRun || now.env.Sub(t.env.Time).Abs() >= longestRun:
		return echoedOnOneSide
	}
	// A client may send the very second in which the application stamps something else. But no stamp is yet to come.
	isToCome := liveEchoes && t.live.Sub(now.live.Time) > slack || envEchoes && t.env.Sub(now.env.Time) > slack
	if !isToCome || (t.shift()-now.shift()).Abs() <= slack {
		return notSent
	}
	return echoedOnOneSide
}
