package workload

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/bench/internal/tracker"
)

const jsonType = "application/json; charset=utf-8"

type entry struct {
	StartedDateTime string   `json:"startedDateTime"`
	Time            float64  `json:"time"`
	Request         request  `json:"request"`
	Response        response `json:"response"`
	Cache           struct{} `json:"cache"`
	Timings         timings  `json:"timings"`
	ServerIPAddress string   `json:"serverIPAddress"`
}

type request struct {
	Method      string   `json:"method"`
	URL         string   `json:"url"`
	HTTPVersion string   `json:"httpVersion"`
	Cookies     []pair   `json:"cookies"`
	Headers     []pair   `json:"headers"`
	QueryString []pair   `json:"queryString"`
	PostData    *content `json:"postData,omitempty"`
	HeadersSize int      `json:"headersSize"`
	BodySize    int      `json:"bodySize"`
}

type response struct {
	Status      int     `json:"status"`
	StatusText  string  `json:"statusText"`
	HTTPVersion string  `json:"httpVersion"`
	Cookies     []pair  `json:"cookies"`
	Headers     []pair  `json:"headers"`
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	HeadersSize int     `json:"headersSize"`
	BodySize    int     `json:"bodySize"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type content struct {
	Size     *int   `json:"size,omitempty"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
}

type timings struct {
	Connect float64 `json:"connect"`
	SSL     float64 `json:"ssl"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

// An exchange is one call and its answer.
type exchange struct {
	start          time.Time
	took           time.Duration
	method, target string
	status         int
	sent, answer   []byte
	// mime is the answer's type, if that is not JSON.
	mime string
}

// A harWriter streams a HAR file. Its buffer keeps the first error until close.
type harWriter struct {
	file    *os.File
	out     *bufio.Writer
	encoder *json.Encoder
	entries int
}

func createHAR(path string) (*harWriter, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w := &harWriter{file: file, out: bufio.NewWriterSize(file, 256<<10)}
	w.encoder = json.NewEncoder(w.out)
	w.encoder.SetEscapeHTML(false)
	_, _ = w.out.WriteString(`{"log":{"version":"1.2","creator":{"name":"fidelity bench","version":"1"},"entries":[`)
	return w, nil
}

func (w *harWriter) add(x exchange) {
	w.entries++
	if w.entries > 1 {
		_ = w.out.WriteByte(',')
	}
	ms := float64(x.took) / float64(time.Millisecond)
	_ = w.encoder.Encode(entry{
		StartedDateTime: x.start.Format("2006-01-02T15:04:05.000Z"), Time: ms,
		Request: x.request(), Response: x.response(), ServerIPAddress: "192.0.2.10",
		Timings: timings{Connect: -1, SSL: -1, Send: ms / 8, Wait: ms * 3 / 4, Receive: ms / 8},
	})
}

func (w *harWriter) close() error {
	_, _ = w.out.WriteString("]}}\n")
	return errors.Join(w.out.Flush(), w.file.Close())
}

func (x exchange) request() request {
	r := request{
		Method: x.method, URL: tracker.Root + x.target, HTTPVersion: "HTTP/1.1", Cookies: []pair{}, QueryString: []pair{},
		Headers: []pair{
			{"Host", tracker.Host}, {"Accept", "application/json"}, {"Accept-Encoding", "identity"},
			{"Authorization", "Bearer made-up-for-the-benchmark"}, {"User-Agent", "tracker-client/2.4 (linux; x64)"},
		},
		HeadersSize: -1, BodySize: len(x.sent),
	}
	if _, query, ok := strings.Cut(x.target, "?"); ok {
		for term := range strings.SplitSeq(query, "&") {
			name, value, _ := strings.Cut(term, "=")
			r.QueryString = append(r.QueryString, pair{name, value})
		}
	}
	if x.sent != nil {
		r.Headers = append(r.Headers, pair{"Content-Type", jsonType}, pair{"Content-Length", strconv.Itoa(len(x.sent))})
		r.PostData = &content{MimeType: jsonType, Text: string(x.sent)}
	}
	return r
}

func (x exchange) response() response {
	size := len(x.answer)
	r := response{
		Status: x.status, StatusText: http.StatusText(x.status), HTTPVersion: "HTTP/1.1", Cookies: []pair{},
		Headers: []pair{
			{"Date", x.start.Format(http.TimeFormat)}, {"Cache-Control", "no-cache"}, {"Connection", "keep-alive"},
			{"Vary", "Origin, Accept-Encoding"}, {"X-Request-Id", strconv.FormatInt(x.start.UnixNano(), 36)},
		},
		Content: content{Size: &size, Text: string(x.answer)}, HeadersSize: -1, BodySize: size,
	}
	if size > 0 {
		r.Content.MimeType = cmp.Or(x.mime, jsonType)
		r.Headers = append(r.Headers, pair{"Content-Type", r.Content.MimeType}, pair{"Content-Length", strconv.Itoa(size)},
			pair{"ETag", fmt.Sprintf(`W/"%x-%08x"`, size, crc32.ChecksumIEEE(x.answer))})
	}
	return r
}
