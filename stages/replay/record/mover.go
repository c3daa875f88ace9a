package record

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/replay/internal/origin"
)

// spellings are the ways in which a URL stands in text: as it is, in JSON, and in a query or a form.
var spellings = []func(string) string{
	func(s string) string { return s },
	func(s string) string { return strings.ReplaceAll(s, "/", `\/`) },
	url.QueryEscape,
}

// A mover replaces one origin with another. It is a transform.Transformer, and holds back only the bytes at the end of a
// piece that may be the start of that origin, so streams keep flowing.
type mover struct {
	transform.NopResetter
	swaps []swap
	// starts has the first byte of each swap.
	starts [256]bool
	// moves counts the replacements.
	moves int
}

type swap struct{ from, to string }

func newMover(from, to *url.URL) *mover {
	hosts := []string{from.Host}
	if from.Port() == "" {
		hosts = append(hosts, from.Host+origin.DefaultPort(from.Scheme))
	}
	socket := func(u *url.URL) string { return "ws" + strings.TrimPrefix(u.Scheme, "http") }
	m := &mover{}
	for _, host := range hosts {
		for _, s := range []swap{
			{from.Scheme + "://" + host, to.Scheme + "://" + to.Host},
			{socket(from) + "://" + host, socket(to) + "://" + to.Host},
			{"://" + host, "://" + host}, // Under any other scheme it is another origin.
			{"//" + host, "//" + to.Host},
		} {
			for _, spell := range spellings {
				spelled := swap{spell(s.from), spell(s.to)}
				m.swaps = append(m.swaps, spelled)
				m.starts[spelled.from[0]] = true
			}
		}
	}
	return m
}

func (m *mover) reader(r io.Reader) io.Reader { return transform.NewReader(r, m) }

func (m *mover) text(s string) string {
	if !strings.ContainsAny(s, "/%") {
		return s
	}
	moved, _, _ := transform.String(m, s) // Transform has no error of its own
	return moved
}

// header leaves cookies alone: they come back as they were given, and may be signed.
func (m *mover) header(header http.Header) {
	for name, values := range header {
		if name == "Cookie" || name == "Set-Cookie" || name == "Authorization" {
			continue
		}
		for i, value := range values {
			values[i] = m.text(value)
		}
	}
}

// Transform implements transform.Transformer.
func (m *mover) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		var found *swap
		if m.starts[src[read]] {
			found, err = m.match(src[read:], atEOF)
		}
		if err != nil && written > 0 {
			err = transform.ErrShortDst // A transform.Reader then gives up what it has before it waits for more.
		}
		if err != nil {
			return written, read, err
		}
		if found == nil {
			dst[written] = src[read]
			written, read = written+1, read+1
			continue
		}
		if len(dst)-written < len(found.to) {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], found.to)
		read += len(found.from)
		if found.from != found.to {
			m.moves++
		}
	}
	return written, read, nil
}

// match returns the swap that text starts with, or nil, or transform.ErrShortSrc if that depends on what follows.
func (m *mover) match(text []byte, atEOF bool) (*swap, error) {
	for i := range m.swaps {
		s := &m.swaps[i]
		n := min(len(text), len(s.from))
		if text[0] != s.from[0] || string(text[:n]) != s.from[:n] {
			continue
		}
		next, known := afterSeparator(text[n:])
		if !known && !atEOF {
			return nil, transform.ErrShortSrc
		}
		if n == len(s.from) && !scalar.IsAlnum(next) {
			return s, nil
		}
	}
	return nil, nil
}

// separators can join more to a host: example.com.au, example.com:81.
var separators = []string{".", "-", ":", "@", "%3A"}

// afterSeparator returns the first byte of text after any separator. If it is a letter or a digit, the host goes on.
func afterSeparator(text []byte) (next byte, known bool) {
	for _, separator := range separators {
		n := min(len(text), len(separator))
		if string(text[:n]) != separator[:n] {
			continue
		}
		if n == len(text) {
			return 0, false
		}
		return text[n], true
	}
	return text[0], true
}

// textFormats are the ends of the media types, besides text/*, that are text: application/json, application/hal+json.
var textFormats = []string{"json", "xml", "javascript", "yaml", "x-ndjson", "jsonl", "graphql", "x-www-form-urlencoded"}

// mayRewrite reports whether a body is text, or of no stated type, and has no range or digest that depends on its bytes.
func mayRewrite(header http.Header) bool {
	if strings.HasPrefix(header.Get("Content-Range"), "bytes") {
		return false
	}
	for _, name := range []string{"Content-Md5", "Content-Digest", "Repr-Digest", "Digest"} {
		if header.Get(name) != "" {
			return false
		}
	}
	media := mediaType(header)
	format := media[strings.LastIndexAny(media, "/+")+1:]
	return media == "" || strings.HasPrefix(media, "text/") || slices.Contains(textFormats, format)
}

func mediaType(header http.Header) string {
	media, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(media))
}
