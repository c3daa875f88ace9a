// Package references is the pass for references of any name.
package references

import (
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass gives each collection its own id map, and accepts two values of a field that name one entity in the collection
// that the field is bound to. It is a mode more than a rule: the package collectionids does the mapping.
//
//	"author": 2 and 3, where writer 2 is writer 3, though book 2 is book 4
var Pass = step.Pass{
	Name:         "references",
	Doc:          "mapped ids in a field of any name, such as author; each collection gets its own id map",
	ByCollection: true,
	Excuse:       func(p *step.Place) bool { return !p.Is(step.IDName) && p.SameEntity() },
	Observe:      observe,
}

// observe holds an object that shows only an id as a reference. The ids pass has accepted it as a new entity.
func observe(p *step.Place) {
	if !p.Is(step.Changed) || !p.Is(step.Mapped) {
		return
	}
	for parent := range p.Parents() {
		if parent.Key() != "" && entity.IsStub(parent) {
			p.SameEntity()
		}
		return
	}
}
