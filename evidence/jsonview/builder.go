package jsonview

import (
	"slices"
	"strconv"
)

// A Builder writes a JSON text and its index together, so that the result needs no parsing. The zero Builder is ready.
// Inside an object, call Key before each value. A Builder does not check that its calls make sense.
type Builder struct {
	text  []byte
	nodes []node
	open  []int
	key   tag // places the key that was just written
	keyed bool
}

// Key names the next value.
func (b *Builder) Key(key string) {
	b.separate()
	start := len(b.text)
	b.text = append(AppendQuoted(b.text, key), ':')
	written := b.text[start+1 : len(b.text)-2]
	b.key, b.keyed = placeKey(len(key), 2, string(written) != key), true
}

func (b *Builder) separate() {
	if len(b.open) > 0 && b.open[len(b.open)-1] != len(b.nodes)-1 {
		b.text = append(b.text, ',')
	}
}

// begin adds the node of a value whose text comes next.
func (b *Builder) begin(bits uint8) *node {
	if !b.keyed {
		b.separate()
	}
	n := node{tag: b.key}
	n.start, n.size, n.bits = uint32(len(b.text)), 1, n.bits|bits
	b.key, b.keyed = tag{}, false
	b.nodes = append(b.nodes, n)
	return &b.nodes[len(b.nodes)-1]
}

// BeginObject opens an object.
func (b *Builder) BeginObject() { b.container(Object, '{') }

// BeginArray opens an array.
func (b *Builder) BeginArray() { b.container(Array, '[') }

func (b *Builder) container(kind Kind, bracket byte) {
	b.begin(uint8(kind))
	b.open = append(b.open, len(b.nodes)-1)
	b.text = append(b.text, bracket)
}

// End closes the innermost object or array.
func (b *Builder) End() {
	at := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	n := &b.nodes[at]
	b.text = append(b.text, b.text[n.start]+2) // each closing bracket is two after its opening one
	n.end, n.size = uint32(len(b.text)), uint32(len(b.nodes)-at)
}

// Null writes null.
func (b *Builder) Null() { b.literal(Null, "null") }

// Bool writes a boolean.
func (b *Builder) Bool(v bool) { b.literal(Bool, strconv.FormatBool(v)) }

// Int writes an integer.
func (b *Builder) Int(v int64) {
	n := b.begin(uint8(Number))
	b.text = strconv.AppendInt(b.text, v, 10)
	n.end = uint32(len(b.text))
}

func (b *Builder) literal(kind Kind, text string) {
	n := b.begin(uint8(kind))
	b.text = append(b.text, text...)
	n.end = uint32(len(b.text))
}

// String writes a string.
func (b *Builder) String(s string) {
	n := b.begin(uint8(String))
	b.text = AppendQuoted(b.text, s)
	n.end = uint32(len(b.text))
	if int(n.end-n.start) != len(s)+2 {
		n.bits |= escapedBit
	}
}

// Value copies v as it is written, with its index. An absent value is written as null.
func (b *Builder) Value(v Value) {
	if !v.Exists() {
		b.Null()
		return
	}
	from := v.doc.nodes[v.at]
	n := b.begin(from.bits &^ oddKeyBit)
	shift := n.start - from.start
	n.end, n.size = from.end+shift, from.size
	b.text = append(b.text, v.doc.text[from.start:from.end]...)
	first := len(b.nodes)
	b.nodes = append(b.nodes, v.doc.nodes[v.at+1:v.at+from.size]...)
	for i := range b.nodes[first:] {
		inner := &b.nodes[first+i]
		inner.start += shift
		inner.end += shift
	}
}

// Finish returns the value written, and empties the Builder, which keeps its buffers for the next.
func (b *Builder) Finish() Value {
	if len(b.nodes) == 0 {
		return Value{}
	}
	v := Value{&document{text: string(b.text), nodes: slices.Clone(b.nodes)}, 0, 1}
	*b = Builder{text: b.text[:0], nodes: b.nodes[:0], open: b.open[:0]}
	return v
}

// lastWins copies v, giving a repeated key its first position and its last value.
func (b *Builder) lastWins(v Value) {
	switch v.Kind() {
	case Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			b.lastWins(element)
		}
		b.End()
	case Object:
		last := map[string]Value{}
		for key, member := range v.Members() {
			last[key] = member
		}
		b.BeginObject()
		for key := range v.Members() {
			if member, ok := last[key]; ok {
				delete(last, key)
				b.Key(key)
				b.lastWins(member)
			}
		}
		b.End()
	default:
		b.Value(v)
	}
}
