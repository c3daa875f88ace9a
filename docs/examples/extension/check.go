package main

import (
	"flag"
	"fmt"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

var slowNote, slowFail time.Duration

func addFlags(flags *flag.FlagSet) {
	flags.DurationVar(&slowNote, "slow-note", 200*time.Millisecond, "note a call that is this `TIME` slower than it was")
	flags.DurationVar(&slowFail, "slow-fail", 2*time.Second, "fail a call that is this `TIME` slower than it was")
}

var slowCalls = &step.Check{
	Name:    "slow-calls",
	Doc:     "calls that take longer than they did in the live recording",
	Headers: []string{"X-Cache"},
	Look: func(s *step.Normalised) []step.Remark {
		live, env := s.Record.Duration, s.Answer.Duration
		if live == 0 || env == 0 {
			return nil // One side does not say how long it took.
		}
		if evidence.HeaderValue(s.Answer.Headers, "X-Cache") == "MISS" {
			return nil // A cold cache is slow once.
		}
		remark := step.Remark{Live: live.String(), Env: env.String(), Message: fmt.Sprint(env-live, " slower")}
		switch {
		case env-live >= slowFail:
			remark.Weight = step.AsDifference
		case env-live >= slowNote:
			remark.Weight = step.AsNote
		default:
			return nil
		}
		return []step.Remark{remark}
	},
}
