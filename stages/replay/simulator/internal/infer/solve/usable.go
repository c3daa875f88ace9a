package solve

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostUnrelated is how many fields a problem tries that nothing links to its value. In a wide row, trying every field
// for every other takes quadratic time, and what it finds fits by chance. A value that is then left without a rule is
// reported as unexplained.
const mostUnrelated = 96

// usable returns the operands that a solution may read. The scope must not change once it has been called.
func (p *Problem) usable() []*Operand {
	if p.operands != nil {
		return p.operands
	}
	p.operands = make([]*Operand, 0, min(len(p.Operands), mostUnrelated))
	pivot := p.Pivot()
	for _, a := range p.Operands {
		if len(p.operands) >= mostUnrelated && !p.isRelated(a, pivot) {
			continue
		}
		if p.Allows == nil || p.Allows(a) {
			p.operands = append(p.operands, a)
		}
	}
	return p.operands
}

// isRelated reports whether an operand's role, name or value links it to the problem's value.
//
//	"state" may decide any value, "text" is related to "text_length" and "raw_text", and "sea-wall" to "/posts/sea-wall"
func (p *Problem) isRelated(a *Operand, pivot int) bool {
	if !is[model.Field](a.Expr) || a.role().isCentral || p.suggests(a) || p.isNamedAfter(a) {
		return true
	}
	if a.role().phrases.Has(p.nameForms().stem) {
		return true
	}
	v, want := p.Value(a, p.Cases[pivot]), p.Expected[pivot]
	if v.Kind() == jsonview.String && strings.Contains(want.Raw(), v.Text()) && layout.IsDistinctive(v) {
		return true
	}
	for i, at := range p.Cases {
		if p.Value(a, at).Raw() != p.Expected[i].Raw() {
			return false
		}
	}
	return p.varies(a)
}

// A role is what an operand's name says of it.
type role struct {
	phrases words.Phrases
	// isState says that it is named as a field with a few values is.
	isState bool
	// isCentral says that other values often follow from it: it is a state, an id, a name or a title.
	isCentral bool
}

func (a *Operand) role() *role {
	if a.named == nil {
		phrases := words.PhrasesOf(a.Name)
		central := []words.List{words.States, words.IDs, words.Names, words.Titles}
		a.named = &role{phrases: phrases, isState: phrases.HasAny(words.States), isCentral: pick.Some(central, phrases.HasAny)}
	}
	return a.named
}
