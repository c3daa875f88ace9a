// Package jsonview validates and indexes a JSON text in one pass, and then reads it in place.
//
// Numbers stay as written and compare exactly. Of duplicate keys the last wins. Lone surrogates and bytes that are not
// UTF-8 are kept, so that texts which differ in them differ. A Value is immutable and safe for concurrent use.
package jsonview

import (
	"iter"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds of Value. Absent is the kind of the zero Value, which every failed lookup returns.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the type's name in JSON Schema, or "absent".
func (k Kind) String() string {
	return [...]string{"absent", "null", "boolean", "number", "string", "array", "object", "absent"}[k&kindBits]
}

const (
	kindBits   = 7
	escapedBit = 8  // the string holds a backslash
	oddKeyBit  = 16 // the key is escaped, long or far from its value, so keyLen and keyGap do not place it
)

// A node places one value, and its key, in the text. Nodes are in document order and hold no pointer, so the
// garbage collector never reads them.
type node struct {
	start, end uint32
	size       uint32 // nodes in this subtree
	tag
}

// A tag is a struct of its own so that the compiler keeps a node, with its four fields, in registers.
type tag struct {
	keyLen uint16
	keyGap uint8 // from the key's closing quote to start
	bits   uint8
}

type document struct {
	text  string
	nodes []node
	// wide holds a keyIndex for each wide object that was searched, by its node. Most texts have none.
	wide atomic.Pointer[sync.Map]
}

// A Value is a place in an indexed JSON text. The zero Value is absent, and every method accepts it.
type Value struct {
	doc   *document
	at    uint32
	limit uint32 // where its siblings end
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Absent
	}
	return Kind(v.doc.nodes[v.at].bits & kindBits)
}

// Exists reports whether v is not absent.
func (v Value) Exists() bool { return v.doc != nil }

// IsScalar reports whether v is null, a boolean, a number or a string.
func (v Value) IsScalar() bool { k := v.Kind(); return k != Absent && k < Array }

// Raw returns the value as it is written.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	n := &v.doc.nodes[v.at]
	return v.doc.text[n.start:n.end]
}

// Text returns a string's characters, and any other value as it is written. So 7 and "7" have one text.
func (v Value) Text() string {
	if v.doc == nil {
		return ""
	}
	n := &v.doc.nodes[v.at]
	switch n.bits & (kindBits | escapedBit) {
	case uint8(String):
		return v.doc.text[n.start+1 : n.end-1]
	case uint8(String) | escapedBit:
		return unescape(v.doc.text[n.start:n.end])
	}
	return v.doc.text[n.start:n.end]
}

// Int returns a number that is written as an integer and fits.
func (v Value) Int() (int64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Raw(), 10, 64)
	return n, err == nil
}

// Key returns the name of the member that v is, or "" if it is none.
func (v Value) Key() string {
	if v.doc == nil {
		return ""
	}
	n := &v.doc.nodes[v.at]
	if n.bits&oddKeyBit != 0 {
		return keyBefore(v.doc.text[:n.start])
	}
	end := n.start - uint32(n.keyGap)
	return v.doc.text[end-uint32(n.keyLen) : end]
}

// keyBefore reads the last string in text.
func keyBefore(text string) string {
	end := strings.LastIndexByte(text, '"')
	for open := end; ; {
		open = strings.LastIndexByte(text[:open], '"')
		if text[open-1] != '\\' {
			return unescape(text[open : end+1])
		}
	}
}

// First returns the first member or element of v.
func (v Value) First() Value {
	if v.doc == nil {
		return Value{}
	}
	size := v.doc.nodes[v.at].size
	if size == 1 {
		return Value{}
	}
	return Value{v.doc, v.at + 1, v.at + size}
}

// Next returns the member or element after v.
func (v Value) Next() Value {
	if v.doc == nil {
		return Value{}
	}
	v.at += v.doc.nodes[v.at].size
	if v.at >= v.limit {
		return Value{}
	}
	return v
}

// Len counts the members or elements of v, in time proportional to their number.
func (v Value) Len() int {
	n := 0
	for c := v.First(); c.doc != nil; c = c.Next() {
		n++
	}
	return n
}

// Members yields an object's members in the order written.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for c := v.First(); c.doc != nil && yield(c.Key(), c); c = c.Next() {
		}
	}
}

// Elements yields an array's elements with their indexes.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i, c := 0, v.First(); c.doc != nil && yield(i, c); i, c = i+1, c.Next() {
		}
	}
}

// Get returns an object's member. The first search of a wide object indexes its keys for the later ones.
func (v Value) Get(key string) Value {
	if v.Kind() != Object {
		return Value{}
	}
	nodes := v.doc.nodes
	searched := 0
	for at, end := v.at+1, v.at+nodes[v.at].size; at < end; at += nodes[at].size {
		searched++
		if searched == searchedInTurn && end-at > fewNodes {
			return v.keys().find(v, key)
		}
		if n := &nodes[at]; int(n.keyLen) == len(key) || n.bits&oddKeyBit != 0 {
			if member := (Value{v.doc, at, end}); member.Key() == key {
				return member
			}
		}
	}
	return Value{}
}

// Index returns an array's element. It counts up to it, so use Elements in a loop.
func (v Value) Index(i int) Value {
	for j, c := range v.Elements() {
		if j == i {
			return c
		}
	}
	return Value{}
}

// At returns the value that an RFC 6901 pointer names.
func (v Value) At(pointer string) Value {
	if pointer == "" {
		return v
	}
	if pointer[0] != '/' {
		return Value{}
	}
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if v.Kind() != Array {
			v = v.Get(UnescapeToken(token))
		} else if i, err := strconv.Atoi(token); err == nil {
			v = v.Index(i)
		} else {
			return Value{}
		}
	}
	return v
}

// Same reports whether v and w are one place in one text.
func (v Value) Same(w Value) bool { return v.doc == w.doc && v.at == w.at }

var (
	tokenEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	tokenUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// EscapeToken spells a key as one token of a pointer.
func EscapeToken(key string) string { return tokenEscaper.Replace(key) }

// UnescapeToken returns the key that one token of a pointer names.
func UnescapeToken(token string) string {
	if strings.IndexByte(token, '~') < 0 {
		return token
	}
	return tokenUnescaper.Replace(token)
}
