// Package command holds what the commands share: exit codes, -version, and how
// errors and files are handled.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
)

// Exit codes.
const (
	Failure     = 1 // bad input or a failed write; for lab, a wrong answer or a regression
	BadUsage    = 2
	CannotJudge = 3
	Interrupted = 130
)

type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

// WithCode makes err, unless it is nil, end the command with an exit code.
func WithCode(code int, err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, code}
}

// Usagef returns an error of bad usage.
func Usagef(format string, args ...any) error { return WithCode(BadUsage, fmt.Errorf(format, args...)) }

// Run runs a command on the process's arguments and returns its exit code, which
// is otherwise for an error that carries none.
func Run(ctx context.Context, root *cli.Command, otherwise int) int {
	root.Flags = append(root.Flags, &cli.BoolFlag{Name: "version", Usage: "print the version", HideDefault: true})
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {}
	adopt(root)
	return ExitCode(root.Name, root.Run(ctx, os.Args), otherwise)
}

// ExitCode prints a command's error, if it has one, and returns the exit code for it.
func ExitCode(name string, err error, otherwise int) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintf(os.Stderr, "%s: interrupted\n", name)
		return Interrupted
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if _, fromParser := errors.AsType[cli.ExitCoder](err); fromParser || errors.Is(err, problem.ErrArgument) {
		return BadUsage
	}
	return otherwise
}

func adopt(c *cli.Command) {
	c.HideHelpCommand, c.DisableSliceFlagSeparator = true, true
	c.OnUsageError = func(_ context.Context, c *cli.Command, err error, _ bool) error {
		return Usagef("%w; see %s -h", err, c.FullName())
	}
	action := c.Action
	c.Action = func(ctx context.Context, c *cli.Command) error {
		if c.Bool("version") {
			_, err := fmt.Println(c.Root().Name, Version())
			return err
		}
		return action(ctx, c)
	}
	for _, sub := range c.Commands {
		adopt(sub)
	}
}

// Arguments returns the command's arguments, padded to most with empty strings.
func Arguments(c *cli.Command, least, most int) ([]string, error) {
	args := c.Args().Slice()
	if len(args) < least || len(args) > most {
		return nil, Usagef("usage: %s %s; see %[1]s -h", c.FullName(), c.ArgsUsage)
	}
	return append(args, make([]string, most-len(args))...), nil
}

// Stdin is what messages call standard input.
const Stdin = "stdin"

func isStandard(path string) bool { return path == "" || path == "-" }

// Open opens a file, or standard input for "" or "-", and returns its name for messages.
func Open(path string) (file *os.File, name string, err error) {
	if isStandard(path) {
		return os.Stdin, Stdin, nil
	}
	file, err = os.Open(path)
	return file, path, err
}

// ReadFile is [Open] for the whole contents.
func ReadFile(path string) (contents []byte, name string, err error) {
	file, name, err := Open(path)
	if err != nil {
		return nil, "", err
	}
	if file != os.Stdin {
		defer file.Close()
	}
	contents, err = io.ReadAll(file)
	return contents, name, err
}

// ReadOptions returns options that name a file and print notes on standard error.
func ReadOptions(command, file string) problem.ReadOptions {
	return problem.ReadOptions{Name: file, Note: func(remark string) {
		fmt.Fprintf(os.Stderr, "%s: note: %s\n", command, remark)
	}}
}

// Choice returns the value of a flag that must be one of the known ones.
func Choice(c *cli.Command, flag string, known ...string) (string, error) {
	return problem.Find(flag, c.String(flag), known, func(name string) string { return name })
}
