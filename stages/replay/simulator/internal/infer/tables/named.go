package tables

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// unknownKeyPrefix starts the key of an entity that is known only by another member, such as "?tides".
const unknownKeyPrefix = "?"

// findNamed finds the entities that a call's address names, and places each under those before it.
func findNamed(c *facts.Call) {
	c.Named = make([]*facts.Entity, len(c.Route.Params))
	var parents []*facts.Entity
	for i := range c.Named {
		e := entityAt(c, i, parents)
		if e == nil {
			continue
		}
		c.Named[i] = e
		if c.Succeeded() {
			e.PlaceUnder(parents)
		}
		parents = append(parents, e)
	}
	for _, seen := range c.Shown {
		seen.Entity.PlaceUnder(parents)
	}
}

// entityAt returns the entity that a call's ith parameter names, or nil. It adds one that the call proves to exist.
func entityAt(c *facts.Call, i int, parents []*facts.Entity) *facts.Entity {
	r := c.Route
	param := r.Params[i]
	if param.Table == nil {
		return nil
	}
	e := lookUp(c, i, parents)
	showsItem := param == r.LastParam() && !r.Lists && len(c.Shown) == 1
	// A read shows the row that it names. A write may answer with another, such as one that it renamed.
	if showsItem && c.Shown[0].Entity.Table == param.Table && (e == nil || r.Handler.Reads) {
		return c.Shown[0].Entity
	}
	if e == nil && provesExistence(c, param) {
		return addUnseen(c, i)
	}
	return e
}

// lookUp returns the known entity that has the value of a call's ith parameter, or nil.
func lookUp(c *facts.Call, i int, parents []*facts.Entity) *facts.Entity {
	param, value := c.Route.Params[i], c.Sent.Args[i]
	if param.Table.Scoped && i > 0 {
		return param.Table.ByKey[facts.EntityKey{Capture: c.Capture, Key: scopedKey(parentArg(c, i), value)}]
	}
	var first *facts.Entity
	for _, member := range append([]string{param.By}, param.Also...) {
		for _, e := range param.Table.Having(member, value) {
			if e.Capture != c.Capture {
				continue
			}
			if isUnderParent(e, c, parents) {
				return e // Two owners may each have a row of this name.
			}
			first = cmp.Or(first, e)
		}
	}
	return first
}

// isUnderParent reports whether an entity was seen under the parent that a call names.
func isUnderParent(e *facts.Entity, c *facts.Call, parents []*facts.Entity) bool {
	if len(parents) > 0 {
		return slices.Contains(e.Under, parents[len(parents)-1])
	}
	if len(e.Observations) == 0 || len(c.Args) < 2 {
		return false
	}
	// The parent is a row of no table, so only its text can be compared.
	return parentInAddress(e.Observations[len(e.Observations)-1]) == c.Sent.Args[len(c.Args)-2]
}

// parentArg returns the value of the parameter that says where the row of the ith is.
func parentArg(c *facts.Call, i int) string { return c.Sent.Args[c.Route.ParentParam(i)] }

// provesExistence reports whether a call shows that a parameter names a row, though no answer showed that row.
func provesExistence(c *facts.Call, param *facts.PathParam) bool {
	r := c.Route
	if !c.Succeeded() || r.Intent == protocol.Remove {
		return false // Many applications let a delete of nothing succeed.
	}
	if r.Lists && len(c.Shown) == 0 {
		return false // Many list nothing under a parent that is not there.
	}
	readsIt := param == r.LastParam() && r.Handler.Reads
	return !readsIt // Had the row been there, the read would have shown it.
}

// addUnseen returns an entity for the value of a call's ith parameter, of which only the address tells anything.
func addUnseen(c *facts.Call, i int) *facts.Entity {
	param, value := c.Route.Params[i], c.Sent.Args[i]
	t := param.Table
	key := value
	if t.Scoped && i > 0 {
		key = scopedKey(parentArg(c, i), value)
	} else if param.By != t.Key {
		key = unknownKeyPrefix + value
	}
	e := t.Entity(c.Capture, key)
	if t.Within != "" && i > 0 {
		e.Hide(t.Within, model.Str(parentArg(c, i)))
	}
	e.Hide(param.By, model.Cast(model.Str(value), t.KindOf(param.By)))
	return e
}
