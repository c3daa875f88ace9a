package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
)

func TestTheMockIsServed(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- cli.Run(ctx, extensions, strings.Fields("serve --environment mock --listen 0"), nil, stdout, stdout)
		_ = stdout.Close()
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, listening := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !listening {
		t.Fatal(line)
	}
	for _, call := range []struct {
		method, path, body string
		want               int
	}{
		{"POST", "/api/users", `{"email": "ada@example.com"}`, 201},
		{"GET", "/api/users/1", "", 200},
		{"POST", "/agentenv", `{"jsonrpc": "2.0", "id": 1, "method": "data/reset"}`, 200},
		{"GET", "/api/users/1", "", 404},
	} {
		request, _ := http.NewRequest(call.method, address+call.path, strings.NewReader(call.body))
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = reply.Body.Close()
		if reply.StatusCode != call.want {
			t.Errorf("%s %s: got %d, want %d", call.method, call.path, reply.StatusCode, call.want)
		}
	}
	stop()
	if got := <-status; got != 0 {
		t.Errorf("got status %d", got)
	}
}

func TestMCPNeedsRoutes(t *testing.T) {
	expect(t, extensions, strings.Fields("serve --environment mock --mcp"), 2, "--mcp needs tools")
}
