package cli_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
	"github.com/fidelity/fidelity/stages/replay/record"
)

type note struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

// A notebook is an application behind a login, which issues a bearer token, a cookie and a CSRF token.
// Each reset moves its ids and its tokens.
type notebook struct {
	*httptest.Server
	// before, if it is set, may answer a call in the application's place.
	before func(http.ResponseWriter, *http.Request) bool

	mu     sync.Mutex
	resets int
	nextID int
	notes  []note
	calls  []string
}

func startNotebook(t *testing.T, resets int) *notebook {
	n := &notebook{resets: resets}
	n.reset()
	n.Server = httptest.NewServer(n)
	t.Cleanup(n.Close)
	return n
}

func (n *notebook) reset() {
	n.resets++
	base := 100 * n.resets
	n.notes, n.nextID = []note{{base + 1, "Tides"}, {base + 2, "Moons"}}, base+3
}

func (n *notebook) token(kind string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, kind, n.resets)))[:32]
}

func (n *notebook) called() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.calls, "\n")
}

func (n *notebook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.calls = append(n.calls, r.Method+" "+r.URL.Path)
	w.Header().Set("Content-Type", "application/json")
	if n.before != nil && n.before(w, r) {
		return
	}
	status, body := n.answer(w.Header(), r)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (n *notebook) answer(header http.Header, r *http.Request) (int, any) {
	switch r.URL.Path {
	case "/reset":
		n.reset()
		return 200, nil
	case "/login":
		header.Set("Set-Cookie", "sid="+n.token("cookie")+"; Path=/")
		header.Set("X-Csrf-Token", n.token("csrf"))
		return 200, map[string]string{"token": n.token("bearer")}
	}
	if r.Header.Get("Authorization") != "Bearer "+n.token("bearer") || r.Header.Get("Cookie") != "sid="+n.token("cookie") {
		return 401, "log in"
	}
	if r.Method != "GET" && r.Header.Get("X-Csrf-Token") != n.token("csrf") {
		return 403, "forged"
	}
	i := slices.IndexFunc(n.notes, func(x note) bool { return r.URL.Path == "/notes/"+strconv.Itoa(x.ID) })
	switch {
	case r.Method == "POST":
		made := note{ID: n.nextID}
		_ = json.NewDecoder(r.Body).Decode(&made)
		n.notes, n.nextID = append(n.notes, made), n.nextID+1
		header.Set("Location", fmt.Sprint("/notes/", made.ID))
		return 201, made
	case r.URL.Path == "/notes":
		header.Set("X-Total-Count", strconv.Itoa(len(n.notes)))
		return 200, n.notes
	case i < 0:
		return 404, "no such note"
	case r.Method == "DELETE":
		n.notes = slices.Delete(n.notes, i, i+1)
		return 200, "deleted"
	}
	return 200, n.notes[i]
}

// A client calls through the recording proxy, and sends its header with each call.
type client struct {
	t      *testing.T
	proxy  string
	header http.Header
}

func (c *client) call(method, path, body string) (http.Header, []byte) {
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.proxy+path, strings.NewReader(body))
	request.Header = c.header.Clone()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.Header, text
}

// workflow makes 9 calls, of which 3 are writes. The last has no cookie, and so is turned away.
func workflow(c *client) {
	var login struct{ Token string }
	header, body := c.call("POST", "/login", `{"user": "ann"}`)
	_ = json.Unmarshal(body, &login)
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	c.header.Set("Authorization", "Bearer "+login.Token)
	c.header.Set("Cookie", cookie)
	c.header.Set("X-Csrf-Token", header.Get("X-Csrf-Token"))
	c.call("GET", "/notes", "")
	header, _ = c.call("POST", "/notes", `{"title": "Reefs"}`)
	c.call("GET", header.Get("Location"), "")
	c.call("GET", "/notes", "")
	c.call("DELETE", header.Get("Location"), "")
	c.call("GET", header.Get("Location"), "")
	c.call("GET", "/notes", "")
	c.header.Del("Cookie")
	c.call("GET", "/notes", "")
}

// recordOn returns the path of a recording of some calls.
func recordOn(t *testing.T, app *notebook, calls func(*client)) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	path, ended := filepath.Join(t.TempDir(), "probe.har"), make(chan error, 1)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		_, err := record.Serve(ctx, listener, record.Options{URL: app.URL, Output: path})
		ended <- err
	}()
	calls(&client{t, "http://" + listener.Addr().String(), http.Header{"Content-Type": {"application/json"}}})
	stop()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	return path
}

// fidelity runs the command, and returns both its streams as one text, which must hold each of the wanted ones.
func fidelity(t *testing.T, status int, args []string, wanted ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	got := cli.Run(t.Context(), cli.Extensions{}, args, strings.NewReader(""), &stdout, &stderr)
	text := stderr.String() + stdout.String()
	if got != status {
		t.Errorf("%v: exit status %d, want %d\n%s", args, got, status, text)
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%v: no %q in\n%s", args, want, text)
		}
	}
	return text
}
