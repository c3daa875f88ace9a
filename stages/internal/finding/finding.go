// Package finding turns a place, which is valid only in its turn, into a step.Finding, which outlives it.
package finding

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/strictids"
	"github.com/fidelity/fidelity/stages/internal/walk"
	"github.com/fidelity/fidelity/stages/step"
)

// At describes a place, with its excuse if it has one.
func At(p *judge.Place) step.Finding {
	w := &p.Turn.Walker
	f := step.Finding{
		Category: p.Category, Live: p.Live, Env: p.Env, Paired: int(p.Paired), Secret: w.IsSecret(&p.Node), ExcusedBy: p.Excuse.By,
		Pointer: w.Pointer(&p.Node, walk.InLive), Pattern: w.Pointer(&p.Node, walk.AsPattern),
	}
	if p.Turn.Memory.Details {
		f.EnvPointer = w.Pointer(&p.Node, walk.InEnv)
	}
	if f.ExcusedBy != "" {
		f.Trial = (*step.Trial)(p.Trial())
	}
	return f
}

// Between compares two values by the strict rules, with nothing mapped or excused.
func Between(a, b jsonview.Value) []step.Finding {
	memory := judge.NewMemory(judge.Setting{NewMode: strictids.New})
	_, turn := memory.Begin(judge.Exchange{Request: &evidence.Request{}, Live: a, Env: b})
	turn.Walk(false)
	var found []step.Finding
	turn.Places(nil, func(p *judge.Place) {
		if p.Kind != walk.Equal {
			found = append(found, At(p))
		}
	})
	return found
}
