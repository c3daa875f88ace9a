// Package walk goes through two bodies together, once, and keeps the few nodes that differ or that may teach an id.
// Equal values cost a comparison and no allocation. The walk excuses nothing.
package walk

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/pairing"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Mode makes the choices of a walk that depend on how ids are mapped. It takes nodes by value, which keeps them off
// the heap.
type Mode interface {
	// Array pairs two arrays that hold containers, and calls TryInPlace or Elements.
	Array(n Node)
	// List does the same for two arrays of scalars, after learning.
	List(n Node)
	// MayVary reports whether two elements that differ at these scalars can still be one thing. Only TryInPlace asks.
	MayVary(n Node) bool
	// IsPlain reports whether an equal value shows that its field holds nothing to learn.
	IsPlain(f *fields.Field, v jsonview.Value) bool
	// JudgesEqualLists reports whether two equal lists of scalars may differ all the same.
	JudgesEqualLists() bool

	// IsIDKey reports whether a key is an id, though it is neither a number nor a UUID.
	IsIDKey(key string) bool
	// AllowsAnyKeys reports whether two objects of objects that share no key may be keyed by ids of any look.
	AllowsAnyKeys() bool
	// PairEntries pairs the entries of two keyed objects by their values. sameKeys says that env has every live key.
	PairEntries(n Node, live, env []jsonview.Value, sameKeys bool) []pairing.Pair
	// KeyMap returns the map that a keyed object's keys go through, after learning.
	KeyMap(n Node) KeyMap
}

// A KeyMap returns the environment's id for a live one.
type KeyMap = func(live string) (env string, ok bool)

// A Walker walks one pair of bodies at a time. Its nodes are valid until the next Start.
type Walker struct {
	Mode   Mode
	Fields *fields.Catalog

	own    jsonview.Value
	bareID bool

	containers, found []Node
	// trying is set while elements are walked by position in the hope that they pair so, and failed once they do not.
	trying, failed bool
	learned        bool // the walk that teaches is over
}

// Bodies is what a walk starts from.
type Bodies struct {
	Live, Env jsonview.Value
	// Field stands for the whole answer.
	Field *fields.Field
	// Own is the live value that holds the answer's own entities or, with BareID, is the id of the one that it made.
	Own    jsonview.Value
	BareID bool
	// Teaches says that the bodies are about the same things, so that ids may be learned from them.
	Teaches bool
}

// Start walks two bodies, and returns the nodes to learn from, in order. Learning may change their flags.
func (w *Walker) Start(b Bodies) []Node {
	w.own, w.bareID, w.learned = b.Own, b.BareID, false
	w.containers, w.found = w.containers[:0], w.found[:0]
	root := Node{Live: b.Live, Env: b.Env, Field: b.Field, parent: none, index: none}
	if !b.Teaches {
		root.Flags |= NoLearn
	}
	if b.BareID && b.Live.Same(b.Own) {
		root.Flags |= OwnID
	}
	w.walk(&root)
	w.learned = true
	return w.found
}

// Each visits the nodes to judge, in the order of the live body. Call it after learning: it walks the lists and keyed
// objects that waited for that.
func (w *Walker) Each(visit func(*Node)) { w.each(0, len(w.found), visit) }

func (w *Walker) each(from, to int, visit func(*Node)) {
	for i := from; i < to; i++ {
		n, end := &w.found[i], len(w.found)
		switch {
		case n.Is(LearnOnly) || n.Kind == KeyPair:
		case n.Kind == scalarList:
			w.Mode.List(*n)
			w.each(end, len(w.found), visit)
		case n.Kind == keyedObject:
			w.mappedMembers(*n)
			w.each(end, len(w.found), visit)
		default:
			visit(n)
		}
	}
}

// Add keeps a node as one of a kind.
func (w *Walker) Add(n *Node, kind Kind) {
	switch kind {
	case Unlike, Missing, Extra, Length, Order:
		w.failed = w.trying
	}
	w.found = append(w.found, *n)
	w.found[len(w.found)-1].Kind = kind
}

// enter keeps a container, and returns the start of a node inside it.
func (w *Walker) enter(n *Node) Node {
	w.containers = append(w.containers, *n)
	return Node{Field: n.Field, parent: int32(len(w.containers) - 1), index: none, Flags: n.Flags & inherited}
}

// enterList is enter for an array or a keyed object, whose children may be the answer's own entities.
func (w *Walker) enterList(n *Node) Node {
	child := w.enter(n)
	if n.Live.Same(w.own) {
		child.Flags |= OwnEntity
	}
	return child
}

func isContainer(kind jsonview.Kind) bool { return kind == jsonview.Array || kind == jsonview.Object }

func (w *Walker) walk(n *Node) {
	live, env := n.Live.Kind(), n.Env.Kind()
	switch {
	case !isContainer(live) && !isContainer(env):
		w.scalars(n)
	case live != env:
		w.Add(n, Unlike)
	case live == jsonview.Array:
		w.array(n)
	default:
		w.object(n)
	}
}

func (w *Walker) scalars(n *Node) {
	f := n.Field
	if !jsonview.Equal(n.Live, n.Env) {
		if w.trying && !w.Mode.MayVary(*n) {
			w.failed = true
		}
		w.Add(n, Scalars)
		return
	}
	if kind := n.Live.Kind(); kind != jsonview.Number && kind != jsonview.String {
		return
	}
	if f.Name == "href" && isPlainRoute(n.Live.Raw()) {
		return // "/books" says nothing of the links beside it, such as "/books/7".
	}
	f.SawEqual = f.SawEqual || len(n.Live.Raw()) > len(`""`)
	f.Watched = f.Watched && !w.Mode.IsPlain(f, n.Live)
	if f.Watched {
		w.Add(n, Equal)
	}
}

// isPlainRoute reports whether a link names no entity: no segment of its path starts with a digit or looks random.
func isPlainRoute(link string) bool {
	if _, rest, absolute := strings.Cut(link, "://"); absolute {
		_, link, _ = strings.Cut(rest, "/")
	}
	for segment := range strings.SplitSeq(link, "/") {
		if segment != "" && scalar.IsDigit(segment[0]) {
			return false
		}
	}
	return !scalar.HoldsRandom(link)
}
