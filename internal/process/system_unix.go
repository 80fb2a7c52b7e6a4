//go:build unix

package process

import (
	"context"
	"errors"
	"math"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// ownGroup puts a child in a new process group, which its own children inherit.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) error {
	err := syscall.Kill(-leader.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

func killSurvivors(leader *os.Process) { _ = killGroup(leader) } // usually there are none

// removeAtEndOfInput tries twice, as a folder may be read-only, or a dying child still writing to it.
const removeAtEndOfInput = `trap '' HUP INT TERM; read -r _; rm -rf -- "$1" || { chmod -R u+rwx "$1"; sleep 1; rm -rf -- "$1"; }`

// remover starts a shell that removes dir when a pipe from this process closes.
// The result closes the pipe, and so does the kernel when this process ends.
func remover(dir string) (remove func(), err error) {
	shell := exec.Command("/bin/sh", "-c", removeAtEndOfInput, "sh", dir)
	shell.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of signals to our group
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- shell.Wait() }()
	return func() {
		pipe.Close()
		if <-ended != nil {
			os.RemoveAll(dir)
		}
	}, nil
}

// LargestStack returns the most bytes of stack that a program can be given, or 0
// if the system has no way to set it.
func LargestStack() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) != nil {
		return 0
	}
	return int64(min(limit.Max, math.MaxInt64))
}

// setStack sets the stack of the children that this process starts from now on.
func setStack(size int64) error {
	if size == 0 {
		return nil
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_STACK, &limit); err != nil {
		return err
	}
	setLimit(&limit.Cur, size)
	return syscall.Setrlimit(syscall.RLIMIT_STACK, &limit)
}

// setLimit allows for systems that differ on whether a limit is signed.
func setLimit[Limit int64 | uint64](limit *Limit, size int64) { *limit = Limit(size) }

func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

// Shell is [Command] for a line of the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd { return Command(ctx, "sh", "-c", line) }
