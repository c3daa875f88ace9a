package mcpcommand

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func shell(command string) *exec.Cmd {
	interpreter := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	cmd := exec.Command(interpreter)
	// cmd.exe does not undo the quoting that Go gives arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(interpreter) + ` /d /s /c "` + command + `"`}
	return cmd
}

// A family is a job object. Its processes end when its handle is closed, even if we crash.
type family struct{ job windows.Handle }

func startFamily(cmd *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job}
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
		f.kill()
		return nil, err
	}
	return f, nil
}

func (f *family) adopt(process *os.Process) error {
	var assigned error
	err := process.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(f.job, windows.Handle(handle)) })
	return errors.Join(err, assigned)
}

// note and terminate do nothing: a job knows its members, and Windows has no signal that asks one to end.
func (*family) note()      {}
func (*family) terminate() {}

func (f *family) kill() { _ = windows.CloseHandle(f.job) } // the handle is valid, and closed once
