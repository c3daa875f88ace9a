package replies

import (
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// noteIssued lists the names under which an expression makes up random values, or copies one that was made up.
func noteIssued(app *facts.App, name string, x model.Expr) {
	switch x := x.(type) {
	case model.Token, model.Revision:
		app.Model.Issued[name] = true
	case model.Join:
		for _, part := range x {
			if token, ok := part.(model.Token); ok {
				noteIssued(app, name, token)
			}
		}
	case model.Object:
		for _, p := range x {
			noteIssued(app, p.Name, p.Value)
		}
	case model.Field:
		if len(x.Path) > 0 && app.Model.Issued[words.Label(x.Path[len(x.Path)-1])] {
			app.Model.Issued[name] = true
		}
	}
}

// proofOf tells the judge which columns a plan fills with tokens, and which with timestamps whose zeros are trimmed.
func proofOf(plan *model.Plan) *proof.Write {
	p := &proof.Write{Generated: map[string]proof.Generator{}, Trimmed: map[string]int{}}
	for _, set := range plan.Sets {
		name := words.Label(set.Column)
		switch x := set.Value.(type) {
		case model.Now:
			if x.Trimmed {
				p.Trimmed[name] = x.Format.FractionDigits()
			}
		case model.Token:
			p.Generated[name] = proof.Token
			if x.IsUUID() {
				p.Generated[name] = proof.UUID
			}
		}
	}
	return p
}
