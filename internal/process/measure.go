package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// A child's peak memory starts at its parent's. So a program is measured by a
// stopwatch: a fresh copy of this executable, which holds no inputs.
const stopwatchArgument = "__stopwatch"

// Usage is what one run of a program cost, from start to exit.
type Usage struct {
	Elapsed   time.Duration
	PeakBytes int64 // 0 if the system does not say
}

// Measure is [Program.Run] with the cost. The executable's main must call [ServeStopwatch].
func (p Program) Measure(ctx context.Context, inputPath string, timeout time.Duration) (output []byte, usage Usage, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, usage, err
	}
	reading := inputPath + ".usage"
	defer os.Remove(reading)
	if output, err = append(Program{self, stopwatchArgument, reading}, p...).Run(ctx, inputPath, timeout); err != nil {
		return nil, usage, err
	}
	figures, err := os.ReadFile(reading)
	if err == nil {
		_, err = fmt.Sscan(string(figures), &usage.Elapsed, &usage.PeakBytes)
	}
	return output, usage, err
}

// ServeStopwatch takes over the process if [Program.Measure] started it.
func ServeStopwatch() {
	if len(os.Args) < 4 || os.Args[1] != stopwatchArgument {
		return
	}
	usage, err := clock(os.Args[3:])
	if err == nil {
		err = os.WriteFile(os.Args[2], fmt.Appendln(nil, int64(usage.Elapsed), usage.PeakBytes), 0o666)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func attached(p Program) *exec.Cmd {
	cmd := exec.Command(p[0], p[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func clockChild(p Program) (Usage, error) {
	cmd, start := attached(p), time.Now()
	if err := cmd.Run(); err != nil {
		return Usage{}, err
	}
	return Usage{time.Since(start), peakBytes(cmd.ProcessState)}, nil
}
