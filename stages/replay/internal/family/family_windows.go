package family

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Shell returns a command line as the system's shell runs it.
func Shell(command string) *exec.Cmd {
	interpreter := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	cmd := exec.Command(interpreter)
	// cmd.exe does not undo the quoting that Go gives arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(interpreter) + ` /d /s /c "` + command + `"`}
	return cmd
}

// A Family is a job object. Its processes end when its handle is closed, even if we crash.
type Family struct{ job windows.Handle }

// Start starts a command as the head of a new Family.
func Start(cmd *exec.Cmd) (*Family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &Family{job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		err = f.adopt(cmd.Process)
		if err != nil {
			err = errors.Join(err, cmd.Process.Kill(), cmd.Process.Release())
		}
	}
	if err != nil {
		f.Kill()
		return nil, err
	}
	return f, nil
}

func (f *Family) adopt(process *os.Process) error {
	var assigned error
	err := process.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(f.job, windows.Handle(handle)) })
	return errors.Join(err, assigned)
}

// Note does nothing: a job knows its members.
func (*Family) Note() {}

// Terminate does nothing: Windows has no signal that asks a process to end.
func (*Family) Terminate() {}

// Kill ends every member at once. Call it at most once.
func (f *Family) Kill() { _ = windows.CloseHandle(f.job) } // the handle is valid, and closed once
