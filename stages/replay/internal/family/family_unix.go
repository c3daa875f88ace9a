//go:build unix

package family

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Shell returns a command line as the system's shell runs it.
func Shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// A Family is a process group, and the descendants that were seen, in case they have left it.
type Family struct {
	leader int

	mu     sync.Mutex
	seen   map[int]*os.Process
	killed bool
}

// Start starts a command as the head of a new Family.
func Start(cmd *exec.Cmd) (*Family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Family{leader: cmd.Process.Pid, seen: map[int]*os.Process{}}, nil
}

// Note looks for descendants while their parents live to show them. Only Linux lists them.
func (f *Family) Note() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.killed {
		f.noteChildren(f.leader)
	}
}

func (f *Family) noteChildren(parent int) {
	lists, _ := filepath.Glob("/proc/" + strconv.Itoa(parent) + "/task/*/children") // the pattern is valid
	for _, list := range lists {
		text, _ := os.ReadFile(list) // empty if the thread has ended
		for field := range strings.FieldsSeq(string(text)) {
			pid, err := strconv.Atoi(field)
			if err != nil {
				continue
			}
			if f.seen[pid] == nil {
				// A handle, which cannot come to mean a later process of the same number. It never fails on Unix.
				f.seen[pid], _ = os.FindProcess(pid)
			}
			f.noteChildren(pid)
		}
	}
}

// Terminate asks the group to end. Here and in Kill, an error means that nobody is left.
func (f *Family) Terminate() { _ = syscall.Kill(-f.leader, syscall.SIGTERM) }

// Kill ends every member at once. Call it at most once.
func (f *Family) Kill() {
	f.Note()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.killed = true
	_ = syscall.Kill(-f.leader, syscall.SIGKILL)
	for _, descendant := range f.seen {
		_ = descendant.Kill()
		_ = descendant.Release()
	}
}
