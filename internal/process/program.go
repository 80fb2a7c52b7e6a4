// Package process runs other people's solutions, and makes sure that they end.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// The ways in which a run fails, apart from a wrong answer.
var (
	ErrCrash   = errors.New("crash")
	ErrTimeout = errors.New("time-out")
)

const (
	// mostOutput is more than any answer within the limits, and ends a program that prints for ever.
	mostOutput = 256 << 20
	mostErrors = 2 << 10
)

// A Program is a command line that needs no shell.
type Program []string

// Run gives the program a file as standard input, and returns its standard
// output. Whatever happens, the program and its children have ended by then.
func (p Program) Run(ctx context.Context, inputPath string, timeout time.Duration) ([]byte, error) {
	input, err := os.Open(inputPath)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	output, complaints := &capped{most: mostOutput, full: cancel}, &capped{most: mostErrors, full: func() {}}
	cmd := Command(limited, p[0], p[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, complaints
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	err = cmd.Wait()
	KillSurvivors(cmd)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output.kept.Bytes(), nil
	case output.kept.Len() == mostOutput:
		return nil, fmt.Errorf("%w: stopped after printing %d MiB without end", ErrTimeout, mostOutput>>20)
	case limited.Err() != nil:
		return nil, fmt.Errorf("%w: no answer within %v", ErrTimeout, timeout)
	case complaints.kept.Len() > 0:
		return nil, fmt.Errorf("%w: %v, after saying %.300q", ErrCrash, err, strings.TrimSpace(complaints.kept.String()))
	}
	return nil, fmt.Errorf("%w: %v", ErrCrash, err)
}

// capped keeps the first bytes written to it.
type capped struct {
	kept bytes.Buffer
	most int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	if c.kept.Write(p[:min(len(p), c.most-c.kept.Len())]); c.kept.Len() == c.most {
		c.full()
	}
	return len(p), nil
}
