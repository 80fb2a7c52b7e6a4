package gotest

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/algolab/algolab/internal/perf/results"
)

// A shared machine changes speed within a millisecond, so two samples taken one
// after the other differ by a tenth. Here the processes of a round all start at
// once, and are stopped and continued so that each has the core for a millisecond at a time.
// All then meet the same noise, and each sample is still long enough to pay for its
// garbage. A benchmark's clock runs on while it is stopped, and that time is taken off.
const slice = time.Millisecond

// canSlice reports whether there is a core for the switching, beside the one that is shared.
func canSlice() bool {
	_, err := os.Stat("/proc/self/task")
	return err == nil && runtime.NumCPU() > 1
}

// A grant is a slice of time in which a process was allowed to run.
type grant struct{ from, to time.Time }

// inSlices runs all at once, on one core.
func inSlices(ctx context.Context, runs []*run, timeout time.Duration) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	restore, err := startStopped(ctx, runs, timeout*time.Duration(len(runs)))
	defer restore()
	if err != nil {
		return err
	}

	grants, glances := make([][]grant, len(runs)), make([][]glance, len(runs))
	began := time.Now()
	for cycle := 0; slices.ContainsFunc(runs, func(r *run) bool { return !r.hasExited() }); cycle++ {
		// Slices of one length could fall in step with a timer, the kernel's or the benchmark's.
		length := time.Duration(float64(slice) * (0.5 + scatter(cycle)))
		// One that has ended keeps its slice. Each then has an even share throughout,
		// so it hardly matters where in its life a benchmark's timer ran.
		for i, r := range runs {
			from := time.Now()
			signal(r, unix.SIGCONT)
			pause(length)
			g := glanceAt(r)
			grants[i] = append(grants[i], grant{from, time.Now()})
			stop(r, g.runnable)
			glances[i] = append(glances[i], g)
		}
	}
	for i, r := range runs {
		r.cost = time.Since(began) / time.Duration(len(runs))
		if r.err == nil && r.timed() > 0 {
			r.activity = activityWhileTimed(r, glances[i])
			r.rescale(shareOfTimer(r, grants[i]))
		}
	}
	return ctx.Err()
}

// startStopped starts the runs, and keeps this thread off the core that they share until restore is called.
func startStopped(ctx context.Context, runs []*run, timeout time.Duration) (restore func(), err error) {
	var allowed, shared unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return func() {}, err
	}
	restore = func() { _ = unix.SchedSetaffinity(0, &allowed) }
	core := currentCore()
	shared.Set(core)
	others := allowed
	others.Clear(core)
	// Children inherit the cores of the thread that starts them.
	if err := unix.SchedSetaffinity(0, &shared); err != nil {
		return restore, err
	}
	for _, r := range runs {
		if err := r.start(ctx, timeout); err != nil {
			return restore, err
		}
		stop(r, nil)
	}
	return restore, unix.SchedSetaffinity(0, &others)
}

// currentCore is one that the kernel thought fit for work a moment ago.
func currentCore() int {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	return int(core)
}

func signal(r *run, s unix.Signal) {
	if !r.hasExited() {
		_ = unix.Kill(-r.cmd.Process.Pid, s) // it may have just ended
	}
}

// stop signals the busy threads themselves. A signal to the process goes to a
// thread that may be asleep, and would have to wait for the core to pass it on.
func stop(r *run, busyThreads []int) {
	for _, thread := range busyThreads {
		_ = unix.Tgkill(r.cmd.Process.Pid, thread, unix.SIGSTOP)
	}
	signal(r, unix.SIGSTOP)
}

// shareOfTimer returns the part of the benchmark's timed span in which it was allowed to run.
func shareOfTimer(r *run, grants []grant) float64 {
	// The figures were printed during a grant, though they may have been read after it.
	end := r.reported
	for _, t := range slices.Backward(grants) {
		if t.from.Before(end) {
			end = earlier(end, t.to)
			break
		}
	}
	start := end.Add(-r.timed())
	var allowed time.Duration
	for _, t := range grants {
		allowed += max(0, earlier(t.to, end).Sub(later(t.from, start)))
	}
	return float64(allowed) / float64(r.timed())
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

// rescale grants the time by the clock into the time that the benchmark really had.
func (r *run) rescale(share float64) {
	for i, v := range r.sample.Values {
		switch v.Unit {
		case results.Time:
			r.sample.Values[i].Value *= share
		case results.Throughput:
			r.sample.Values[i].Value /= share
		}
	}
}
