package diverge

import "slices"

// pairUp pairs calls in any order: first the equal ones, and then those that passes make equal.
// partners has the partner of each call of a that found one.
func (t *trial) pairUp(a, b []call) (partners, onlyA, onlyB []call) {
	type key struct {
		name string
		hash uint64
	}
	keyOf := func(c call) key {
		v, _ := asValue(c.arguments())
		return key{c.name(), v.Hash()}
	}
	equal := map[key][]call{}
	for _, y := range b {
		k := keyOf(y)
		equal[k] = append(equal[k], y)
	}
	partners = make([]call, len(a))
	taken := map[call]bool{}
	for i, x := range a {
		if k := keyOf(x); len(equal[k]) > 0 && t.match(x, equal[k][0]) {
			partners[i], taken[equal[k][0]], equal[k] = equal[k][0], true, equal[k][1:]
		}
	}
	onlyB = slices.DeleteFunc(slices.Clone(b), func(y call) bool { return taken[y] })
	const search = 256 // far above any model's parallel calls; it bounds a search that is quadratic
	for i, x := range a {
		if partners[i].turn != nil {
			continue
		}
		at := -1
		if len(onlyA) < search {
			at = slices.IndexFunc(onlyB[:min(search, len(onlyB))], func(y call) bool { return t.match(x, y) })
		}
		if at < 0 {
			onlyA = append(onlyA, x)
			continue
		}
		partners[i] = onlyB[at]
		onlyB = slices.Delete(onlyB, at, at+1)
	}
	return partners, onlyA, onlyB
}

// reorderDelegated puts the second run's sub-agents in the order of the first run's calls. It does nothing unless each
// delegating call has one sub-agent.
func (w *walk) reorderDelegated(b step, partners []call) {
	after := w.b.steps[w.matched+1:]
	var blocks [][]step
	for start, i := 0, 0; i < len(after) && after[i].Depth > b.Depth; i++ {
		if i == 0 || after[i].Depth == b.Depth+1 && after[i].owner != after[start].owner {
			start, blocks = i, append(blocks, nil)
		}
		blocks[len(blocks)-1] = after[start : i+1]
	}
	delegating := slices.DeleteFunc(slices.Clone(b.calls), func(c call) bool { return !c.record().Delegated })
	if len(blocks) != len(delegating) {
		return
	}
	var ordered []step
	for _, partner := range partners {
		if at := slices.Index(delegating, partner); at >= 0 {
			ordered = append(ordered, blocks[at]...)
		}
	}
	copy(after, ordered)
}
