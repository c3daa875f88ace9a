package serve_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/go-logr/logr/funcr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
	"github.com/fidelity/fidelity/stages/step"
)

func gzipped(text string) string {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, _ = io.WriteString(z, text)
	_ = z.Close()
	return out.String()
}

func TestARequestIsReadHoweverItWasEncoded(t *testing.T) {
	c := inMemory(t, notes(t, serve.Options{MaxRequestSize: 1000}))
	zipped := c.with("Content-Encoding", "gzip")
	contains(t, zipped.want(201, "POST /api/notes", gzipped(note("zipped"))).text, `"zipped"`)
	contains(t, c.want(201, "POST /api/notes", "\uFEFF"+note("marked")).text, `"marked"`)
	wide := "\xff\xfe" + strings.Join(strings.Split(note("wide"), ""), "\x00") + "\x00"
	contains(t, c.want(201, "POST /api/notes", wide).text, `"wide"`)
	contains(t, zipped.want(200, "POST /agentenv", gzipped("\uFEFF"+rpc("data/get", "{}"))).text, `"marked"`)
	mcp := zipped.with("Accept", "application/json, text/event-stream")
	contains(t, mcp.want(200, "POST /mcp", gzipped("\uFEFF"+rpc("tools/list", "{}"))).text, "post_notes")

	zipped.want(413, "POST /api/notes", gzipped(note(strings.Repeat("a", 2000))))
	contains(t, zipped.want(400, "POST /api/notes", note("plain")).text, "cannot be read as gzip")
	contains(t, c.want(400, "POST /api/notes", gzipped(note("unsaid"))).text, "say so in Content-Encoding")
	contains(t, c.with("Content-Encoding", "lzma").want(415, "POST /api/notes", "x").text, "lzma")
	contains(t, c.want(400, "POST /api/notes", `{"title": "cut`).text, "not the JSON that its Content-Type says")
}

func TestMalformedJSONThatWasRecordedGetsTheRecordedAnswer(t *testing.T) {
	record := get("/api/notes", "application/json", `{"error":"parse"}`)
	record.Request.Method, record.Request.Body, record.Status = "POST", evidence.NewBody("application/json", `{"a"`), 422
	contains(t, inMemory(t, replaying(t, serve.Options{}, record)).want(422, "POST /api/notes", `{"a"`).text, "parse")
}

// brittle is an environment that panics at one path.
type brittle struct{ counters }

type brittleSession struct{ step.Session }

func (b *brittle) Open(ctx context.Context, script step.Script) (step.Session, error) {
	session, err := b.counters.Open(ctx, script)
	return brittleSession{session}, err
}

func (b brittleSession) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	if call.Request.Path == "/panic" {
		panic("no such row")
	}
	return b.Session.Answer(ctx, call)
}

func TestAPanicIsALogged500(t *testing.T) {
	var logged string
	errorsOnly := funcr.New(func(_, line string) { logged += line }, funcr.Options{Verbosity: -1})
	c := inMemory(t, must(serve.NewFor(t.Context(), new(brittle), nil, serve.Options{Log: errorsOnly})))
	equal(t, c.want(500, "GET /panic", "").Get("Fidelity-Error"), "internal")
	contains(t, logged, "GET /panic: no such row")
	contains(t, logged, "brittleSession")
	equal(t, c.want(200, "GET /next", "").text, "1") // The state is not left locked.
}
