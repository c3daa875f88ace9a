package walk

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/pairing"
)

func (w *Walker) array(n *Node) {
	switch {
	case onlyScalars(n.Live) && onlyScalars(n.Env):
		w.deferList(n)
	case w.trying:
		w.inPlace(n)
	default:
		w.Mode.Array(*n)
	}
}

func onlyScalars(array jsonview.Value) bool {
	for element := array.First(); element.Exists(); element = element.Next() {
		if !element.IsScalar() {
			return false
		}
	}
	return true
}

// deferList keeps two arrays of scalars until after learning, unless they can hold no difference.
func (w *Walker) deferList(n *Node) {
	same := n.Live.Raw() == n.Env.Raw()
	if same && (n.Live.Raw() == "[]" || !n.Field.Watched || !w.Mode.JudgesEqualLists()) {
		return
	}
	if w.trying && !same && !w.failed {
		w.failed = !w.listMayVary(n)
	}
	w.Add(n, scalarList)
}

func (w *Walker) listMayVary(n *Node) bool {
	at := *n
	at.Live, at.Env, at.index = n.Live.First(), n.Env.First(), 0
	for ; at.Live.Exists() || at.Env.Exists(); at.Live, at.Env = at.Live.Next(), at.Env.Next() {
		if !jsonview.Equal(at.Live, at.Env) && !w.Mode.MayVary(at) {
			return false
		}
	}
	return true
}

// TryInPlace walks two arrays side by side, and takes the nodes back if some elements are not alike. Most arrays
// agree, and this spares them any pairing. What the fields learned on the way is not taken back.
func (w *Walker) TryInPlace(n *Node) bool {
	containers, found := len(w.containers), len(w.found)
	w.trying = true
	w.inPlace(n)
	failed := w.failed
	w.trying, w.failed = false, false
	if failed {
		w.containers, w.found = w.containers[:containers], w.found[:found]
	}
	return !failed
}

func (w *Walker) inPlace(n *Node) {
	element := w.enterList(n)
	element.Live, element.Env, element.index = n.Live.First(), n.Env.First(), 0
	var at Node // Inside the loop, it would be moved to the heap.
	for element.Live.Exists() && element.Env.Exists() && !w.failed {
		at = element
		w.walk(&at)
		element.Live, element.Env = element.Live.Next(), element.Env.Next()
		element.index++
		element.envIndex++
	}
	w.failed = w.failed || element.Live.Exists() || element.Env.Exists()
}

// Elements is two arrays, and how they pair.
type Elements struct {
	Live, Env []jsonview.Value
	Pairs     []pairing.Pair
	// Unpaired says that a live element lacks a partner, and Reordered that the pairs are in another order.
	Unpaired, Reordered bool
}

// ElementsOf returns the elements of two arrays, not yet paired.
func ElementsOf(n *Node) Elements {
	return Elements{Live: entity.Children(n.Live), Env: entity.Children(n.Env)}
}

// SetPairs takes the pairs, and reads from them whether any element is unpaired or out of order.
func (e *Elements) SetPairs(pairs []pairing.Pair) {
	e.Pairs, e.Unpaired, e.Reordered = pairs, len(pairs) < len(e.Live), pairing.Crosses(pairs)
}

// AreEqual reports whether the arrays hold the same values in the same order.
func (e *Elements) AreEqual() bool { return slices.EqualFunc(e.Live, e.Env, jsonview.Equal) }

var basisFlags = [...]Flags{pairing.Sure: 0, pairing.Weak: NoLearn, pairing.Ambiguous: Ambiguous, pairing.Mapped: Mapped}

// Elements keeps any difference in two arrays' length and order, and walks their pairs.
func (w *Walker) Elements(n *Node, e Elements) {
	n.Paired = int32(len(e.Pairs))
	if e.Unpaired || len(e.Live) != len(e.Env) {
		w.Add(n, Length)
	}
	if e.Reordered {
		w.Add(n, Order)
	}
	element := w.enterList(n)
	var at Node // Inside the loop, it would be moved to the heap.
	for _, p := range e.Pairs {
		at = element
		at.Live, at.Env, at.index, at.envIndex = e.Live[p.Live], e.Env[p.Env], int32(p.Live), int32(p.Env)
		at.Flags |= basisFlags[p.Basis]
		w.walk(&at)
	}
}
