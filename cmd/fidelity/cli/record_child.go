package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"
)

const (
	// proxyVariable gives a recorded command the proxy's address.
	proxyVariable = "FIDELITY_URL"
	// childGrace is how long that command has to end after a signal, before it is killed.
	childGrace = 10 * time.Second
)

// endsByItself is set by a command that needs longer than stopGrace to end. Only a second signal then cuts it off.
var endsByItself atomic.Bool

// An exitStatus ends a command with that status and no message.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// runRecorded runs a command on the process's own streams, and returns its status as a shell would.
// When ctx ends, the command gets the signal that ended it, or else SIGTERM.
func (a *app) runRecorded(ctx context.Context, command []string, proxy string) exitStatus {
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Env = append(os.Environ(), proxyVariable+"="+proxy)
	child.Stdin, child.Stdout, child.Stderr = a.stdin, a.stdout, a.stderr
	child.WaitDelay = childGrace
	child.Cancel = func() error {
		stop := stopped{syscall.SIGTERM}
		errors.As(context.Cause(ctx), &stop)
		if input, ok := a.stdin.(*os.File); ok && stop.signal == syscall.SIGINT && term.IsTerminal(int(input.Fd())) {
			return nil // Ctrl-C has reached it too, and many programs take a second as an order to quit at once.
		}
		return child.Process.Signal(stop.signal)
	}
	err := child.Run()
	if child.ProcessState == nil {
		a.sayAll(err)
		return statusError
	}
	if wait, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return exitStatus(stopped{wait.Signal()}.status())
	}
	return exitStatus(child.ProcessState.ExitCode())
}
