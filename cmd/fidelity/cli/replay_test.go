package cli_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func replay(probe, url string, more ...string) []string {
	return append([]string{"replay", probe, "--url", url}, more...)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALoginReplaysOnOtherIDsAndTokensAndItsTwinAgrees(t *testing.T) {
	probe, server, twins := recordOn(t, startNotebook(t, 0), workflow), startNotebook(t, 5), t.TempDir()
	shown := fidelity(t, 0, replay(probe, server.URL, "--save", twins, "-vv", "-o", "-", "-o", twins+"/report.json", "--details"),
		"about to send 3 writes", "9 of 9")
	twin := filepath.Join(twins, "probe.har")
	for _, kind := range []string{"bearer", "cookie", "csrf"} {
		if strings.Contains(shown+read(t, twin)+read(t, twins+"/report.json"), server.token(kind)) {
			t.Errorf("the server's %s token was written", kind)
		}
	}
	fidelity(t, 0, []string{"diff", probe, twin}, "9 of 9")
	fidelity(t, 0, replay(twin, startNotebook(t, 8).URL), "9 of 9")
	fidelity(t, 0, replay(probe, startNotebook(t, 9).URL, "--noise", twin), "9 of 9")
	fidelity(t, 2, replay(twin, server.URL, "--save", twins), "is an input")
}

func TestProbesAreSpreadOverServersThatAreResetForEach(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the reset command needs sh and curl")
	}
	probe, folder := recordOn(t, startNotebook(t, 0), workflow), t.TempDir()
	for i := range 4 {
		write(t, fmt.Sprintf("%s/%d.har", folder, i), read(t, probe))
	}
	a, b := startNotebook(t, 0), startNotebook(t, 20)
	reset := `test $FIDELITY_PROBE = 9.har || curl -sf --noproxy '*' -X POST $FIDELITY_URL/reset`
	fidelity(t, 0, replay(folder, a.URL, "--url", b.URL, "--reset-command", reset), "12 writes", "36 of 36")
	for _, server := range []*notebook{a, b} {
		runs := strings.Split(server.called(), "POST /reset\n")
		for _, calls := range runs[1:] {
			if runs[0] != "" || strings.Count(calls, " /") != 9 {
				t.Errorf("a server did not take one probe after each reset:\n%s", server.called())
			}
		}
	}
	fidelity(t, 0, replay(folder, a.URL), "4 probes write, and there is no --reset-command")

	untouched := startNotebook(t, 0)
	fidelity(t, 2, replay(folder, untouched.URL, "--reset-command", "echo no seed; exit 3"), "exit status 3: no seed", "probe 3.har")
	fidelity(t, 2, replay(probe, untouched.URL, "--reset-command", "sleep 600", "--reset-timeout", "10ms"), "did not end within 10ms")
	if calls := untouched.called(); calls != "" {
		t.Errorf("after a reset that failed:\n%s", calls)
	}
}

func TestAPlantedFaultFailsAReplay(t *testing.T) {
	probe := recordOn(t, startNotebook(t, 0), workflow)
	inBody, inHeader := startNotebook(t, 3), startNotebook(t, 3)
	inBody.notes[1].Title = "Suns"
	fidelity(t, 1, replay(probe, inBody.URL), "Suns")
	fidelity(t, 0, replay(probe, inBody.URL, "--min-agreement", "0.5"))

	inHeader.before = func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Content-Type", "text/plain")
		return false
	}
	fidelity(t, 1, replay(probe, inHeader.URL), "text/plain")
}

func TestASecondServerGetsNoCall(t *testing.T) {
	second, app := startNotebook(t, 0), startNotebook(t, 0)
	app.before = func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Location", second.URL+"/notes")
		w.WriteHeader(http.StatusTemporaryRedirect)
		_, _ = io.WriteString(w, "{}")
		return true
	}
	probe := recordOn(t, app, func(c *client) {
		c.call("POST", "/away", "")
		c.call("GET", "//"+second.Listener.Addr().String()+"/notes", "")
		c.call("POST", "/elsewhere", "")
	})
	write(t, probe, strings.Replace(read(t, probe), app.URL+"/elsewhere", second.URL+"/elsewhere", 1))
	twins := t.TempDir()
	fidelity(t, 0, replay(probe, app.URL, "-f", "json", "--save", twins), "about to send 1 write ", "other-origin")
	twin := twins + "/probe.har"
	fidelity(t, 0, []string{"diff", probe, twin, "-f", "json"}, "other-origin")
	// Any other recording could have held that call.
	fidelity(t, 1, []string{"diff", probe, write(t, twin, strings.Replace(read(t, twin), "saved by a replay", "", 1))}, "not-served")
	if calls := second.called(); calls != "" {
		t.Errorf("the second server got\n%s", calls)
	}
}

func TestAReplayThatComparesNothingFails(t *testing.T) {
	probe := write(t, t.TempDir()+"/probe.har", `{"log": {"entries": [{"startedDateTime": "2026-03-02T10:00:00Z",
		"request": {"method": "DELETE", "url": "http://app.test/notes"}, "response": {"status": 204}}]}}`)
	fidelity(t, 1, replay(probe, startNotebook(t, 0).URL, "--read-only"), "No step was compared")
}

func TestReadOnlySendsNoWrite(t *testing.T) {
	probe, server := recordOn(t, startNotebook(t, 0), workflow), startNotebook(t, 0)
	fidelity(t, 1, replay(probe, server.URL, "--read-only", "-f", "json"), "leaves out 3", `"read-only"`)
	if calls := server.called(); strings.Count(calls, "GET /") != 6 || strings.Count(calls, " /") != 6 {
		t.Errorf("the server got\n%s", calls)
	}
}

func TestARowThatWasNotMadeIsNotDeleted(t *testing.T) {
	probe, server := recordOn(t, startNotebook(t, 0), workflow), startNotebook(t, 0)
	server.notes = append(server.notes, note{103, "Reefs"}) // Someone else's, under the number that the recording made.
	server.before = func(w http.ResponseWriter, r *http.Request) bool {
		isCreate := r.Method == "POST" && r.URL.Path == "/notes"
		if isCreate {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return isCreate
	}
	fidelity(t, 1, replay(probe, server.URL, "-f", "json"), "the id 103 could not be translated")
	if strings.Contains(server.called(), "DELETE") {
		t.Errorf("the server got\n%s", server.called())
	}
}

func TestAnAddedHeaderIsSentAndWrittenNowhere(t *testing.T) {
	const key = "k3J9/x+Q7mZp2"
	app := startNotebook(t, 0)
	app.before = func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Link", "</me?as="+r.Header.Get("X-Api-Key")+">")
		_, _ = fmt.Fprintf(w, `{"you": %q, "calls": %d}`, r.Header.Get("X-Api-Key"), len(app.calls))
		return true
	}
	probe := recordOn(t, app, func(c *client) {
		c.header.Set("X-Api-Key", key)
		c.call("GET", "/me", "")
	})
	fidelity(t, 1, replay(probe, app.URL), "X-Api-Key header held a credential")

	t.Setenv("KEY", key)
	out, withKey := t.TempDir(), replay(probe, app.URL, "--header", "X-Api-Key: ${KEY}")
	fidelity(t, 0, append(withKey, "--ignore", "/calls"))
	shown := fidelity(t, 1, append(withKey, "--save", out, "-vvv", "--details", "--show-secrets", "-o", out+"/a.json", "-o", out+"/a.html"))
	if all := shown + read(t, out+"/probe.har") + read(t, out+"/a.json") + read(t, out+"/a.html"); strings.Contains(all, "Q7mZp2") {
		t.Errorf("the key was written:\n%s", all)
	}
	fidelity(t, 2, replay(probe, app.URL, "--header", "X-Api-Key: $NO_SUCH_KEY"), "empty or not set")
}

func TestAFaultOfTheConnectionIsTheReasonOfItsStep(t *testing.T) {
	app := startNotebook(t, 0)
	probe := recordOn(t, app, func(c *client) {
		c.header.Set("Idempotency-Key", "a") // which invites net/http to try again
		c.call("GET", "/first", "")
		c.call("POST", "/fault", "")
		c.call("GET", "/last", "")
	})
	for reason, fault := range map[string]http.HandlerFunc{
		"the connection was closed": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"it was cut short":          func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") },
		"larger than the limit":     func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2000)) },
	} {
		server := startNotebook(t, 0)
		server.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == "POST" {
				fault(w, r)
			}
			return r.Method == "POST"
		}
		fidelity(t, 1, replay(probe, server.URL, "--max-answer", "1KiB", "--rate", "1000"), reason, "2 of 3")
		if calls := server.called(); calls != "GET /first\nPOST /fault\nGET /last" {
			t.Errorf("%s: the server got\n%s", reason, calls)
		}
	}

	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	fidelity(t, 1, replay(probe, endless.URL, "--call-timeout", "20ms"), "did not end within 20ms")
	endless.Close()
	fidelity(t, 1, replay(probe, endless.URL, "--save", t.TempDir()), "refused", "0 of 3", "it was not saved")
}

func TestTLSIsVerified(t *testing.T) {
	probe, app := recordOn(t, startNotebook(t, 0), workflow), startNotebook(t, 4)
	server := httptest.NewUnstartedServer(app)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	fidelity(t, 1, replay(probe, server.URL), "certificate is not trusted")
	if calls := app.called(); calls != "" {
		t.Errorf("the server got\n%s", calls)
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	fidelity(t, 0, replay(probe, server.URL, "--ca-file", write(t, t.TempDir()+"/ca.pem", string(authority))), "9 of 9")
	fidelity(t, 2, replay(probe, server.URL, "--ca-file", probe), "no certificate")
}

func TestARequestThatWasNotRecordedWholeIsNotSent(t *testing.T) {
	server := startNotebook(t, 0)
	for _, request := range []string{
		`"postData": {"mimeType": "text/plain", "_partialText": "the sta"}`,
		`"headers": [{"name": "Content-Length", "value": "12"}]`,
		`"postData": {"mimeType": "multipart/form-data; boundary=b", "params": [{"name": "file", "fileName": "a.png"}]}`,
	} {
		probe := write(t, t.TempDir()+"/probe.har", `{"log": {"entries": [{"request": {"method": "POST", "url": "http://app.test/a", `+
			request+`}, "response": {"status": 204}}]}}`)
		fidelity(t, 1, replay(probe, server.URL), "does not have the whole")
	}
	if calls := server.called(); calls != "" {
		t.Errorf("the server got\n%s", calls)
	}
}

func TestReplayChecksItsInputBeforeAnyCall(t *testing.T) {
	probe, server := recordOn(t, startNotebook(t, 0), workflow), startNotebook(t, 0)
	fidelity(t, 2, []string{"replay", probe}, "--url URL is needed")
	fidelity(t, 2, replay(probe, server.URL+"/api"), "an origin alone")
	fidelity(t, 2, replay(probe, server.URL, "--url", server.URL+"/"), "given twice")
	fidelity(t, 2, replay(probe, server.URL, "--rate", "-1"), "--rate")
	fidelity(t, 2, replay(probe, server.URL, "--header", "no colon"), "want NAME: VALUE")
	fidelity(t, 2, replay(probe, server.URL, probe+".missing"), "probe.har.missing")
	fidelity(t, 2, replay(probe, server.URL, probe, "--save", t.TempDir()), "two probes")
	if calls := server.called(); calls != "" {
		t.Errorf("the server got\n%s", calls)
	}
}

func TestAnIDThatOnlyALocationGivesIsTranslated(t *testing.T) {
	terse := func(n *notebook) *notebook {
		n.before = func(w http.ResponseWriter, r *http.Request) bool {
			isCreate := r.Method == "POST"
			if isCreate {
				w.Header().Set("Location", fmt.Sprint("/notes/", n.nextID))
				w.WriteHeader(http.StatusCreated)
			}
			return isCreate
		}
		return n
	}
	probe := recordOn(t, terse(startNotebook(t, 0)), func(c *client) {
		header, _ := c.call("POST", "/notes", `{"title": "Reefs"}`)
		c.call("DELETE", header.Get("Location"), "")
	})
	server := terse(startNotebook(t, 1))
	fidelity(t, 0, replay(probe, server.URL))
	if calls := server.called(); calls != "POST /notes\nDELETE /notes/203" {
		t.Errorf("the server got\n%s", calls)
	}
}

func TestAWebsocketIsLeftOutAndAsksForNoHeader(t *testing.T) {
	server := startNotebook(t, 0)
	probe := write(t, t.TempDir()+"/probe.har", `{"log": {"entries": [{"request": {"method": "GET", "url": "http://app.test/socket",
		"headers": [{"name": "Sec-WebSocket-Key", "value": "k3J9x0Qa"}]}, "response": {"status": 101}}]}}`)
	if shown := fidelity(t, 1, replay(probe, server.URL, "-f", "json"), `"steps": 0`); strings.Contains(shown, "--header") {
		t.Errorf("it asked for a header:\n%s", shown)
	}
	if calls := server.called(); calls != "" {
		t.Errorf("the server got\n%s", calls)
	}
}
