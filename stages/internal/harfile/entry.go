package harfile

import (
	"bufio"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// A Call is one exchange. Its headers are written as given: see Credentials.
type Call struct {
	Started time.Time
	// Wait is the time to the answer's headers, and Receive the time from there to its end.
	Wait, Receive time.Duration
	Request       Request
	Response      Response
}

// A Request is what was sent.
type Request struct {
	Method string
	URL    *url.URL
	Message
}

// A Response is what came back. Status is 0 if nothing did, and then Comment says why.
type Response struct {
	Status int
	Message
}

// A Message is what a request and a response have in common.
type Message struct {
	Proto  string
	Header http.Header
	// Body is the bytes as they travelled, or nil. An answer's are written with their Content-Encoding undone.
	Body Body
	// Cut says that Body is only the start. It is then written as _partialText, so that no reader takes it for the whole.
	Cut     bool
	Comment string
}

const (
	entryStart = `{"startedDateTime":`
	// timeLayout has microseconds, since readers order calls by their start and several fit in a millisecond.
	timeLayout  = "2006-01-02T15:04:05.000000Z"
	unknownSize = -1
)

// These are HAR's objects, less the members that lead to a body.
type (
	pair struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	entryFields struct {
		Started string   `json:"startedDateTime"`
		Time    float64  `json:"time"`
		Cache   struct{} `json:"cache"`
		Timings timings  `json:"timings"`
	}
	timings struct {
		Send    float64 `json:"send"`
		Wait    float64 `json:"wait"`
		Receive float64 `json:"receive"`
	}
	requestFields struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		Query  []pair `json:"queryString"`
		messageFields
	}
	responseFields struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		Redirect   string `json:"redirectURL"`
		messageFields
	}
	messageFields struct {
		Version     string `json:"httpVersion"`
		Cookies     []pair `json:"cookies"`
		Headers     []pair `json:"headers"`
		HeadersSize int    `json:"headersSize"`
		BodySize    int64  `json:"bodySize"`
		Comment     string `json:"comment,omitempty"`
	}
	postDataFields struct {
		MimeType string `json:"mimeType"`
		// HAR 1.2 has no way to hold a binary request, and wants an underscore on what it does not define.
		Encoding string `json:"_encoding,omitempty"`
	}
	contentFields struct {
		Size     int64  `json:"size"`
		MimeType string `json:"mimeType"`
		Encoding string `json:"encoding,omitempty"`
		Comment  string `json:"comment,omitempty"`
	}
)

// An entry is a call whose bodies have been measured.
type entry struct {
	*Call
	sent, received content
}

func newEntry(call *Call) (*entry, error) {
	sent, err := measure(call.Request.Body, "")
	if err != nil {
		return nil, err
	}
	received, err := measure(call.Response.Body, Coding(call.Response.Header))
	return &entry{call, sent, received}, err
}

func (e *entry) write(w *bufio.Writer) error {
	writeOpen(w, entryFields{
		Started: e.Started.UTC().Format(timeLayout),
		Time:    milliseconds(e.Wait.Truncate(time.Microsecond) + e.Receive),
		Timings: timings{Wait: milliseconds(e.Wait), Receive: milliseconds(e.Receive)},
	})
	w.WriteString(`,"request":`)
	if err := e.writeRequest(w); err != nil {
		return err
	}
	w.WriteString(`,"response":`)
	if err := e.writeResponse(w); err != nil {
		return err
	}
	w.WriteString("}\n")
	return nil
}

func (e *entry) writeRequest(w *bufio.Writer) error {
	r := &e.Request
	cookies := (&http.Request{Header: r.Header}).Cookies()
	writeOpen(w, requestFields{r.Method, r.URL.String(), queryPairs(r.URL.RawQuery), r.fields(cookies)})
	if e.sent.size > 0 {
		w.WriteString(`,"postData":`)
		writeOpen(w, postDataFields{r.Header.Get("Content-Type"), e.sent.encoding()})
		if err := e.sent.writeText(w, r.Cut); err != nil {
			return err
		}
		w.WriteByte('}')
	}
	w.WriteByte('}')
	return nil
}

func (e *entry) writeResponse(w *bufio.Writer) error {
	r := &e.Response
	cookies := (&http.Response{Header: r.Header}).Cookies()
	writeOpen(w, responseFields{r.Status, http.StatusText(r.Status), r.Header.Get("Location"), r.fields(cookies)})
	size := e.received.size
	if r.Cut {
		size = unknownSize
	}
	w.WriteString(`,"content":`)
	writeOpen(w, contentFields{size, r.Header.Get("Content-Type"), e.received.encoding(), e.received.comment})
	if err := e.received.writeText(w, r.Cut); err != nil {
		return err
	}
	w.WriteString("}}")
	return nil
}

func (m *Message) fields(cookies []*http.Cookie) messageFields {
	f := messageFields{
		Version: cmp.Or(m.Proto, "HTTP/1.1"), Cookies: []pair{}, Headers: []pair{}, HeadersSize: unknownSize, Comment: m.Comment,
	}
	if m.Body != nil {
		f.BodySize = m.Body.Size()
	}
	for _, cookie := range cookies {
		f.Cookies = append(f.Cookies, pair{cookie.Name, cookie.Value})
	}
	for _, name := range slices.Sorted(maps.Keys(m.Header)) {
		for _, value := range m.Header[name] {
			f.Headers = append(f.Headers, pair{name, value})
		}
	}
	return f
}

// queryPairs keeps the order, and the parameters that url.ParseQuery would drop.
func queryPairs(query string) []pair {
	pairs := []pair{}
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(strings.ReplaceAll(parameter, "+", " "), "=")
		pairs = append(pairs, pair{unescapeURL(name), unescapeURL(value)})
	}
	return pairs
}

// unescapeURL leaves text with a bad escape as it is.
func unescapeURL(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// writeOpen writes an object without its closing brace, so that a body can be streamed into it.
func writeOpen(w *bufio.Writer, fields any) {
	text := marshal(fields)
	w.Write(text[:len(text)-1])
}

func marshal(value any) []byte {
	text, _ := json.Marshal(value) // strings and finite numbers cannot fail
	return text
}
