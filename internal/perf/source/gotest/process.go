package gotest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/process"
)

// A Selection is the flags of go test that say what to run.
type Selection struct {
	Bench, Skip string
	// Iterations, if not 0, is the count of -benchtime Nx. A benchmark may not be able to do more.
	Iterations int
	// Rivals, if not empty, tells package bench/rivals what to do. Otherwise it checks answers in a listing, and relies on that afterwards.
	Rivals string
}

// A Launch says how to start a test binary.
type Launch struct {
	Selection
	Binary string
	// Procs is GOMAXPROCS. Unless ForceProcs is set, the side's environment or its TestMain may change it.
	Procs      int
	ForceProcs bool
	// Timeout is how long the process may take to reach the next benchmark, or to run one.
	Timeout time.Duration
	// Flags are more for the test binary.
	Flags    []string
	logReads bool
}

// A Process is a running test binary. It goes through its benchmarks in
// the order of go test, and before each it waits to be told whether to run it.
type Process struct {
	// At is the benchmark before which it waits, or "" if it has ended.
	At string
	// Timeout starts as the launch's.
	Timeout time.Duration

	cmd      *exec.Cmd
	cancel   context.CancelFunc
	commands io.WriteCloser
	output   *output
	// exit is set before the channel of the output's events is closed.
	exit error
}

// start returns a process that has yet to reach its first benchmark. It must be closed.
func (p *Package) start(ctx context.Context, l Launch) (*Process, error) {
	ctx, cancel := context.WithCancel(ctx)
	args := []string{"-test.run=^$", "-test.benchmem", "-test.bench=" + l.Bench}
	if l.Skip != "" {
		args = append(args, "-test.skip="+l.Skip)
	}
	procs := strconv.Itoa(l.Procs)
	if l.ForceProcs {
		args = append(args, "-test.cpu="+procs)
	}
	cmd := p.Builder.Command(ctx, p.Dir, l.Binary, slices.Concat(args, l.Flags, p.Builder.TestFlags)...)
	// Left to itself, the runtime would lower GOMAXPROCS once the process is held to one core.
	if _, hasOwn := p.Builder.setting("GOMAXPROCS"); l.ForceProcs || !hasOwn {
		cmd.Env = append(cmd.Env, "GOMAXPROCS="+procs)
	}
	marker := rand.Text()
	cmd.Env = append(cmd.Env, "ALGOLAB_MARKER="+marker, "ALGOLAB_RIVALS="+cmp.Or(l.Rivals, "checked"))
	if l.logReads {
		cmd.Env = append(cmd.Env, "ALGOLAB_READS=1")
	}
	started := &Process{cmd: cmd, cancel: cancel, Timeout: l.Timeout, output: newOutput(marker, p.Builder.Redactor)}
	killDescendants := process.MarkDescendants(cmd)
	cmd.Stdout, cmd.Stderr = started.output, started.output
	var err error
	if started.commands, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	go started.wait(killDescendants)
	return started, nil
}

func (p *Process) wait(killDescendants func()) {
	// A child of the benchmark's own may keep the output open, which is no failure.
	if err := p.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		p.exit = err
	}
	process.KillSurvivors(p.cmd)
	killDescendants()
	close(p.output.events)
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Close skips the benchmarks that are left, and waits while the tests clean up.
func (p *Process) Close() {
	p.commands.Close()
	for {
		if _, err := p.next(); err != nil {
			break
		}
	}
	p.cancel()
}

// errEnded means that the process has run out of benchmarks.
var errEnded = errors.New("it ended the process")

// next returns what the process does next. An error means that it has ended.
func (p *Process) next() (event, error) {
	p.At = ""
	timer := time.NewTimer(p.Timeout)
	defer timer.Stop()
	select {
	case e, running := <-p.output.events:
		switch {
		case running:
			p.At = e.reached
			return e, nil
		case p.exit != nil:
			return event{}, errors.New(p.output.explain(p.exit))
		}
		return event{}, errEnded
	case <-timer.C:
		p.cancel()
		for range p.output.events {
		}
		return event{}, errors.New(TimeoutReason(p.Timeout))
	}
}

// TimeoutReason says why a benchmark that took too long has failed.
func TimeoutReason(timeout time.Duration) string {
	return fmt.Sprintf("%s %v, so it was stopped; if it is only slow, raise -timeout", results.NoResultWithin, timeout)
}

// A Length says how long to run a benchmark: a number of iterations, or else about some time. The zero Length skips it.
type Length struct {
	Iterations int
	Time       time.Duration
	// nsPerOp is an estimate, from which RunParallel gets the grain that it has under go test.
	nsPerOp float64
}

var once = Length{Iterations: 1}

// send answers a process that waits before a benchmark.
func (p *Process) send(l Length) {
	_, _ = fmt.Fprintf(p.commands, "%d %d %g\n", l.Iterations, l.Time, l.nsPerOp) // next reports a process that has ended
}

// A Read is a file or folder that a benchmark opened or looked for, or a program that it started.
type Read struct {
	// Path is absolute.
	Path    string
	Program bool
}

func newRead(directoryAndPath string, program bool) Read {
	directory, path, _ := strings.Cut(directoryAndPath, "\x00")
	if !filepath.IsAbs(path) {
		path = filepath.Join(directory, path)
	}
	return Read{filepath.Clean(path), program}
}
