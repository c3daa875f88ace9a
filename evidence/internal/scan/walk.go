package scan

import (
	"iter"

	"github.com/fidelity/fidelity/evidence/internal/lex"
)

// Members yields the keys of the object that comes next, stopping before each value. A value that the loop does not
// read is skipped, and so is a value that is no object. A key lasts until its value is read.
func (s *Scanner) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) { s.members(yield) }
}

func (s *Scanner) members(yield func([]byte) bool) {
	for more := s.open('{', '}'); more; more = s.next('}', `"," or "}"`) {
		key := s.readKey()
		before := s.Offset()
		if s.err != nil || !yield(key) {
			return
		}
		if s.Offset() == before {
			s.Raw()
		}
	}
}

// Elements is Members for an array. It yields the indexes.
func (s *Scanner) Elements() iter.Seq[int] {
	return func(yield func(int) bool) { s.elements(yield) }
}

func (s *Scanner) elements(yield func(int) bool) {
	for i, more := 0, s.open('[', ']'); more; i, more = i+1, s.next(']', `"," or "]"`) {
		s.Peek()
		before := s.Offset()
		if s.err != nil || !yield(i) {
			return
		}
		if s.Offset() == before {
			s.Raw()
		}
	}
}

// open enters a container, and reports whether it holds anything.
func (s *Scanner) open(opening, closing byte) bool {
	switch {
	case s.Peek() != opening:
		s.Raw()
		return false
	case s.depth >= s.limits.Depth:
		s.tooDeep(s.at)
		return false
	}
	s.at++
	if s.Peek() == closing {
		s.at++
		return false
	}
	s.depth++
	return true
}

func (s *Scanner) next(closing byte, wanted string) bool {
	switch s.Peek() {
	case ',':
		s.at++
		return true
	case closing:
		s.at++
		s.depth--
	default:
		s.expected(s.at, wanted)
	}
	return false
}

// readKey reads a key, its colon and any space, and returns the key decoded.
func (s *Scanner) readKey() []byte {
	if s.Peek() != '"' {
		s.expected(s.at, "a key")
		return nil
	}
	if end := lex.Plain(s.text, s.at+1); lex.Is(s.text, end, '"') && lex.Is(s.text, end+1, ':') {
		if value := lex.Space(s.text, end+2); value < len(s.text) {
			key := s.window[s.at+1 : end]
			s.at = value
			return key
		}
	}
	key, _ := s.Bytes()
	s.key = append(s.key[:0], key...)
	if s.Peek() != ':' {
		s.expected(s.at, `":"`)
		return nil
	}
	s.at++
	s.Peek()
	return s.key
}

// Bytes reads a value, and returns it decoded if it is a string.
func (s *Scanner) Bytes() ([]byte, bool) {
	for s.Peek() == '"' {
		if len(s.decoded) < len(s.window) {
			s.decoded = make([]byte, len(s.window))
		}
		n, end, ok := lex.CopyString(s.decoded, s.text, s.at)
		if s.again(end) {
			continue
		}
		if !ok {
			s.expected(end, lex.RestOfString)
			break
		}
		s.at = end
		return s.decoded[:n], true
	}
	s.Raw()
	return nil, false
}

// Text is Bytes with a result that lasts.
func (s *Scanner) Text() (string, bool) {
	text, ok := s.Bytes()
	return string(text), ok
}

// Raw reads a value, and returns it as written.
func (s *Scanner) Raw() Raw {
	for s.Peek(); s.err == nil; {
		end, ok := s.skip(s.at, s.depth)
		switch {
		case s.again(end):
		case ok:
			raw := rawOf(s.window[s.at:end])
			s.at = end
			return raw
		case s.wanted == "":
			s.tooDeep(end)
		default:
			s.expected(end, s.wanted)
		}
	}
	return Raw{}
}

// skip validates the value at i. It returns the offset after it, or that of the fault with s.wanted set.
func (s *Scanner) skip(i, depth int) (end int, ok bool) {
	text := s.text
	if i >= len(text) {
		return s.lacks(i, "a value")
	}
	switch text[i] {
	case '"':
		end, _, ok = lex.String(text, i)
		if !ok {
			return s.lacks(end, lex.RestOfString)
		}
	case '{', '[':
		return s.skipContainer(i, depth+1)
	case 't', 'f', 'n':
		end, ok = lex.Literal(text, i)
	default:
		end, ok = lex.Number(text, i)
	}
	if !ok {
		return s.lacks(end, "a value")
	}
	return end, true
}

func (s *Scanner) skipContainer(i, depth int) (end int, ok bool) {
	if depth > s.limits.Depth {
		return s.lacks(i, "")
	}
	text := s.text
	closing := text[i] + 2 // each closing bracket is two after its opening one
	i = lex.Space(text, i+1)
	if lex.Is(text, i, closing) {
		return i + 1, true
	}
	for {
		if closing == '}' {
			if !lex.Is(text, i, '"') {
				return s.lacks(i, "a key")
			}
			i, _, ok = lex.String(text, i)
			if !ok {
				return s.lacks(i, lex.RestOfString)
			}
			i = lex.Space(text, i)
			if !lex.Is(text, i, ':') {
				return s.lacks(i, `":"`)
			}
			i = lex.Space(text, i+1)
		}
		i, ok = s.skip(i, depth)
		if !ok {
			return i, false
		}
		i = lex.Space(text, i)
		if lex.Is(text, i, closing) {
			return i + 1, true
		}
		if !lex.Is(text, i, ',') {
			return s.lacks(i, `"," or "`+string(closing)+`"`)
		}
		i = lex.Space(text, i+1)
	}
}

func (s *Scanner) lacks(i int, wanted string) (int, bool) {
	s.wanted = wanted
	return i, false
}
