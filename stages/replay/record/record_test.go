package record

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/sourcegraph/conc"

	"github.com/fidelity/fidelity/evidence"
)

func echo(w http.ResponseWriter, r *http.Request) {
	w.Header()["Content-Type"] = r.Header["Content-Type"]
	_, _ = w.Write(must(io.ReadAll(r.Body)))
}

func TestEveryBodyIsWhole(t *testing.T) {
	r := newRig(t, echo)
	calls := []struct{ method, media, body string }{
		{"DELETE", "application/json", `{"ids": [1, 2]}`},
		{"GET", "text/plain", "é\x00\r\n\"\\"},
		{"PUT", "image/png", "\x89PNG\xff\x00" + r.proxy},
		{"POST", "text/plain; charset=latin1", "caf\xe9"},
		{"POST", "text/plain", strings.Repeat("€", largestHeld)},
		{"POST", "", ""},
	}
	const query = "a=1;b=2&c=100%&d=%2f"
	for _, c := range calls {
		_, got := r.call(c.method, "/a%2Fb?"+query, c.body, "Content-Type", c.media)
		equal(t, "the client's body", got, c.body)
	}
	records := r.records()
	equal(t, "calls", len(records), len(calls))
	for i, got := range records {
		equal(t, "request", got.Request.Method+got.Origin+got.Request.Path+got.Request.Query, calls[i].method+r.app.URL+"/a%2Fb"+query)
		equal(t, "sent", got.Request.Body.Text, calls[i].body)
		equal(t, "received", got.Response.Text, calls[i].body)
	}
}

func TestTheProxyAddsAndDropsNoHeader(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		_, _ = fmt.Fprint(w, r.Header)
	})
	res, got := r.call("GET", "/", "", "User-Agent", "", "X-Forwarded-For", "192.0.2.1")
	equal(t, "the application's headers", got, "map[X-Forwarded-For:[192.0.2.1]]")
	equal(t, "Content-Type", res.Header.Get("Content-Type"), "")
	equal(t, "Content-Length", res.ContentLength, int64(len(got)))
}

func TestAClientStaysOnTheProxyAndTheFileHasTheApplication(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		self := "http://" + r.Host
		if r.URL.Path == "/old" {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "a1", Domain: "app.test", Secure: true})
			http.Redirect(w, r, self+"/new?back="+url.QueryEscape(self), http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Link", "<"+self+`/2>; rel="next"`)
		seen := []string{r.Header.Get("Origin"), r.FormValue("back"), string(must(io.ReadAll(r.Body)))}
		_, _ = fmt.Fprint(w, self, "/2 ", r.Header.Get("Cookie"), " ", strings.Count(strings.Join(seen, " "), self))
	})
	r.client.Jar = must(cookiejar.New(nil))
	r.proxy = strings.Replace(r.proxy, "127.0.0.1:", "localhost:", 1)
	res, got := r.call("POST", "/old", `{"parent": "`+r.proxy+`/1"}`, "Origin", r.proxy, "Content-Type", "application/json")
	equal(t, "body", got, r.proxy+"/2 sid=a1 3")
	equal(t, "Link", res.Header.Get("Link"), "<"+r.proxy+`/2>; rel="next"`)

	records := r.records()
	equal(t, "calls", len(records), 2)
	equal(t, "recorded body", records[1].Response.Text, r.app.URL+"/2 sid=a1 3")
	equal(t, "the proxy is in the file", strings.Contains(r.text(), "localhost"), false)
	equal(t, "the cookie is as it was given", strings.Contains(r.text(), "sid=a1; Domain=app.test; Secure"), true)
}

func TestARedirectElsewhereIsNotFollowedOrMoved(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was called") }))
	defer other.Close()
	r := newRig(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	r.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	res, _ := r.call("GET", "/", "")
	equal(t, "Location", res.Header.Get("Location"), other.URL)

	res, _ = r.call("GET", "/", "", "Host", "rebound.test")
	equal(t, "another name", res.StatusCode, http.StatusForbidden)
	r.client.Transport.(*http.Transport).Proxy = http.ProxyURL(must(url.Parse(r.proxy)))
	r.proxy = other.URL
	res, _ = r.call("GET", "/", "")
	equal(t, "use as a forward proxy", res.StatusCode, http.StatusForbidden)
	equal(t, "calls", len(r.records()), 1)
}

var compressors = map[string]func(io.Writer) io.WriteCloser{
	"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
	"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
	"Deflate": func(w io.Writer) io.WriteCloser { return must(flate.NewWriter(w, 1)) },
	"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
	"zstd":    func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) },
}

func compress(coding, text string) string {
	var out bytes.Buffer
	w := compressors[coding](&out)
	must(io.WriteString(w, text))
	_ = w.Close()
	return out.String()
}

func TestCompressedAnswers(t *testing.T) {
	for coding := range compressors {
		r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", coding)
			w.Header().Set("Content-Type", "application/json")
			switch r.URL.Path {
			case "/plain":
				_, _ = io.WriteString(w, compress(coding, "[1]"))
			case "/link":
				_, _ = io.WriteString(w, compress(coding, "http://"+r.Host))
			case "/chunked":
				send(w, compress(coding, "http://"+r.Host))
			case "/damaged":
				_, _ = io.WriteString(w, compress(coding, "[1]")[:2])
			}
		})
		for _, c := range []struct{ path, coding, body string }{
			{"/plain", coding, compress(coding, "[1]")}, {"/link", "", r.proxy}, {"/chunked", "", r.proxy},
			{"/damaged", coding, compress(coding, "[1]")[:2]},
		} {
			res, got := r.call("GET", c.path, "")
			equal(t, coding+c.path, res.Header.Get("Content-Encoding")+got, c.coding+c.body)
		}
		records := r.records()
		for i, want := range []string{"[1]", r.app.URL, r.app.URL, compress(coding, "[1]")[:2]} {
			equal(t, coding+" recorded", records[i].Response.Text, want)
		}
	}
}

func TestALoginsCredentialsAreKeptAndNoOthers(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			w.Header().Set("Set-Cookie", "sid=issued-cookie")
			w.Header().Set("Content-Encoding", "gzip")
			send(w, compress("gzip", `{"jwt": "issued.bearer", "form": "issued-csrf"}`))
			return
		}
		equal(t, "the application's key", r.Header.Get("X-Api-Key"), "hunter3")
	})
	r.call("POST", "/login", "", "Authorization", "Basic hunter1")
	r.call("POST", "/a", "", "Authorization", "Bearer issued.bearer", "X-CSRF-Token", "issued-csrf",
		"Cookie", "mine=hunter2; sid=issued-cookie", "X-Api-Key", "hunter3")
	equal(t, "the client's own are in the file", strings.Contains(r.text(), "hunter"), false)
	for _, want := range []string{
		`"Authorization","value":"Bearer issued.bearer"`, `"X-Csrf-Token","value":"issued-csrf"`,
		`"Cookie","value":"sid=issued-cookie"`, `"Set-Cookie","value":"sid=issued-cookie"`, "left out of: Cookie, X-Api-Key",
	} {
		equal(t, want, strings.Contains(r.text(), want), true)
	}
}

func TestAnEventStreamFlowsAndIsKeptWhenTheRecordingEnds(t *testing.T) {
	t.Parallel()
	next := make(chan bool)
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		send(w, "")
		for range next {
			send(w, "data: http://"+r.Host+"\n")
		}
		<-r.Context().Done()
	})
	events := bufio.NewReader(r.open("GET", "/events", nil).Body)
	for range 2 {
		next <- true
		equal(t, "event", must(events.ReadString('\n')), "data: "+r.proxy+"\n")
	}
	close(next)
	equal(t, "recorded", r.records()[0].Response.Text, strings.Repeat("data: "+r.app.URL+"\n", 2))
}

func TestStreamsFlowBothWaysAtOnce(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		w.Header().Set("Content-Encoding", "gzip")
		send(w, "")
		zipped := gzip.NewWriter(w)
		for lines := bufio.NewScanner(r.Body); lines.Scan(); {
			must(fmt.Fprintln(zipped, strings.ToUpper(lines.Text())))
			_ = zipped.Flush()
			send(w, "")
		}
		_ = zipped.Close()
	})
	body, say := io.Pipe()
	answers := bufio.NewReader(r.open("POST", "/", body).Body)
	for _, line := range []string{"a\n", "b\n"} {
		must(io.WriteString(say, line))
		equal(t, "line", must(answers.ReadString('\n')), strings.ToUpper(line))
	}
	_ = say.Close()
	must(io.ReadAll(answers))
	got := r.records()[0]
	equal(t, "recorded", got.Request.Body.Text+got.Response.Text, "a\nb\nA\nB\n")
}

func TestAWebsocketPassesAndDoesNotHoldUpTheEnd(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer func() { _ = conn.Close() }()
		must(io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n"))
		_, _ = io.Copy(conn, conn)
	})
	socket := r.open("GET", "/socket", nil, "Connection", "Upgrade", "Upgrade", "websocket").Body.(io.ReadWriter)
	const frame = "\x81\x02h\n"
	must(io.WriteString(socket, frame))
	equal(t, "frame", must(bufio.NewReader(socket).ReadString('\n')), frame)
	equal(t, "status", r.records()[0].Status, http.StatusSwitchingProtocols)
}

func TestAnApplicationThatIsDown(t *testing.T) {
	r := newRig(t, echo)
	r.app.Close()
	res, _ := r.call("POST", "/a?token=hunter1", "sent")
	equal(t, "the client's status", res.StatusCode, http.StatusBadGateway)
	got := r.records()[0]
	equal(t, "the recorded status", got.Status, 0)
	equal(t, "the recorded request", got.Request.Body.Text, "sent")
	r.wantWarning("POST /a: no answer: dial tcp")
}

func TestACutAnswerIsNotTakenForAWholeOne(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		send(w, "[1, ")
		panic(http.ErrAbortHandler)
	})
	if _, err := io.ReadAll(r.open("GET", "/a", nil).Body); err == nil {
		t.Error("the client saw a whole answer")
	}
	equal(t, "kind", r.records()[0].Response.Kind, evidence.UnrecordedBody)
	equal(t, "the start is kept", strings.Contains(r.text(), `"_partialText":"[1, "`), true)
	r.wantWarning("GET /a: the answer was cut short")
}

func TestAnAnswerIsWholeThoughItsClientLeaves(t *testing.T) {
	left := make(chan bool)
	r := newRigWithGrace(t, time.Hour, func(w http.ResponseWriter, _ *http.Request) {
		send(w, "start")
		<-left
		send(w, strings.Repeat(".", 100_000))
	})
	_ = r.open("GET", "/", nil).Body.Close()
	close(left)
	equal(t, "size", len(r.records()[0].Response.Text), 100_005)
}

func TestParallelCallsKeepTheirOwnBodies(t *testing.T) {
	r := newRig(t, echo)
	var clients conc.WaitGroup
	for i := range 50 {
		clients.Go(func() { r.call("POST", "/"+strconv.Itoa(i), "/"+strconv.Itoa(i)) })
	}
	clients.Wait()
	r.client.CloseIdleConnections()
	equal(t, "calls", len(r.records()), 50)
	for _, got := range r.records() {
		equal(t, "answer", got.Response.Text, got.Request.Path)
	}
}

func TestLargeBodiesAreNotHeldInMemory(t *testing.T) {
	const size = 24 << 20
	noise := func() io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		must(io.Copy(io.Discard, r.Body))
		w.Header().Set("Content-Type", "application/octet-stream")
		must(io.Copy(w, noise()))
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(io.Copy(io.Discard, r.open("PUT", "/", noise()).Body))
	r.end()
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/3 {
		t.Errorf("%d bytes were allocated for two bodies of %d", allocated, size)
	}
	got, want := r.records()[0], string(must(io.ReadAll(noise())))
	equal(t, "both are whole", got.Request.Body.Text == want && got.Response.Text == want, true)
	equal(t, "files", len(must(os.ReadDir(filepath.Dir(r.path)))), 1)
}
