// Package browsertest drives headless Chromium from a test, over pipes: it opens no port.
package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Page is one open file or address. Its test fails if the page throws or logs, or requests anything from elsewhere.
type Page struct {
	t        testing.TB
	commands *os.File
	replies  *bufio.Reader
	session  string
	url      string
	lastID   int
	// hasServer says that url is a server's root.
	hasServer bool
}

const patience = 2 * time.Minute

// Open loads an HTML text from a file, or skips the test if there is no Chromium on PATH.
func Open(t testing.TB, html string) *Page {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	p := &Page{t: t, url: "file://" + path}
	p.check(os.WriteFile(path, []byte(html), 0o600))
	p.open()
	return p
}

// Visit loads the root of a server on loopback, such as "http://127.0.0.1:8000". The page may call that server, and
// get errors from it.
func Visit(t testing.TB, origin string) *Page {
	t.Helper()
	p := &Page{t: t, url: origin + "/", hasServer: true}
	p.open()
	return p
}

func (p *Page) open() {
	p.t.Helper()
	p.start()

	var opened struct{ TargetID, SessionID string }
	p.Call("Target.createTarget", `{"url": "about:blank"}`, &opened)
	p.Call("Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, opened.TargetID), &opened)
	p.session = opened.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		p.Call(domain+".enable", "{}", nil)
	}
	p.Reload()
}

// Refresh loads the page's present address again, as the browser's button does, and waits for it.
func (p *Page) Refresh() {
	p.t.Helper()
	address := p.Eval("location.href")
	p.Call("Page.navigate", `{"url": "about:blank"}`, nil)
	p.Call("Page.navigate", fmt.Sprintf(`{"url": %q}`, address), nil)
	p.Eval(`new Promise((done) => document.readyState === "complete" ? done() : addEventListener("load", done))`)
}

// Travel goes back or forward in the history, within the page, and waits for that.
func (p *Page) Travel(steps int) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`new Promise((done) => { addEventListener("popstate", () => setTimeout(done), {once: true}); history.go(%d); })`, steps))
}

// Reload loads the page again, and waits for it.
func (p *Page) Reload() {
	p.t.Helper()
	p.Call("Page.navigate", fmt.Sprintf(`{"url": %q}`, p.url), nil)
	p.Eval(`new Promise((done) => document.readyState === "complete" ? done() : addEventListener("load", done))`)
}

func (p *Page) start() {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 || runtime.GOOS == "windows" {
		p.t.Skip("this needs Chromium on PATH, and a system that passes it pipes")
	}
	profile, err := os.MkdirTemp("", "chromium")
	p.check(err)
	cmd := exec.Command(names[found], "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--window-size=1360,1000",
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it will not start as root otherwise
	}
	theirInput, commands, err := os.Pipe()
	p.check(err)
	replies, theirOutput, err := os.Pipe()
	p.check(err)
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	p.check(cmd.Start())
	_, _ = theirInput.Close(), theirOutput.Close()
	p.commands, p.replies = commands, bufio.NewReader(replies)

	stuck := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	p.t.Cleanup(func() {
		_, _ = commands.Close(), replies.Close() // which tells Chromium to exit
		_ = cmd.Wait()
		stuck.Stop()
		_ = os.RemoveAll(profile)
	})
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal("chromium: ", err)
	}
}

// Call sends one command of the DevTools protocol, and decodes its result unless that is nil.
func (p *Page) Call(method, params string, result any) {
	p.t.Helper()
	p.lastID++
	_, err := fmt.Fprintf(p.commands, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", p.lastID, p.session, method, params)
	p.check(err)
	for {
		text, err := p.replies.ReadString(0)
		p.check(err)
		var message struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
			Params        struct {
				Request struct{ URL string }
				Entry   struct{ Source string }
			}
		}
		p.check(json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &message))
		switch url := message.Params.Request.URL; {
		case message.Error != nil:
			p.t.Fatalf("%s: %s", method, message.Error)
		case message.ID == p.lastID:
			if result != nil {
				p.check(json.Unmarshal(message.Result, result))
			}
			return
		case p.hasServer && (strings.HasPrefix(url, p.url) || message.Params.Entry.Source == "network"):
			continue // The server's answers are for the test to judge.
		case url != "" && url != p.url && !strings.HasPrefix(url, "data:"):
			p.t.Errorf("the page requested %s", url)
		case slices.Contains([]string{"Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"}, message.Method):
			p.t.Errorf("the page's console has: %s", text)
		}
	}
}

// Eval returns the value of a JavaScript expression, as text.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	quoted, err := json.Marshal(expression)
	p.check(err)
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	p.Call("Runtime.evaluate", fmt.Sprintf(`{"expression": %s, "awaitPromise": true, "returnByValue": true}`, quoted), &reply)
	if reply.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return fmt.Sprint(reply.Result.Value)
}

// Press presses keys in turn: single characters, or names such as Enter, Escape, Tab and ArrowDown.
func (p *Page) Press(keys ...string) {
	p.t.Helper()
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
	for _, key := range keys {
		text, _ := json.Marshal(map[string]string{"Enter": "\r", key[:1]: key}[key])
		for _, kind := range []string{"keyDown", "keyUp"} {
			p.Call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type": %q, "key": %q, "text": %s, "windowsVirtualKeyCode": %d}`,
				kind, key, text, codes[key]), nil)
		}
	}
}
