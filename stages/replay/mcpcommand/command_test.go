//go:build unix

package mcpcommand_test

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/mcpcommand"
	"github.com/fidelity/fidelity/stages/replay/serve"
	"github.com/fidelity/fidelity/stages/step"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain lets the test binary be the server: fidelity's own, or one written by hand.
func TestMain(m *testing.M) {
	if capture := os.Getenv("SERVE_CAPTURE"); capture != "" {
		must(0, must(serve.Load(capture)).ServeMCP(context.Background(), os.Stdin, os.Stdout))
	} else if reply := os.Getenv("SERVE_REPLY"); reply != "" {
		serveByHand(reply)
	} else {
		m.Run()
	}
}

func self(variable, value string) string {
	return fmt.Sprintf("GORACE=atexit_sleep_ms=0 %s='%s' '%s'", variable, value, must(os.Executable()))
}

// serveByHand lists one tool, and answers each call of it with this member of a response, or with this fault.
func serveByHand(reply string) {
	const firstWithoutInitialize = "2026-07-28"
	version := cmp.Or(os.Getenv("SERVE_VERSION"), "2024-11-05")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request, outcome := must(jsonview.Parse(lines.Text())), reply
		switch method := request.Get("method").Text(); {
		case method == "initialize" && version >= firstWithoutInitialize:
			outcome = `"error":{"code":-32601,"message":"no such method"}`
		case method == "server/discover" && version >= firstWithoutInitialize:
			outcome = `"result":{"resultType":"complete","supportedVersions":["` + version + `"],"capabilities":{"tools":{}}}`
		case method == "initialize":
			outcome = `"result":{"protocolVersion":"` + version + `","capabilities":{"tools":{}},"serverInfo":{"name":"n","version":"1"}}`
		case method == "tools/list":
			outcome = `"result":{"tools":[{"name":"get_notes_by_id","inputSchema":{"type":"object","properties":{"id":{"type":"integer","maximum":9}}}}]}`
		case method != "tools/call":
			continue
		case reply == "crash":
			fmt.Fprintln(os.Stderr, "TypeError: no notes, password=hunter2\n  at line 3")
			os.Exit(3)
		case reply == "escape":
			child := exec.Command("sleep", "60")
			child.Stdout, child.SysProcAttr = must(os.OpenFile(os.Getenv("WITNESS"), os.O_WRONLY, 0)), &syscall.SysProcAttr{Setsid: true}
			must(0, child.Start())
			outcome = structured(`{"status":200}`)
		case reply == "hang":
			time.Sleep(time.Minute)
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.Get("id").Raw(), outcome)
	}
}

func structured(result string) string {
	return `"result":{"content":[],"structuredContent":` + result + `}`
}

type opened struct {
	step.Session
	router *evidence.Router
}

func open(ctx context.Context, command string, timeout time.Duration) (opened, error) {
	captures := []*evidence.Capture{must(evidence.Load("../../../testdata/samples/capture.har"))}
	env := must(mcpcommand.New(ctx, command, captures, mcpcommand.Options{Timeout: timeout}))
	session, err := env.Open(ctx, step.Script{})
	return opened{session, env.Describe().Router}, err
}

// get spells the outcome of one read.
func (o opened) get(ctx context.Context, path string) string {
	call := step.Call{Request: evidence.Request{Method: "GET", Path: path}}
	call.Match = o.router.Route(&call.Request)
	answer, err := o.Answer(ctx, &call)
	switch {
	case errors.As(err, new(*step.Failure)):
		return "failure: " + err.Error()
	case err != nil:
		return "error: " + err.Error()
	case answer.Outcome != step.Answered:
		return map[step.Outcome]string{step.NotServed: "not served: ", step.Refused: "refused: "}[answer.Outcome] + answer.Reason
	}
	source := []string{"state", "same call", "other call", "missing"}[answer.Source]
	return fmt.Sprintf("%d %s from %s, held %v", answer.Status, answer.Body.Text, source, o.Session.(step.Holder).Holds("1"))
}

func TestAServerWrittenByHand(t *testing.T) {
	const malformed = "failure: the server's result for get_notes_by_id is malformed: "
	for _, c := range [][3]string{
		{structured(`{"status":200,"body":{"z":12345678901234567890,"a":1}}`), "/1", `200 {"z":12345678901234567890,"a":1} from state, held false`},
		{`"result":{"content":[{"type":"text","text":"{\"status\":201,\"body\":[]}"}]}`, "/1", "201 [] from state"},
		{structured(`{"status":200,"state":{"source":"state","view":"item","id":"1"}}`), "/1", "200  from state, held true"},
		{structured(`{"status":404,"state":{"source":"state","view":"missing","id":"1"}}`), "/1", "404  from missing, held false"},
		{structured(`{"status":200,"replay":{"record_ordinal":3,"exact_match":true}}`), "/1", "200  from same call"},
		{structured(`{"status":200,"replay":{"record_ordinal":3,"exact_match":false}}`), "/2", "200  from other call"},
		{"crash", "", "not served: the server lists no such tool"},
		{"crash", "/10", "refused: Invalid arguments: "},
		{`"result":{"isError":true,"content":[{"type":"text","text":"not today"}]}`, "/1", "refused: not today"},
		{`"error":{"code":-32602,"message":"bad id"}`, "/1", "refused: bad id"},
		{`"error":{"code":-32603,"message":"oops"}`, "/1", "failure: the server answered get_notes_by_id with an error"},
		{"crash", "/1", "failure: the server ended before it answered get_notes_by_id: exit status 3: TypeError: no notes, password=***"},
		{"not JSON", "/1", "failure: the server's output is malformed at get_notes_by_id"},
		{`"result":7`, "/1", "failure: the server's answer to get_notes_by_id is malformed"},
		{`"result":null`, "/1", "failure: "},
		{`"result":{"content":[null]}`, "/1", "failure: "},
		{`"result":{"content":[{"type":"text","text":"done"}]}`, "/1", malformed + "it has no structuredContent"},
		{structured(`{"status":"200"}`), "/1", malformed + "its status"},
		{structured(`[1]`), "/1", malformed + "it is an array"},
	} {
		session := must(open(t.Context(), self("SERVE_REPLY", c[0]), 0))
		if got := session.get(t.Context(), "/api/notes"+c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
		must(0, session.Close())
	}
}

func TestEveryProtocolVersionIsSpoken(t *testing.T) {
	for _, version := range mcp.SupportedProtocolVersions() {
		session := must(open(t.Context(), "SERVE_VERSION="+version+" "+self("SERVE_REPLY", structured(`{"status":200,"body":[]}`)), 0))
		if got := session.get(t.Context(), "/api/notes/1"); !strings.HasPrefix(got, "200 [] from state") {
			t.Errorf("%s: got %q", version, got)
		}
		must(0, session.Close())
	}
}

// witness returns a named pipe, and a check that fails while any process has it open.
func witness(t *testing.T) (path string, allGone func()) {
	path = filepath.Join(t.TempDir(), "witness")
	must(0, syscall.Mkfifo(path, 0o600))
	pipe := must(os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0))
	return path, func() {
		defer func() { _ = pipe.Close() }()
		_ = pipe.SetReadDeadline(time.Now().Add(10 * time.Second)) // where pipes have none, the read fails at once
		if _, err := io.ReadAll(pipe); err != nil {
			t.Errorf("a process is left: %v", err)
		}
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the check needs named pipes with deadlines")
	}
	for name, c := range map[string]struct {
		command, want string
		timeout       time.Duration
		cancel        bool
	}{
		"after a good run":       {command: self("SERVE_REPLY", structured(`{"status":200}`)), want: "200"},
		"that ignores its input": {command: self("SERVE_REPLY", structured(`{"status":200}`)) + "; sleep 60", want: "200"},
		"in its own session":     {command: self("SERVE_REPLY", "escape"), want: "200"},
		"after a crash":          {command: self("SERVE_REPLY", "crash"), want: "exit status 3"},
		"after a hang":           {command: self("SERVE_REPLY", "hang"), want: "timed out", timeout: 2 * time.Second},
		"that never starts":      {command: "sleep 60", want: "no answer to initialize within 200ms", timeout: 200 * time.Millisecond},
		"after a cancellation":   {command: self("SERVE_REPLY", "hang"), want: "error: context canceled", cancel: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, allGone := witness(t)
			defer allGone()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			session, err := open(ctx, fmt.Sprintf("export WITNESS='%s'; exec 3>\"$WITNESS\"; trap '' TERM; sleep 60 & %s", path, c.command), c.timeout)
			got := fmt.Sprint(err)
			if err == nil {
				if c.cancel {
					time.AfterFunc(50*time.Millisecond, cancel)
				}
				got = session.get(ctx, "/api/notes/1")
				must(0, session.Close())
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
