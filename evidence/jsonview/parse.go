package jsonview

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// DefaultMaxDepth is the deepest nesting that Parse accepts.
const DefaultMaxDepth = 10000

// A SyntaxError says where a text stops being JSON.
type SyntaxError struct {
	Offset  int // in bytes, from 0
	Cause   string
	TooDeep bool // the text passed the nesting limit
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("byte %d: %s", e.Offset, e.Cause) }

// Parse validates and indexes text, which must be one JSON value of under 4 GiB. The result refers to text.
// An error is a *SyntaxError.
func Parse(text string) (Value, error) { return ParseDepth(text, DefaultMaxDepth) }

// ParseDepth is Parse with another limit on nesting.
func ParseDepth(text string, maxDepth int) (Value, error) {
	if uint64(len(text)) >= math.MaxUint32 {
		return Value{}, &SyntaxError{Cause: "one JSON value of 4 GiB or more"}
	}
	p := parsers.Get().(*parser)
	defer p.release()
	p.text, p.maxDepth = text, maxDepth
	end := p.value(p.space(0), node{}, 0)
	if end >= 0 && p.space(end) < len(text) {
		end = p.fail(p.space(end), "the end of the text")
	}
	if end < 0 {
		return Value{}, p.err
	}
	root := Value{&document{text, slices.Clone(p.nodes)}, 0, 1}
	if p.duplicates {
		var b Builder
		b.lastWins(root)
		root = b.Finish()
	}
	return root, nil
}

// A parser's methods take an offset and return the offset after what they read, or -1 with err set.
type parser struct {
	text       string
	maxDepth   int
	nodes      []node
	keyHashes  []uint32 // of the open objects
	duplicates bool
	err        *SyntaxError
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (p *parser) release() {
	*p = parser{nodes: p.nodes[:0], keyHashes: p.keyHashes[:0]}
	parsers.Put(p)
}

func (p *parser) fail(i int, wanted string) int {
	found := "the text ends"
	if i < len(p.text) {
		found = fmt.Sprintf("found %q", p.text[i:i+1])
	}
	p.err = &SyntaxError{Offset: i, Cause: "expected " + wanted + ", but " + found}
	return -1
}

func (p *parser) space(i int) int {
	for text := p.text; i < len(text); i++ {
		if c := text[i]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			break
		}
	}
	return i
}

func (p *parser) is(i int, c byte) bool { return i < len(p.text) && p.text[i] == c }

// value indexes the value at i as n, which already places its key.
func (p *parser) value(i int, n node, depth int) int {
	if i >= len(p.text) {
		return p.fail(i, "a value")
	}
	n.start, n.size = uint32(i), 1
	switch c := p.text[i]; c {
	case '"':
		var escaped bool
		if i, escaped = p.string(i); escaped {
			n.bits |= escapedBit
		}
		n.bits |= uint8(String)
	case '{', '[':
		return p.container(i, n, depth+1)
	case 't':
		i, n.bits = p.word(i, "true"), n.bits|uint8(Bool)
	case 'f':
		i, n.bits = p.word(i, "false"), n.bits|uint8(Bool)
	case 'n':
		i, n.bits = p.word(i, "null"), n.bits|uint8(Null)
	default:
		i, n.bits = p.number(i), n.bits|uint8(Number)
	}
	n.end = uint32(i)
	p.nodes = append(p.nodes, n)
	return i
}

func (p *parser) container(i int, n node, depth int) int {
	if depth > p.maxDepth {
		p.err = &SyntaxError{Offset: i, Cause: fmt.Sprintf("nested more than %d deep", p.maxDepth), TooDeep: true}
		return -1
	}
	at := len(p.nodes)
	p.nodes = append(p.nodes, n)
	if p.text[i] == '{' {
		i, n.bits = p.members(p.space(i+1), at, depth), n.bits|uint8(Object)
	} else {
		i, n.bits = p.elements(p.space(i+1), depth), n.bits|uint8(Array)
	}
	n.end, n.size = uint32(i), uint32(len(p.nodes)-at)
	p.nodes[at] = n
	return i
}

func (p *parser) elements(i, depth int) int {
	if p.is(i, ']') {
		return i + 1
	}
	for {
		if i = p.value(i, node{}, depth); i < 0 {
			return -1
		}
		if i = p.space(i); p.is(i, ']') {
			return i + 1
		}
		if !p.is(i, ',') {
			return p.fail(i, `"," or "]"`)
		}
		i = p.space(i + 1)
	}
}

func (p *parser) members(i, at, depth int) int {
	if p.is(i, '}') {
		return i + 1
	}
	base := len(p.keyHashes)
	var seen [8]uint64 // a Bloom filter, so that most objects need no search for duplicate keys
	suspect := false
	for {
		if !p.is(i, '"') {
			return p.fail(i, "a key")
		}
		after, escaped := p.string(i)
		if after < 0 {
			return -1
		}
		key := p.text[i+1 : after-1]
		if i = p.space(after); !p.is(i, ':') {
			return p.fail(i, `":"`)
		}
		i = p.space(i + 1)
		n := placeKey(len(key), i-after+1, escaped)
		if escaped {
			key = unescape(key)
		}
		h := keyHash(key)
		word, bit := &seen[h>>29], uint64(1)<<(h>>23&63)
		if *word&bit != 0 && !suspect {
			earlier := p.keyHashes[base:]
			suspect = len(earlier) > 256 || slices.Contains(earlier, h)
		}
		*word |= bit
		p.keyHashes = append(p.keyHashes, h)
		if i = p.value(i, n, depth); i < 0 {
			return -1
		}
		if i = p.space(i); p.is(i, '}') {
			break
		}
		if !p.is(i, ',') {
			return p.fail(i, `"," or "}"`)
		}
		i = p.space(i + 1)
	}
	if suspect && !p.duplicates {
		p.duplicates = p.repeatsKey(at, len(p.keyHashes)-base)
	}
	p.keyHashes = p.keyHashes[:base]
	return i + 1
}

func placeKey(length, gap int, escaped bool) node {
	if escaped || length > math.MaxUint16 || gap > math.MaxUint8 {
		return node{bits: oddKeyBit}
	}
	return node{keyLen: uint16(length), keyGap: uint8(gap)}
}

func keyHash(key string) uint32 {
	h := uint64(len(key))
	if n := len(key); n >= 8 {
		h += load64(key, 0) ^ bits.RotateLeft64(load64(key, n-8), 29) + uint64(key[n/2])<<17
	} else {
		for i := range n {
			h = h<<8 | uint64(key[i])
		}
	}
	return uint32(h * 0x9e3779b97f4a7c15 >> 32)
}

// repeatsKey reports whether the object that is being closed, at node at, has a key twice.
func (p *parser) repeatsKey(at, count int) bool {
	keys := make(map[string]struct{}, count)
	member := Value{&document{p.text, p.nodes}, uint32(at + 1), uint32(len(p.nodes))}
	for ; member.Exists(); member = member.Next() {
		keys[member.Key()] = struct{}{}
	}
	return len(keys) < count
}
