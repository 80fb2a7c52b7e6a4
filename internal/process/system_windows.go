package process

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// killSurvivors cannot find the children of a process that has ended.
func killSurvivors(*os.Process) {}

func remover(dir string) (remove func(), err error) {
	return func() { os.RemoveAll(dir) }, nil
}

// LargestStack returns 0, as a Windows program's stack is fixed when it is linked.
func LargestStack() int64 { return 0 }

func setStack(int64) error { return nil }

// peakBytes is not known once a process has ended.
func peakBytes(*os.ProcessState) int64 { return 0 }

// Shell is [Command] for a line of the system's shell. It quotes the line itself, as cmd does not read the quoting of os/exec.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd")
	cmd.SysProcAttr.CmdLine = `cmd /S /C "` + line + `"`
	return cmd
}
