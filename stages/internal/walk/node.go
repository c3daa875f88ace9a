package walk

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// A Node is a live value and the environment's value that it is paired with.
type Node struct {
	Live, Env jsonview.Value
	// Field is the nearest member's.
	Field *fields.Field
	// Paired counts, for a Length, the elements that found a partner.
	Paired int32

	parent int32 // in the walker's containers, or none
	// index and envIndex are an element's positions. A member's index is none.
	index, envIndex int32

	Kind  Kind
	Flags Flags
}

const none = -1

// A Kind says what the walk found at a node.
type Kind uint8

// The kinds.
const (
	// Equal scalars are kept only while their field has something to teach.
	Equal Kind = iota
	// Scalars differ.
	Scalars
	// Unlike values are a container and another kind of value.
	Unlike
	// Missing and Extra members are on the live side alone, and on the environment's alone.
	Missing
	Extra
	// Length and Order are differences of two arrays.
	Length
	Order
	// KeyPair is two entries whose keys are one id. It only teaches.
	KeyPair

	// How these pair depends on the ids that this very answer teaches, so they are walked after learning.
	scalarList
	keyedObject
)

// Flags say where a node is, and what learning made of it.
type Flags uint16

// The flags. The first four pass to everything inside a node.
const (
	// NoLearn nodes teach nothing, since they may be about different things.
	NoLearn Flags = 1 << iota
	// LearnOnly nodes are not reported: they are walked again once their keys can be mapped.
	LearnOnly
	// Ambiguous nodes are in elements that nothing tells apart.
	Ambiguous
	// InEntity nodes are inside an object that has an id.
	InEntity
	// OwnEntity is one of the answer's own entities, and OwnID the id of one.
	OwnEntity
	OwnID
	// Keyed is an entry of an object whose keys are ids.
	Keyed
	// Mapped is an id that learning found in the map or put there, and Clashed one that has another partner.
	Mapped
	Clashed

	inherited = NoLearn | LearnOnly | Ambiguous | InEntity
)

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// IsRoot reports whether the node is the whole body.
func (n *Node) IsRoot() bool { return n.parent == none }

// IsElement reports whether the node is in an array.
func (n *Node) IsElement() bool { return n.index != none }

// IsListed reports whether the node is an element or a keyed entry, so that its field names its container and not it.
func (n *Node) IsListed() bool { return n.IsElement() || n.Is(Keyed) }

// HasScalars reports whether the node is two scalars, equal or not.
func (n *Node) HasScalars() bool { return n.Kind == Equal || n.Kind == Scalars }

// IDs returns the texts that the two values are keyed by. Each is "" if its value cannot be an id.
func (n *Node) IDs() (live, env string) { return scalar.IDText(n.Live), scalar.IDText(n.Env) }

// Parent returns the container that a node is in, or nil.
func (w *Walker) Parent(n *Node) *Node {
	if n.IsRoot() {
		return nil
	}
	return &w.containers[n.parent]
}

// IsSecret reports whether a node is at or below a member whose name says that it is a credential.
func (w *Walker) IsSecret(n *Node) bool {
	for parent := w.Parent(n); parent != nil; n, parent = parent, w.Parent(parent) {
		if !n.IsElement() && (secret.IsMember(parent.Live, n.Live) || secret.IsMember(parent.Env, n.Env)) {
			return true
		}
	}
	return false
}

// A PointerStyle is a way to say where a node is.
type PointerStyle uint8

// The styles.
const (
	InLive PointerStyle = iota
	InEnv
	// AsPattern is the live pointer with "*" for each index and id.
	AsPattern
)

// Pointer returns a node's JSON pointer.
func (w *Walker) Pointer(n *Node, style PointerStyle) string {
	const usualLength = 128
	return string(w.appendPointer(make([]byte, 0, usualLength), n, style))
}

func (w *Walker) appendPointer(out []byte, n *Node, style PointerStyle) []byte {
	if n.IsRoot() {
		return out
	}
	out = append(w.appendPointer(out, w.Parent(n), style), '/')
	value, index := n.Live, n.index
	if style == InEnv && n.Env.Exists() || !n.Live.Exists() {
		value, index = n.Env, n.envIndex
	}
	switch {
	case style == AsPattern && (n.IsListed() || evidence.FormatRule(value.Key()) != ""):
		return append(out, '*')
	case n.IsElement():
		return strconv.AppendInt(out, int64(index), 10)
	}
	return append(out, jsonview.EscapeToken(value.Key())...)
}
