package mcpcommand

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/stages/internal/safetext"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/internal/family"
)

// grace is how long a server has for each step of its ending.
const grace = 500 * time.Millisecond

// A process is a command and all that it starts.
type process struct {
	stdin, stdout, stderr *os.File
	family                *family.Family
	// kill ends the whole family at once.
	kill    func()
	unwatch func() bool

	// exit may be read once exited is closed, and lastWords once silent is.
	exited, silent  chan struct{}
	exit, lastWords string
}

// start runs a command line on pipes of our own, which no lingering child can make us wait for.
func start(ctx context.Context, command string, log logr.Logger) (*process, error) {
	p, cmd := &process{exited: make(chan struct{}), silent: make(chan struct{})}, family.Shell(command)
	in, stdin, inErr := os.Pipe()
	stdout, out, outErr := os.Pipe()
	stderr, errs, errsErr := os.Pipe()
	defer closeAll(in, out, errs)
	p.stdin, p.stdout, p.stderr = stdin, stdout, stderr
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, errs
	err := errors.Join(inErr, outErr, errsErr)
	if err == nil {
		p.family, err = family.Start(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	killFamily := sync.OnceFunc(p.family.Kill)
	p.kill = func() {
		killFamily()
		closeAll(stdin, stdout)
	}
	p.unwatch = context.AfterFunc(ctx, p.kill)
	go p.listen(log)
	go func() {
		defer close(p.exited)
		p.exit = "exit status 0"
		if cmd.Wait() != nil {
			p.exit = cmd.ProcessState.String()
		}
		killFamily() // its children would hold the pipes open
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush, and may be closed already
	}
}

// listen logs the standard error, and keeps the line that best says why the server ended.
func (p *process) listen(log logr.Logger) {
	defer close(p.silent)
	const longestLine = 200
	lines := bufio.NewScanner(p.stderr)
	for sawError := false; lines.Scan(); {
		line := strings.TrimSpace(secret.Text(lines.Text()))
		if line == "" {
			continue
		}
		log.Info("the server said", "line", line)
		lower := strings.ToLower(line)
		if isError := strings.Contains(lower, "error:") || strings.HasPrefix(lower, "panic:"); isError || !sawError {
			p.lastWords, sawError = safetext.Clip(line, longestLine), sawError || isError
		}
	}
	_, _ = io.Copy(io.Discard, p.stderr) // after an overlong line, so that the server is not blocked
}

func wait(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}

// ending says how a server whose pipe has broken came to its end.
func (p *process) ending() string {
	if !wait(p.exited) {
		return "it closed its standard input or output"
	}
	if wait(p.silent) && p.lastWords != "" {
		return p.exit + ": " + p.lastWords
	}
	return p.exit
}

// askToEnd closes the input and then sends a signal, as MCP asks of a client.
func (p *process) askToEnd() {
	p.family.Note()
	closeAll(p.stdin)
	if !wait(p.exited) {
		p.family.Terminate()
		wait(p.exited)
	}
}

func (p *process) close() {
	p.unwatch()
	p.kill()
	<-p.exited
	wait(p.silent)
	closeAll(p.stderr)
}
