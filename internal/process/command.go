package process

import (
	"context"
	"os/exec"
	"time"
)

// lingering is how long an ended command's children may hold its output open.
const lingering = 2 * time.Second

// Command is [exec.CommandContext] for a child that must not outlive its use.
// The child leads a process group of its own, so Ctrl-C does not reach it. The whole
// group is killed when ctx ends. On Linux the child also dies when this process does.
//
// Linux ties the child to the thread that started it. So do not start it from a
// goroutine that will end while locked by [runtime.LockOSThread].
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = ownGroup()
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = lingering
	return cmd
}

// KillSurvivors kills whatever a [Command] started and left running. Call it right after Wait.
func KillSurvivors(cmd *exec.Cmd) {
	if cmd.Process != nil {
		killSurvivors(cmd.Process)
	}
}
