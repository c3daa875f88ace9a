//go:build unix

package mcpcommand

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

func shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// A family is a process group, and the descendants that were seen, in case they have left it.
type family struct {
	leader int

	mu     sync.Mutex
	seen   map[int]*os.Process
	killed bool
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid, seen: map[int]*os.Process{}}, nil
}

// note looks for descendants while their parents live to show them. Only Linux lists them.
func (f *family) note() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.killed {
		f.noteChildren(f.leader)
	}
}

func (f *family) noteChildren(parent int) {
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

// terminate asks the group to end. Here and in kill, an error means that nobody is left.
func (f *family) terminate() { _ = syscall.Kill(-f.leader, syscall.SIGTERM) }

func (f *family) kill() {
	f.note()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.killed = true
	_ = syscall.Kill(-f.leader, syscall.SIGKILL)
	for _, descendant := range f.seen {
		_ = descendant.Kill()
		_ = descendant.Release()
	}
}
