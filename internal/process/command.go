package process

import (
	"context"
	"crypto/rand"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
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

// MarkDescendants gives a command a variable that only its descendants inherit. Call it once Env is set.
// On Linux, the result kills them, even those that have left the process group that [KillSurvivors] reaches.
func MarkDescendants(cmd *exec.Cmd) (kill func()) {
	mark := "ALGOLAB_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Env, mark)
	return func() { killMarked(mark) }
}

// SplitWords splits a command line as a POSIX shell does. On Windows a backslash is part of a path, and escapes nothing.
func SplitWords(line string) ([]string, error) { return splitWords(line, runtime.GOOS == "windows") }

func splitWords(line string, keepsBackslashes bool) ([]string, error) {
	if keepsBackslashes {
		line = strings.ReplaceAll(line, `\`, "\x00") // which no argument can hold
	}
	words, err := shellquote.Split(line)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return words, err
}
