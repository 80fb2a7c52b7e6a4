package cmdline

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/algolab/algolab/internal/cli/command"
)

// Interruptible returns a context that Ctrl-C, SIGTERM or a closed terminal cancels.
// A second signal ends the process.
func Interruptible(ctx context.Context) context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx
}

// IsTerminal reports whether a person is watching file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// CheckOutput refuses to send HTML to a terminal, or to write over an input.
// An empty path, or "-", means standard output.
func CheckOutput(path, format string, inputs ...string) error {
	if command.IsStandard(path) {
		if format == "html" && IsTerminal(os.Stdout) {
			return command.Usagef("HTML is not for a terminal; give -o FILE or another -format")
		}
		return nil
	}
	for _, input := range inputs {
		in, inErr := os.Stat(input)
		if out, outErr := os.Stat(path); inErr == nil && outErr == nil && os.SameFile(in, out) {
			return command.Usagef("-o %s would overwrite an input", path)
		}
	}
	return nil
}

// WriteOutput writes to a path that [CheckOutput] has passed. If it fails, a file that was there is unchanged.
func WriteOutput(path string, contents []byte) error {
	if !command.IsStandard(path) {
		return replaceFile(path, contents)
	}
	_, err := os.Stdout.Write(contents)
	return err
}
