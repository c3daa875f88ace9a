package judge

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// deferList keeps two arrays of scalars for later, unless they can hold no difference.
func (c *Comparison) deferList(s *spot) {
	same := s.live.Raw() == s.env.Raw()
	if same && (!c.memory.rules.References || !s.field.watched || s.live.Raw() == "[]") {
		return
	}
	if c.trying && !same {
		at := *s
		at.index = 0
		for at.live, at.env = s.live.First(), s.env.First(); !c.failed; at.live, at.env = at.live.Next(), at.env.Next() {
			if !at.live.Exists() && !at.env.Exists() {
				break
			}
			c.failed = !jsonview.Equal(at.live, at.env) && !c.mayVary(&at)
		}
	}
	c.add(s, scalarList)
}

// list compares two arrays of scalars.
func (c *Comparison) list(s *spot) {
	live, env := children(s.live), children(s.env)
	lookup := c.listMap(s, live)
	if c.memory.rules.References {
		c.referenceList(s, live, env, lookup)
		return
	}
	if lookup != nil {
		c.idList(s, live, env, lookup)
	} else if !c.shuffled(s, live, env) {
		c.elements(s, live, env, pairByPosition(len(live), len(env), 0), false, false)
	}
}

// shuffled reports whether two lists hold the same values, and adds an order difference if they are not in one order.
func (c *Comparison) shuffled(s *spot, live, env []jsonview.Value) bool {
	if len(live) != len(env) {
		return false
	}
	if slices.EqualFunc(live, env, jsonview.Equal) {
		return true
	}
	counts := make(map[string]int, len(live))
	for _, v := range live {
		counts[valueKey(v)]++
	}
	for _, v := range env {
		key := valueKey(v)
		if counts[key]--; counts[key] < 0 {
			return false
		}
	}
	c.add(s, order)
	return true
}

// valueKey is a text that just the equal scalars share.
func valueKey(v jsonview.Value) string { return string(v.AppendCompact(nil, 0)) }

// listMap returns the map that a list's elements go through, or nil if they are not ids.
func (c *Comparison) listMap(s *spot, live []jsonview.Value) func(string) (string, bool) {
	m, f, name := c.memory, s.field, s.field.name
	if m.rules.References {
		return func(id string) (string, bool) { return m.lookupReference(f, true, id) }
	}
	if s.isElement() || s.flags&keyed != 0 {
		return nil
	}
	isStateRef := func(v jsonview.Value) bool {
		_, ok := m.spec.Lookup(v.Text())
		return ok && m.spec.stateRefs[[2]string{name, v.Text()}]
	}
	if name == "ids" || name == "uuids" || name == "guids" || slices.ContainsFunc(live, isStateRef) {
		return m.spec.Lookup
	}
	return nil
}

// referenceList pairs the elements whose ids are known, and the others in order.
func (c *Comparison) referenceList(s *spot, live, env []jsonview.Value, lookup func(string) (string, bool)) {
	inPlace, moved := len(live) == len(env), false
	for i, v := range live {
		id := idText(v)
		if wanted, ok := lookup(id); ok {
			moved, inPlace = moved || wanted != id, inPlace && wanted == idText(env[i])
		}
	}
	if !moved && !slices.EqualFunc(live, env, jsonview.Equal) && c.shuffled(s, live, env) {
		return
	}
	var unknown spotFlags
	if sortedByRandomID(s.live, false) && sortedByRandomID(s.env, false) {
		unknown = guessed // position means nothing
	}
	if inPlace {
		c.elements(s, live, env, pairByPosition(len(live), len(env), unknown), false, false)
		return
	}
	matching := newMatching(len(live), len(env))
	matching.byKey(func(i int) (string, bool) { return lookup(idText(live[i])) }, func(j int) string { return idText(env[j]) })
	if !moved {
		matching.byKey(func(i int) (string, bool) { return valueKey(live[i]), true }, func(j int) string { return valueKey(env[j]) })
	}
	reordered := crosses(matching.pairs())
	if len(live) == len(env) {
		matching.restInOrder(unknown)
	}
	c.elements(s, live, env, matching.pairs(), false, reordered)
}

// idList is the strict rule for a list of ids: an element matches an identical one, or its mapping.
func (c *Comparison) idList(s *spot, live, env []jsonview.Value, lookup func(string) (string, bool)) {
	matches := func(a, b jsonview.Value) bool {
		id, ok := lookup(idText(a))
		return jsonview.Equal(a, b) || ok && id == idText(b)
	}
	pairs, reordered := pairByPosition(len(live), len(env), mapped), false
	if !slices.EqualFunc(live, env, matches) {
		pairs, reordered = matchIDs(live, env, lookup)
	}
	c.elements(s, live, env, pairs, false, reordered)
}

// matchIDs matches as many ids as it can, and pairs the rest in order.
func matchIDs(live, env []jsonview.Value, lookup func(string) (string, bool)) (pairs []pair, reordered bool) {
	byText, byValue := map[string][]int{}, map[string][]int{}
	for j, v := range env {
		byText[idText(v)], byValue[valueKey(v)] = append(byText[idText(v)], j), append(byValue[valueKey(v)], j)
	}
	choices := make([][2][]int, len(live))
	for i, v := range live {
		choices[i][1] = byValue[valueKey(v)]
		if id, ok := lookup(idText(v)); ok && id != idText(v) {
			choices[i][0] = byText[id]
		} else if ok {
			choices[i] = [2][]int{byText[id]}
		}
	}
	m := newMatching(len(live), len(env))
	m.augment(choices)
	var forced []pair
	for _, p := range m.pairs() {
		if len(choices[p.live][0])+len(choices[p.live][1]) == 1 {
			forced = append(forced, p)
		}
	}
	reordered = len(live) == len(env) && len(m.pairs()) == len(live) || crosses(forced)
	m.restInOrder(0)
	return m.pairs(), reordered
}
