package normalise

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/finding"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// explainOutside is [step.Normalised.Explain]. It judges the two texts as if each were the one member of a body.
func explainOutside(n normaliser, s *step.Replayed, name, live, env string) (isExcused func() bool) {
	memory := judge.MemoryOf(s.Probe.Memory)
	x := finding.ExchangeOf(s, member(name, live), member(name, env))
	x.Entities, x.BareID, x.Proof = "/no entity", false, nil
	comparison, turn := memory.Begin(x)
	turn.Walk(turn.Mode.Begin())
	n.out = &step.Normalised{Learned: &step.Learned{Replayed: s, Places: (*step.Places)(comparison)}}
	turn.Places(&n, n.judge)
	stands := func(f step.Finding) bool {
		trial := (*judge.Trial)(f.Trial)
		if f.ExcusedBy == "" || trial == nil {
			return f.ExcusedBy == ""
		}
		verdict := trial.Decide(memory)
		if verdict == judge.Unverified && memory.ListsDoubts {
			doubt := judge.Doubt{Name: name, Live: live, Env: env, By: f.ExcusedBy, Kind: trial.Kind()}
			memory.Outside[s] = append(memory.Outside[s], doubt)
		}
		return verdict == judge.Rejected
	}
	return func() bool { return !slices.ContainsFunc(n.out.Findings, stands) }
}

func member(name, text string) jsonview.Value {
	var b jsonview.Builder
	b.BeginObject()
	b.Key(name)
	b.String(text)
	b.End()
	return b.Finish()
}
