// Package cli is fidelity's command line: flags in, library calls, exit status out.
// Import it to get the whole command with stages, passes, checks, flags and environments of your own.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/fidelity/fidelity/cmd/fidelity/internal/atomicfile"
)

const (
	statusOK         = 0
	statusFailed     = 1 // a gate failed, or the two sides differ
	statusError      = 2 // bad usage, unreadable input or unwritable output
	statusSignalBase = 128
)

// errFailed ends a command with status 1 and no message: its report says why.
var errFailed = errors.New("a gate failed or the two sides differ")

// stopGrace is how long a command has to tidy up after a signal.
const stopGrace = 700 * time.Millisecond

// Main runs the command line on the process's arguments and streams, and exits. It also handles signals,
// and paces the garbage collector.
func Main(ext Extensions) {
	paceCollector()
	// With a handler, a closed pipe is a write's error and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		stop := stopped{(<-signals).(syscall.Signal)}
		cancel(stop)
		time.Sleep(stopGrace) // a blocked read cannot be cancelled
		if endsByItself.Load() {
			<-signals
		}
		atomicfile.DiscardAll()
		_, _ = fmt.Fprintln(os.Stderr, "fidelity:", stop)
		os.Exit(stop.status())
	}()
	os.Exit(Run(ctx, ext, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Run runs one command line, less the program's name, and returns its exit status.
func Run(ctx context.Context, ext Extensions, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{ext: ext, stdin: stdin, stdout: stdout, stderr: stderr}
	root, err := a.extendedCommand()
	if err != nil {
		a.sayAll(err)
		return statusError
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	cmd, err := root.ExecuteContextC(ctx)

	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	var stop stopped
	switch {
	case err == nil:
		return statusOK
	case errors.As(context.Cause(ctx), &stop):
		a.say(stop.Error())
		return stop.status()
	case errors.Is(err, errFailed):
		return statusFailed
	case errors.Is(err, errClosedPipe):
		return stopped{syscall.SIGPIPE}.status()
	case cmd.Name() == reaName:
		return a.failAsREA(err)
	}
	a.sayAll(err)
	if errors.As(err, new(usageError)) {
		a.say(fmt.Sprintf("run '%s --help' for usage", cmd.CommandPath()))
	}
	return statusError
}

// stopped is the cause of a run that a signal ended.
type stopped struct{ signal syscall.Signal }

func (s stopped) Error() string { return "stopped: " + s.signal.String() }
func (s stopped) status() int   { return statusSignalBase + int(s.signal) }

// A usageError is a fault in the command line, not in a file.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An app is what all commands share.
type app struct {
	ext            Extensions
	stdin          io.Reader
	stdout, stderr io.Writer
	ownFlags       []*flag.Flag
	verbosity      int
	config         string // the path of --config, or ""
	measures       measures

	mu         sync.Mutex // guards stderr and statusLine
	statusLine bool       // the terminal's last line shows progress
}
