package har

import (
	"regexp"
	"strings"
)

// A Call is one exchange with its bodies decoded. Every reader yields these.
type Call struct {
	Ordinal int
	Started string
	Millis  float64
	// HasRequest is false if there is no request object. URLRedacted says that the URL was removed.
	HasRequest, URLRedacted bool
	Method, URL             string
	// Status is 0 if there was no answer.
	Status         int
	Sent, Received Body
	Headers        []Header
}

// A Header is one response header.
type Header struct{ Name, Value string }

// A Body is decoded content. The zero Body is empty.
type Body struct {
	MediaType, Text string
	State           State
}

// State says how much of a body there is.
type State uint8

// The states of a Body.
const (
	Whole State = iota
	// Unrecorded is left out by the recorder.
	Unrecorded
	// UnrecordedEmpty is left out too, but with a stated size of 0.
	UnrecordedEmpty
	// Detached is in an attached file that could not be read.
	Detached
	// Cut is only the start.
	Cut
	// Compressed could not be inflated, so Text holds the bytes as sent.
	Compressed
)

// DropImpossibleBody empties the body of an answer to which HTTP gives none: what a 304 or a HEAD carries is from the
// recorder's cache, and nothing is missing from a 204 or a 205 that has no text.
func (c *Call) DropImpossibleBody() {
	if c.Status == 304 || c.Method == "HEAD" && c.Status > 0 || (c.Status == 204 || c.Status == 205) && c.Received.Text == "" {
		c.Received = Body{MediaType: c.Received.MediaType}
	}
}

var userInfo = regexp.MustCompile(`//[^/?#\s<>]*@`)

// AddHeader keeps a response header if it tells of a location, a page or a count. No other is kept, so that recorded
// credentials cannot leak.
func (c *Call) AddHeader(name, value string) {
	if value == "" || !keepsHeader([]byte(name)) {
		return
	}
	if strings.Contains(value, "@") {
		value = userInfo.ReplaceAllLiteralString(value, "//")
	}
	c.Headers = append(c.Headers, Header{name, value})
}

// keepsHeader goes by whole words, so that X-Total-Count is kept and X-Account-Token is not.
func keepsHeader(name []byte) bool {
	if equalFold(name, "location") || equalFold(name, "link") || equalFold(name, "content-range") {
		return true
	}
	var buffer [64]byte
	if len(name) > len(buffer) {
		return false
	}
	kept, start := false, 0
	for i := range len(name) + 1 {
		if i < len(name) && name[i] != '-' && name[i] != '_' {
			buffer[i] = name[i] | 0x20
			continue
		}
		switch string(buffer[start:i]) {
		case "total", "count", "page", "pages", "pagination", "totalpages", "totalcount", "perpage", "pagecount",
			"pagesize", "hasmore", "offset", "records", "results":
			kept = true
		case "token", "key", "secret", "auth", "authorization", "session", "cookie", "signature", "password":
			return false
		}
		start = i + 1
	}
	return kept
}

func equalFold(name []byte, lower string) bool {
	return len(name) == len(lower) && strings.EqualFold(string(name), lower)
}
