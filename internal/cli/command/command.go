// Package command holds what the commands share: exit codes, the version, and how
// errors and files are handled. It is light enough for solve.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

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
	if errors.Is(err, problem.ErrArgument) {
		return BadUsage
	}
	return otherwise
}

// Stdin is what messages call standard input.
const Stdin = "stdin"

// IsStandard reports whether a path stands for standard input or output.
func IsStandard(path string) bool { return path == "" || path == "-" }

// Open opens a file, or standard input for "" or "-", and returns its name for messages.
func Open(path string) (file *os.File, name string, err error) {
	if IsStandard(path) {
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
