package process

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

const (
	stopwatchName     = "stopwatch"
	stopwatchArgument = "__stopwatch"
)

// A Stopwatch runs programs, one at a time, from a fresh copy of this executable.
// The copy is there for two reasons. A child's peak memory starts at its parent's,
// and the copy holds no inputs. And the copy sees its pipe close if this process is
// killed, and then ends the program with all its children.
type Stopwatch struct {
	ctx     context.Context
	cmd     *exec.Cmd
	pipe    io.Closer
	jobs    *gob.Encoder
	reports *gob.Decoder
}

// A Job is one run of a program.
type Job struct {
	Program Program
	// InputPath is the file for standard input, or "" for none.
	InputPath string
	// Env has variables to add, each as NAME=VALUE.
	Env    []string
	Limits Limits
}

// StartStopwatch returns a stopwatch that works until it is closed or ctx ends.
// The executable's main must call [ServeStopwatch].
func StartStopwatch(ctx context.Context) (*Stopwatch, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, stopwatchArgument)
	cmd.Args[0] = stopwatchName
	cmd.SysProcAttr = ownGroup()
	cmd.Stderr = os.Stderr
	jobs, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	reports, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Cancel = jobs.Close
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Stopwatch{ctx, cmd, jobs, gob.NewEncoder(jobs), gob.NewDecoder(reports)}, nil
}

// Run returns once the program and its children have ended. An error means that
// the program could not be tried, or that the stopwatch's context ended.
func (s *Stopwatch) Run(job Job) (Result, error) {
	var r report
	err := s.jobs.Encode(job)
	if err == nil {
		err = s.reports.Decode(&r)
	}
	switch {
	case s.ctx.Err() != nil:
		return Result{}, s.ctx.Err()
	case err != nil:
		return Result{}, fmt.Errorf("the process that measures %s has ended: %w", job.Program[0], err)
	case r.StartError != "":
		return Result{}, errors.New(r.StartError)
	}
	return Result{r.Output, r.Errors, r.Usage, r.failure(job.Limits)}, nil
}

// Close ends the stopwatch's process.
func (s *Stopwatch) Close() {
	s.pipe.Close()
	_ = s.cmd.Wait() // Run has reported any failure that mattered
}

// ServeStopwatch takes over the process if [StartStopwatch] started it.
func ServeStopwatch() {
	if len(os.Args) != 2 || os.Args[1] != stopwatchArgument {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	jobs := make(chan Job)
	go func() {
		defer stop()
		receiveJobs(jobs)
	}()
	reports := gob.NewEncoder(os.Stdout)
	for {
		select {
		case <-ctx.Done():
			os.Exit(0)
		case job := <-jobs:
			r, err := supervise(ctx, job)
			if err != nil {
				r.StartError = err.Error()
			}
			if ctx.Err() != nil || reports.Encode(r) != nil {
				os.Exit(0)
			}
		}
	}
}

// receiveJobs returns when the other end of the pipe is closed.
func receiveJobs(jobs chan<- Job) {
	decoder := gob.NewDecoder(os.Stdin)
	for {
		var job Job
		if decoder.Decode(&job) != nil {
			return
		}
		jobs <- job
	}
}
