package jsonview

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fidelity/fidelity/evidence/internal/lex"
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
	end := p.value(lex.Space(text, 0), tag{}, 0)
	if end >= 0 && lex.Space(text, end) < len(text) {
		end = p.fail(lex.Space(text, end), "the end of the text")
	}
	if end < 0 {
		return Value{}, p.err
	}
	root := Value{&document{text: text, nodes: slices.Clone(p.nodes)}, 0, 1}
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
	p.err = &SyntaxError{Offset: i, Cause: lex.Expected(p.text, i, wanted)}
	return -1
}

// value indexes the value at i with t, which already places its key.
func (p *parser) value(i int, t tag, depth int) int {
	text := p.text
	if uint(i) >= uint(len(text)) {
		return p.fail(i, "a value")
	}
	var end int
	var ok, escaped bool
	switch text[i] {
	case '"':
		end, escaped, ok = lex.String(text, i)
		if !ok {
			return p.fail(end, lex.RestOfString)
		}
		t.bits |= uint8(String)
		if escaped {
			t.bits |= escapedBit
		}
	case '{', '[':
		return p.container(i, t, depth+1)
	case 't', 'f':
		t.bits |= uint8(Bool)
		end, ok = lex.Literal(text, i)
	case 'n':
		t.bits |= uint8(Null)
		end, ok = lex.Literal(text, i)
	default:
		t.bits |= uint8(Number)
		end, ok = lex.Number(text, i)
	}
	if !ok {
		return p.fail(end, "a value")
	}
	p.nodes = append(p.nodes, node{uint32(i), uint32(end), 1, t})
	return end
}

func (p *parser) container(start int, t tag, depth int) (end int) {
	if depth > p.maxDepth {
		p.err = &SyntaxError{Offset: start, Cause: fmt.Sprintf("nested more than %d deep", p.maxDepth), TooDeep: true}
		return -1
	}
	at := len(p.nodes)
	p.nodes = append(p.nodes, node{})
	if first := lex.Space(p.text, start+1); p.text[start] == '{' {
		end, t.bits = p.members(first, at, depth), t.bits|uint8(Object)
	} else {
		end, t.bits = p.elements(first, depth), t.bits|uint8(Array)
	}
	p.nodes[at] = node{uint32(start), uint32(end), uint32(len(p.nodes) - at), t}
	return end
}

func (p *parser) elements(i, depth int) int {
	text := p.text
	if lex.Is(text, i, ']') {
		return i + 1
	}
	for {
		i = p.value(i, tag{}, depth)
		if i < 0 {
			return -1
		}
		i = lex.Space(text, i)
		if lex.Is(text, i, ']') {
			return i + 1
		}
		if !lex.Is(text, i, ',') {
			return p.fail(i, `"," or "]"`)
		}
		i = lex.Space(text, i+1)
	}
}

func (p *parser) members(i, at, depth int) int {
	text := p.text
	if lex.Is(text, i, '}') {
		return i + 1
	}
	base := len(p.keyHashes)
	var seen [8]uint64 // a Bloom filter, so that most objects need no search for duplicate keys
	suspect := false
	for {
		if !lex.Is(text, i, '"') {
			return p.fail(i, "a key")
		}
		after, escaped, ok := lex.String(text, i)
		if !ok {
			return p.fail(after, lex.RestOfString)
		}
		key := text[i+1 : after-1]
		if escaped {
			key = unescape(text[i:after])
		}
		i = lex.Space(text, after)
		if !lex.Is(text, i, ':') {
			return p.fail(i, `":"`)
		}
		i = lex.Space(text, i+1)
		h := keyHash(key)
		word, bit := &seen[h>>29], uint64(1)<<(h>>23&63)
		if *word&bit != 0 && !suspect {
			earlier := p.keyHashes[base:]
			suspect = len(earlier) > 256 || slices.Contains(earlier, h)
		}
		*word |= bit
		p.keyHashes = append(p.keyHashes, h)
		i = p.value(i, placeKey(len(key), i-after+1, escaped), depth)
		if i < 0 {
			return -1
		}
		i = lex.Space(text, i)
		if !lex.Is(text, i, ',') {
			break
		}
		i = lex.Space(text, i+1)
	}
	if !lex.Is(text, i, '}') {
		return p.fail(i, `"," or "}"`)
	}
	if suspect && !p.duplicates {
		p.duplicates = p.repeatsKey(at, len(p.keyHashes)-base)
	}
	p.keyHashes = p.keyHashes[:base]
	return i + 1
}

func placeKey(length, gap int, escaped bool) tag {
	if escaped || length > math.MaxUint16 || gap > math.MaxUint8 {
		return tag{bits: oddKeyBit}
	}
	return tag{keyLen: uint16(length), keyGap: uint8(gap)}
}

// keyHash looks at few bytes, so that it costs the same for any key. Keys that share a hash are then compared.
func keyHash(key string) uint32 {
	n := len(key)
	if n == 0 {
		return 0
	}
	return (uint32(n) + uint32(key[0])<<5 + uint32(key[n/2])<<12 + uint32(key[n*3/4])<<18 + uint32(key[n-1])<<25) * 0x9e3779b1
}

// repeatsKey reports whether the object that is being closed, at node at, has a key twice.
func (p *parser) repeatsKey(at, count int) bool {
	keys := make(map[string]struct{}, count)
	member := Value{&document{text: p.text, nodes: p.nodes}, uint32(at + 1), uint32(len(p.nodes))}
	for ; member.Exists(); member = member.Next() {
		keys[member.Key()] = struct{}{}
	}
	return len(keys) < count
}
