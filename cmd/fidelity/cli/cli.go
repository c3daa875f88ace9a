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
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"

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
	measures       measures

	mu         sync.Mutex // guards stderr and statusLine
	statusLine bool       // the terminal's last line shows progress
}

// log returns the logger that -v asks for: level 0 with one -v, and one more with each.
func (a *app) log() logr.Logger {
	if a.verbosity == 0 {
		return logr.Discard()
	}
	return a.logWithErrors()
}

// logWithErrors is log, except that it tells of errors without -v too.
func (a *app) logWithErrors() logr.Logger {
	return funcr.New(func(prefix, args string) { a.say(strings.TrimSpace(prefix + " " + plainLogLine(args))) },
		funcr.Options{Verbosity: a.verbosity - 1, LogInfoLevel: new("")})
}

// logMember is one name and value as funcr writes them.
var logMember = regexp.MustCompile(`"([^"]*)"=("(?:[^"\\]|\\.)*"|\S*)`)

// plainLogLine turns "msg"="judged a probe" "steps"=3 into: judged a probe steps=3.
func plainLogLine(args string) string {
	return logMember.ReplaceAllStringFunc(args, func(member string) string {
		found := logMember.FindStringSubmatch(member)
		if message, err := strconv.Unquote(found[2]); found[1] == "msg" && err == nil {
			return message
		}
		return found[1] + "=" + found[2]
	})
}

// warn tells of something that changes neither the report nor the exit status.
func (a *app) warn(format string, args ...any) { a.say("warning: " + fmt.Sprintf(format, args...)) }

// say writes one line to standard error. Any goroutine may call it.
func (a *app) say(line string) {
	a.showStatus("")
	a.mu.Lock()
	defer a.mu.Unlock()
	_, _ = fmt.Fprintln(a.stderr, "fidelity:", printable(line)) // there is nowhere to report a failure
}

// sayAll gives each of the errors that err joins a line.
func (a *app) sayAll(err error) {
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		a.say(line)
	}
}

// showStatus replaces the progress line, or with "" removes it.
func (a *app) showStatus(line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.statusLine || line != "" {
		_, _ = fmt.Fprint(a.stderr, "\r\x1b[K", line)
	}
	a.statusLine = line != ""
}

// printable keeps file names and recorded text in a message from commanding the terminal.
func printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if strconv.IsGraphic(r) || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
