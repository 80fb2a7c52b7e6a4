package sample

import (
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// probeInterval gives a sample some tens of probes.
const probeInterval = time.Millisecond

// A probe is which of a process's threads could run at some moment.
type probe struct {
	at       time.Time
	runnable []int
}

// watch probes a process until stop is called, which sums up the probes that fell within a result.
func watch(pid int) (stop func(*gotest.Result) activity) {
	before := threadTimes(pid)
	stopped, taken := make(chan struct{}), make(chan []probe)
	go func() {
		var probes []probe
		for {
			select {
			case <-stopped:
				taken <- probes
				return
			case <-time.After(probeInterval):
				probes = append(probes, takeProbe(pid))
			}
		}
	}()
	return func(r *gotest.Result) activity {
		close(stopped)
		probes := <-taken
		if r == nil {
			return activity{}
		}
		return activityIn(r, probes, busyThreads(before, threadTimes(pid)))
	}
}

func takeProbe(pid int) probe {
	runnable := runnableThreads(pid)
	if len(runnable) == 0 { // threads are read one by one, and the work may have passed from a later one to an earlier
		runnable = runnableThreads(pid)
	}
	return probe{time.Now(), runnable}
}

func busyThreads(before, after map[int]time.Duration) map[int]bool {
	var total time.Duration
	for thread, ran := range after {
		total += ran - before[thread]
	}
	busy := map[int]bool{}
	// Where there are many, none has a large share.
	least := total.Seconds() * min(minThreadShare, 0.5/float64(len(after)))
	for thread, ran := range after {
		busy[thread] = (ran - before[thread]).Seconds() >= least
	}
	return busy
}

func activityIn(r *gotest.Result, probes []probe, busy map[int]bool) activity {
	a := activity{clock: r.Ended.Sub(r.Began), cpu: r.CPU, mayCollect: r.AllocatedBytes >= minCollectedBytes}
	for _, p := range probes {
		if p.at.Before(r.Began.Add(probeInterval)) || p.at.After(r.Ended) {
			continue
		}
		busyAndRunnable := 0
		for _, thread := range p.runnable {
			if busy[thread] {
				busyAndRunnable++
			}
		}
		a.probes++
		if len(p.runnable) == 0 {
			a.idleProbes++
		} else if busyAndRunnable > 1 {
			a.parallelProbes++
		}
	}
	return a
}
