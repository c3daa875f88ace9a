package diverge

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/session"
)

// A call is one call of a turn.
type call struct {
	turn *Turn
	at   int
}

func (c call) name() string             { return c.turn.ToolCalls[c.at].Name }
func (c call) arguments() string        { return c.turn.ToolCalls[c.at].Arguments }
func (c call) record() session.ToolCall { return c.turn.record(c.at) }

// bareName returns the tool's name without its namespace.
func (c call) bareName() string { return cmp.Or(c.record().Name, c.name()) }

// A step is a turn that is compared, with those of its calls that are.
type step struct {
	*Turn
	at    int // in the run
	calls []call
}

// A side is a run as one Comparer sees it.
type side struct {
	*run
	steps []step
	// skipped marks the turns that are not among the steps.
	skipped []bool
	// namesOnly says that the run recorded no arguments at all.
	namesOnly bool
	workDir   string
}

// side drops the calls of ignored tools, any turn that this leaves empty, and the turns that a pass skips.
func (c *Comparer) side(r *run) *side {
	calls, unrecorded := countCalls(r.turns)
	s := &side{run: r, steps: make([]step, 0, len(r.turns)), namesOnly: calls > 0 && unrecorded == calls}
	s.skipped = make([]bool, len(r.turns))
	kept := make([]call, 0, calls)
	for t := range r.turns {
		turn, first := &r.turns[t], len(kept)
		for i := range turn.ToolCalls {
			if _, ignored := c.ignoresTool(call{turn, i}); !ignored {
				kept = append(kept, call{turn, i})
			}
		}
		s.skipped[t] = len(kept) == first && (len(turn.ToolCalls) > 0 || c.on[skipNoCalls])
		if !s.skipped[t] {
			s.steps = append(s.steps, step{turn, t, kept[first:]})
		}
	}
	if c.on[mapPaths] {
		s.workDir = workDirOf(r.turns)
	}
	return s
}

// turnAt returns the place in the run of the nth step, or the run's length if it has ended.
func (s *side) turnAt(n int) int {
	if n >= len(s.steps) {
		return len(s.turns)
	}
	return s.steps[n].at
}

// A pair is two calls that matched.
type pair struct {
	a, b call
	// byName says that the arguments were not compared, or differ.
	byName bool
	// encrypted says that an argument could not be compared.
	encrypted bool
}

// A walk goes through two runs side by side, up to their first difference.
type walk struct {
	*Comparer
	a, b    *side
	matched int    // steps
	pairs   []pair // the calls of those steps
	counts  tally
	ids     idMap
	paths   pathMap
}

func (c *Comparer) walk(a, b *side) *walk {
	w := &walk{Comparer: c, a: a, b: b, counts: tally{}}
	if c.on[anyOrder] { // which may reorder b's sub-agents
		own := *b
		own.steps = slices.Clone(b.steps)
		w.b = &own
	}
	for w.matched < len(a.steps) && w.matched < len(b.steps) && w.matchStep() {
		w.matched++
	}
	if !c.isExact() {
		w.countSkipped(w.a)
		w.countSkipped(w.b)
	}
	return w
}

func (w *walk) matchedAll() bool { return w.matched == len(w.a.steps) && w.matched == len(w.b.steps) }

func (w *walk) endsLike(other *walk) bool {
	return w.a.turnAt(w.matched) == other.a.turnAt(other.matched) && w.b.turnAt(w.matched) == other.b.turnAt(other.matched)
}

func (w *walk) alternative(added ...passID) Alternative {
	outcome := Alternative{TurnA: w.a.turnAt(w.matched), TurnB: w.b.turnAt(w.matched)}
	outcome.Identical = w.matchedAll() && len(w.gaps()) == 0
	for _, id := range added {
		outcome.Passes = append(outcome.Passes, passes[id].Name)
	}
	return outcome
}

// matchStep compares the next two steps. What their calls teach and excuse is kept only if all of them match.
func (w *walk) matchStep() bool {
	a, b := w.a.steps[w.matched], w.b.steps[w.matched]
	if len(a.calls) != len(b.calls) {
		return false
	}
	t := trial{walk: w}
	partners, inOrder := b.calls, true
	for i := 0; inOrder && i < len(a.calls); i++ {
		inOrder = t.match(a.calls[i], b.calls[i])
	}
	if w.on[anyOrder] && len(a.calls) > 1 && (!inOrder || len(t.used) > 0) {
		// Calls that are equal in another order need no other excuse, and must be paired with their own results.
		reordered := trial{walk: w}
		found, onlyA, _ := reordered.pairUp(a.calls, b.calls)
		if len(onlyA) == 0 && !slices.Equal(found, b.calls) {
			t, partners, inOrder = reordered, found, true
			t.used = append(t.used, anyOrder)
			w.reorderDelegated(b, partners)
		}
	}
	if !inOrder {
		return false
	}
	w.counts.add(t.used)
	for _, path := range t.temporary.added {
		w.paths.add(path, t.temporary.ofA[path])
	}
	for i, x := range a.calls {
		y := partners[i]
		w.pairs = append(w.pairs, pair{x, y, t.byName[x], t.encrypted[x]})
		if w.on[mapPaths] {
			w.paths.reserve(x.arguments(), y.arguments())
		}
	}
	return true
}

// countSkipped counts the turns and calls that were left out before the divergence.
func (w *walk) countSkipped(s *side) {
	for t := range s.turns {
		turn := &s.turns[t]
		if w.matched < len(s.steps) && turn == s.steps[w.matched].Turn {
			return
		}
		if len(turn.ToolCalls) == 0 && w.on[skipNoCalls] {
			w.counts[skipNoCalls]++
		}
		for i := range turn.ToolCalls {
			if id, ignored := w.ignoresTool(call{turn, i}); ignored {
				w.counts[id]++
			}
		}
	}
}
