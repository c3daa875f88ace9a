package report

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An encoder writes what encoding/json would with an indent of two spaces, many times as fast.
// docs/performance.md says what that saves. A member that is added to a type needs a line in json.go, and a test
// fails until it has one.
type encoder struct {
	w     io.Writer
	out   []byte
	depth int
	empty bool // nothing is in the innermost object or array yet
	err   error
}

const (
	flushAt = 64 << 10
	newLine = ",\n                              "
)

// key starts the next member, or with "" the next element.
func (e *encoder) key(name string) {
	if e.empty {
		e.out, e.empty = append(e.out, newLine[1:2+2*e.depth]...), false
	} else {
		e.out = append(e.out, newLine[:2+2*e.depth]...)
	}
	if name != "" {
		e.out = append(append(append(e.out, '"'), name...), `": `...)
	}
}

func (e *encoder) open(name string, bracket byte) {
	e.key(name)
	e.out, e.empty = append(e.out, bracket), true
	e.depth++
}

func (e *encoder) close(bracket byte) {
	e.depth--
	if !e.empty {
		e.out = append(e.out, newLine[1:2+2*e.depth]...)
	}
	e.out, e.empty = append(e.out, bracket), false
	if len(e.out) >= flushAt {
		e.flush()
	}
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.out)
	}
	e.out = e.out[:0]
}

func (e *encoder) null(name string) {
	e.key(name)
	e.out = append(e.out, "null"...)
}

func (e *encoder) int(name string, n int) {
	e.key(name)
	e.out = strconv.AppendInt(e.out, int64(n), 10)
}

func (e *encoder) bool(name string, b bool) {
	e.key(name)
	e.out = strconv.AppendBool(e.out, b)
}

func (e *encoder) string(name, s string) {
	e.key(name)
	e.out = appendQuoted(e.out, s)
}

func (e *encoder) stringIfSet(name, s string) {
	if s != "" {
		e.string(name, s)
	}
}

// reflected leaves to encoding/json a value that a report has only once.
func (e *encoder) reflected(name string, v any) {
	var text bytes.Buffer
	std := json.NewEncoder(&text)
	std.SetEscapeHTML(false)
	std.SetIndent(newLine[2:2+2*e.depth], "  ")
	if err := std.Encode(v); err != nil {
		e.err = err
	}
	e.key(name)
	e.out = append(e.out, bytes.TrimSpace(text.Bytes())...)
}

// list writes a nil slice as [], as REA does.
func list[T any](e *encoder, name string, items []T, write func(*encoder, *T)) {
	e.open(name, '[')
	for i := 0; i < len(items) && e.err == nil; i++ {
		write(e, &items[i])
	}
	e.close(']')
}

func listIfAny[T any](e *encoder, name string, items []T, write func(*encoder, *T)) {
	if len(items) > 0 {
		list(e, name, items, write)
	}
}

func (e *encoder) stringsIfAny(name string, items []string) {
	if len(items) > 0 {
		stringList(e, name, items)
	}
}

func stringList[T ~string](e *encoder, name string, items []T) {
	e.open(name, '[')
	for _, item := range items {
		e.string("", string(item))
	}
	e.close(']')
}

// appendQuoted differs from encoding/json in one thing: it writes an invalid byte as U+FFFD itself, not as an escape,
// so that a report which is read and written again keeps its bytes.
func appendQuoted(out []byte, s string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		out = append(out, s[copied:i]...)
		if short := strings.IndexByte("\"\\\b\f\n\r\t", s[i]); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else if r < ' ' || r == '\u2028' || r == '\u2029' {
			out = append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		} else {
			out = utf8.AppendRune(out, r)
		}
		i += size
		copied = i
	}
	return append(append(out, s[copied:]...), '"')
}
