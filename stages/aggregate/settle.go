package aggregate

import (
	"context"
	"slices"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// Settle returns a stage that gives the verdicts which waited for the end of the probe. After it, a difference stands
// if its ExcusedBy is "", and the notes are apart from the differences. So a stage that takes the place of [Stage]
// needs to know nothing of trials or rules. If standing is set, it is called with each difference that stands.
func Settle(standing func(*step.Judged, *step.Difference)) pipeline.Stage[*step.Finished, *step.Finished] {
	run := func(_ context.Context, probe *step.Finished) (*step.Finished, error) {
		settle(probe, standing)
		return probe, nil
	}
	return pipeline.Stage[*step.Finished, *step.Finished]{Name: "aggregate", Run: run}
}

// settle may be run again, for the differences that a later stage added. Trials are counted, so are decided only once.
func settle(probe *step.Finished, standing func(*step.Judged, *step.Difference)) {
	if !probe.Settled {
		decideTrials(probe)
		probe.Settled = true
	}
	for _, s := range probe.Steps {
		if s.LeftOut != "" {
			continue
		}
		for i := range s.Differences {
			if d := &s.Differences[i]; d.ExcusedBy == "" {
				d.ExcusedBy = d.IgnoredBy
			}
		}
		weighRemarks(s)
		if standing == nil {
			continue
		}
		for _, d := range unexcused(s.Differences) {
			standing(s, d)
		}
	}
}

// decideTrials withdraws the excuses that the rest of the probe did not bear out.
func decideTrials(probe *step.Finished) {
	memory := judge.MemoryOf(probe.Memory)
	endProbe(memory)
	for _, s := range probe.Steps {
		if s.LeftOut != "" {
			continue
		}
		for i := range s.Differences {
			d := &s.Differences[i]
			if d.ExcusedBy != "" && d.Trial != nil && (*judge.Trial)(d.Trial).Decide(memory) == judge.Rejected {
				d.ExcusedBy = ""
			}
		}
	}
}

// weighRemarks keeps among a step's differences only the remarks that weigh as one.
func weighRemarks(s *step.Judged) {
	answersDiffer := slices.ContainsFunc(s.Differences, func(d step.Difference) bool { return d.Remark == nil && d.ExcusedBy == "" })
	kept := s.Differences[:0]
	for _, d := range s.Differences {
		switch weightOf(d.Remark, answersDiffer) {
		case step.AsNothing:
		case step.AsNote:
			s.Notes = append(s.Notes, d)
		default:
			kept = append(kept, d)
		}
	}
	s.Differences = kept
}

func weightOf(remark *step.Remark, answersDiffer bool) step.Weight {
	if remark == nil {
		return step.AsDifference
	}
	if remark.Decide != nil {
		remark.Weight, remark.Decide = remark.Decide(answersDiffer), nil
	}
	return remark.Weight
}

func unexcused(all []step.Difference) []*step.Difference {
	var standing []*step.Difference
	for i := range all {
		if all[i].ExcusedBy == "" {
			standing = append(standing, &all[i])
		}
	}
	return standing
}
