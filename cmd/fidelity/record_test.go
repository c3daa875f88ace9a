//go:build unix

package main

import (
	"bufio"
	"cmp"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

// A recordRun is "fidelity record" in a process of its own.
type recordRun struct {
	*exec.Cmd
	t      *testing.T
	proxy  string
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr strings.Builder
}

func startLinkingApp(t *testing.T) *httptest.Server {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"self": "http://%s%s"}`, r.Host, r.URL.Path)
	}))
	t.Cleanup(app.Close)
	return app
}

func startRecord(t *testing.T, app, output string, more ...string) *recordRun {
	r := &recordRun{t: t, Cmd: exec.Command("fidelity", append([]string{"record", "--url", app, "-o", output}, more...)...)}
	r.Stderr = &r.stderr
	r.stdin, _ = r.StdinPipe()
	stdout, _ := r.StdoutPipe()
	r.stdout = bufio.NewReader(stdout)
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Process.Kill() })
	r.proxy = strings.TrimPrefix(r.line(), "listening on ")
	return r
}

func (r *recordRun) line() string {
	line, _ := r.stdout.ReadString('\n')
	return strings.TrimSpace(line)
}

func (r *recordRun) get(paths ...string) {
	for _, path := range paths {
		res, err := http.Get(r.proxy + path)
		if err != nil {
			r.t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, res.Body)
		_ = res.Body.Close()
	}
}

func (r *recordRun) wantEnd(status int, message string) {
	r.t.Helper()
	_ = r.Wait()
	if got := r.ProcessState.ExitCode(); got != status || !strings.Contains(r.stderr.String(), message) {
		r.t.Fatalf("exit status %d, want %d with %q: %s", got, status, message, &r.stderr)
	}
}

func wantRecorded(t *testing.T, path string, calls int) {
	t.Helper()
	capture, err := evidence.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(capture.Records) != calls {
		t.Fatalf("%s has %d calls, want %d", path, len(capture.Records), calls)
	}
}

func wantSuccess(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.Command("fidelity", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %v: %s", args, err, out)
	}
}

func TestRecordingsThatSignalsEndedAgree(t *testing.T) {
	t.Parallel()
	app, dir := startLinkingApp(t), t.TempDir()
	plain, zipped := filepath.Join(dir, "a.har"), filepath.Join(dir, "b.har.gz")
	for path, signal := range map[string]os.Signal{plain: os.Interrupt, zipped: syscall.SIGTERM} {
		r := startRecord(t, app.URL, path, "--listen", "0")
		if !strings.HasPrefix(r.proxy, "http://127.0.0.1:") {
			t.Fatalf("it listens on %q", r.proxy)
		}
		r.get("/api/a", "/api/b")
		_ = r.Process.Signal(signal)
		r.wantEnd(0, "recorded 2 calls")
	}
	if text, _ := os.ReadFile(zipped); !strings.HasPrefix(string(text), "\x1f\x8b") {
		t.Error("the file is not gzipped")
	}
	// The two proxies had different ports, and strict rules excuse no origin.
	wantSuccess(t, "diff", "--strict", plain, zipped)
	wantSuccess(t, "compare", "--strict", "-e", plain, "-p", zipped, "--min-agreement", "1")
}

func TestAKilledRecordingKeepsItsCalls(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"a.har", "a.har.gz"} {
		path := filepath.Join(t.TempDir(), name)
		r := startRecord(t, startLinkingApp(t).URL, path)
		r.get("/a", "/b", "/c")
		_ = r.Process.Kill()
		r.wantEnd(-1, "")
		wantRecorded(t, path, 3)

		// This is what a kill in the middle of the last call leaves.
		const lost = 40
		text, err := os.ReadFile(path)
		if err = cmp.Or(err, os.Truncate(path, int64(len(text)-lost))); err != nil {
			t.Fatal(err)
		}
		wantSuccess(t, "record", "--recover", path)
		wantRecorded(t, path, 2)
	}
}

func TestRecordEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	for _, status := range []int{0, 7} {
		path := filepath.Join(t.TempDir(), "a.har")
		r := startRecord(t, startLinkingApp(t).URL, path, "--", "sh", "-c", "echo $FIDELITY_URL; read status; exit $status")
		if got := r.line(); got != r.proxy {
			t.Fatalf("the command was given %q, not %q", got, r.proxy)
		}
		r.get("/a")
		_, _ = fmt.Fprintln(r.stdin, status)
		r.wantEnd(status, "recorded 1 call in")
		wantRecorded(t, path, 1)
	}
}

func TestASignalGoesToTheCommandWhichMayStillCall(t *testing.T) {
	t.Parallel()
	app, path := startLinkingApp(t), filepath.Join(t.TempDir(), "a.har")
	const tidy = `trap 'sleep 1; echo tidying; read line; exit 3' TERM; echo ready; while :; do sleep 0.05; done`
	r := startRecord(t, app.URL, path, "--", "sh", "-c", tidy)
	r.line()
	_ = r.Process.Signal(syscall.SIGTERM)
	r.line()
	r.get("/a")
	_ = r.stdin.Close()
	r.wantEnd(3, "recorded 1 call in")

	r = startRecord(t, app.URL, path, "--", "sh", "-c", "echo ready; exec cat")
	r.line() // A signal before this would find no command to end.
	r.get("/a", "/b")
	_ = r.Process.Signal(syscall.SIGTERM)
	r.wantEnd(128+int(syscall.SIGTERM), "recorded 2 calls")
}

func TestAFailedStartLeavesTheOldRecording(t *testing.T) {
	t.Parallel()
	app, down := startLinkingApp(t), startLinkingApp(t)
	path := filepath.Join(t.TempDir(), "a.har")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	startRecord(t, app.URL, path, "--listen", app.Listener.Addr().String()).wantEnd(2, "address already in use")
	startRecord(t, app.URL, path, "--", "./no-such-command").wantEnd(2, "no-such-command")
	startRecord(t, app.URL, path, "--", "sh", "-c", "exit 5").wantEnd(5, "is unchanged")
	startRecord(t, app.URL+"/api", path).wantEnd(2, "an origin alone")
	r := startRecord(t, down.URL, path)
	down.Close()
	r.get("/a")
	_ = r.Process.Signal(syscall.SIGTERM)
	r.wantEnd(2, "no call was answered")

	text, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(text) != "old" || len(files) != 1 {
		t.Errorf("the file has %q, and its folder %v", text, files)
	}
}

func TestRecordVerifiesTLS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is Linux's")
	}
	app, dir := httptest.NewTLSServer(http.NotFoundHandler()), t.TempDir()
	defer app.Close()
	r := startRecord(t, app.URL, filepath.Join(dir, "a.har"))
	r.get("/a")
	_ = r.Process.Signal(syscall.SIGTERM)
	r.wantEnd(0, "no answer: tls: failed to verify certificate")

	ca, path := filepath.Join(dir, "ca.pem"), filepath.Join(dir, "b.har")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: app.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", ca)
	r = startRecord(t, app.URL, path)
	r.get("/a")
	_ = r.Process.Signal(syscall.SIGTERM)
	r.wantEnd(0, "recorded 1 call in")
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), `"status":404`) {
		t.Errorf("the application's answer is not in %s", text)
	}
}
