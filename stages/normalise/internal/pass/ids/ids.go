// Package ids is the pass for fields that are named as ids.
package ids

import "github.com/fidelity/fidelity/stages/step"

// Pass accepts an id whose mapping is the environment's value.
//
//	"book_id": 702 and 2, once an answer has shown that book 702 is book 2
var Pass = step.Pass{
	Name:   "ids",
	Doc:    "mapped ids in fields that are named as ids, such as book_id",
	Excuse: excuse,
}

func excuse(p *step.Place) bool {
	if !p.Is(step.Changed) {
		return false
	}
	if p.Is(step.Mapped) {
		return p.Accept(step.IDValue)
	}
	if p.Memory().ByCollection() && !p.Is(step.IDName) {
		return false // Such a map takes fields of any name, and those are for the pass that chose it.
	}
	return p.SameEntity()
}
