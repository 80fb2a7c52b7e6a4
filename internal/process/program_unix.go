//go:build unix

package process

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// isolate puts a program in a process group of its own, which its children inherit.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killTree(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func killSurvivors(leader *os.Process) { _ = killTree(leader) } // usually there are none

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
