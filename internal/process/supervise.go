package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/docker/go-units"
)

const (
	// usageInterval is how often a running program's memory and CPU time are compared with their limits.
	usageInterval = 25 * time.Millisecond
	// lastWords is how long an ended program's children may go on writing its output.
	lastWords = 200 * time.Millisecond
)

// A report is what the stopwatch's process sends back for a job.
type report struct {
	StartError     string
	Output, Errors []byte
	Usage          Usage
	// BadExit is how the program ended, as in "exit status 7", or "" if it succeeded.
	BadExit       string
	EndlessOutput bool
}

// failure names a broken limit in preference to the exit that it caused.
func (r report) failure(limits Limits) error {
	switch {
	case limits.Memory > 0 && r.Usage.PeakBytes > limits.Memory:
		return fmt.Errorf("%w: reached %s, and the limit is %s", ErrMemory, FormatBytes(r.Usage.PeakBytes), FormatBytes(limits.Memory))
	case r.EndlessOutput:
		return fmt.Errorf("%w: stopped after printing %s without end", ErrTimeout, FormatBytes(maxOutput))
	case limits.CPU > 0 && r.Usage.CPU > limits.CPU:
		return fmt.Errorf("%w: no answer within %v of CPU time", ErrTimeout, limits.CPU)
	case limits.CPU > 0 && limits.Time > 0 && r.Usage.Elapsed >= limits.Time:
		return fmt.Errorf("%w: no answer within %v by the clock, in which it used %v of CPU time", ErrTimeout, limits.Time, r.Usage.CPU.Round(time.Millisecond))
	case limits.Time > 0 && r.Usage.Elapsed >= limits.Time:
		return fmt.Errorf("%w: no answer within %v", ErrTimeout, limits.Time)
	case r.BadExit != "":
		return fmt.Errorf("%w: %s", ErrCrash, r.BadExit)
	}
	return nil
}

// FormatBytes writes a size as in "1.5GiB".
func FormatBytes(size int64) string { return units.BytesSize(float64(size)) }

// A guest is a job's process.
type guest struct {
	process *os.Process
	// leader is the first process of the guest's group.
	leader  *os.Process
	started time.Time
}

func launchChild(cmd *exec.Cmd) (guest, error) {
	started := time.Now()
	err := cmd.Start()
	return guest{process: cmd.Process, leader: cmd.Process, started: started}, err
}

// supervise does a job, in the stopwatch's process.
func supervise(ctx context.Context, job Job) (report, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := setStack(job.Limits.Stack); err != nil {
		return report{}, fmt.Errorf("cannot set the stack to %s: %w", FormatBytes(job.Limits.Stack), err)
	}
	cmd := exec.Command(job.Program[0], job.Program[1:]...)
	cmd.Env = append(os.Environ(), job.Env...)
	cmd.SysProcAttr = ownGroup()
	if job.InputPath != "" {
		input, err := os.Open(job.InputPath)
		if err != nil {
			return report{}, err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	output, complaints := &cappedBuffer{full: stop}, &endsBuffer{}
	pipes, err := connect(cmd, output, complaints)
	if err != nil {
		return report{}, err
	}
	g, err := launch(cmd)
	pipes.closeWriters()
	if err != nil {
		pipes.finish()
		return report{}, err
	}
	state, usage, err := g.wait(ctx, job.Limits)
	pipes.awaitEnd(lastWords)
	g.killAll()
	pipes.finish()
	if err != nil {
		return report{}, err
	}
	r := report{Output: output.bytes(), Errors: complaints.bytes(), Usage: usage, EndlessOutput: output.isFull()}
	if !state.Success() {
		r.BadExit = state.String()
	}
	return r, launchFailure(r)
}

// wait kills the guest if ctx ends or a limit is broken first.
func (g guest) wait(ctx context.Context, limits Limits) (state *os.ProcessState, usage Usage, err error) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		state, err = g.process.Wait()
		usage.Elapsed = time.Since(g.started)
	}()
	seen := enforce(ctx, limits, ended)
	select {
	case <-ended:
	default:
		_ = killGroup(g.leader)
		_ = g.process.Kill() // it may have left its group
		<-ended
	}
	if err == nil {
		usage.PeakBytes, usage.CPU = max(seen.PeakBytes, peakBytes(state)), max(seen.CPU, state.UserTime()+state.SystemTime())
	}
	return state, usage, err
}

// enforce returns when the guest has ended or must be killed, with the most that it saw it use.
func enforce(ctx context.Context, limits Limits, ended <-chan struct{}) (seen Usage) {
	var timeUp, check <-chan time.Time
	if limits.Time > 0 {
		timeUp = time.After(limits.Time)
	}
	if limits.Memory > 0 || limits.CPU > 0 {
		check = time.Tick(usageInterval)
	}
	for (limits.Memory == 0 || seen.PeakBytes <= limits.Memory) && (limits.CPU == 0 || seen.CPU <= limits.CPU) {
		select {
		case <-check:
			now := usageOfDescendants()
			seen.PeakBytes, seen.CPU = max(seen.PeakBytes, now.PeakBytes), max(seen.CPU, now.CPU)
		case <-timeUp:
			return seen
		case <-ctx.Done():
			return seen
		case <-ended:
			return seen
		}
	}
	return seen
}
