//go:build ignore

package testing

import "time"

// labTimer follows the timer of the benchmark that is running.
var labTimer struct {
	// began is when the timer first ran after its last reset, and stopped when it last stopped.
	began, stopped  time.Time
	cpu, cpuAtStart time.Duration

	pauses               int
	paused, longestPause time.Duration

	// heapBefore is the live heap before the function of the benchmark first ran.
	heapBefore uint64

	goal                      time.Duration
	usesLoop, usesRunParallel bool
}

// labTimerStarts is also called when a timer that is on is reset.
func (b *B) labTimerStarts() {
	t := &labTimer
	if t.heapBefore == 0 { // package testing has just collected, and read this
		t.heapBefore = memStats.HeapAlloc
	}
	now := time.Now()
	if b.timerOn || t.began.IsZero() {
		t.began = now
	} else {
		pause := now.Sub(t.stopped)
		t.pauses++
		t.paused += pause
		if pause > t.longestPause {
			t.longestPause = pause
		}
	}
	t.cpuAtStart = labCPUTime()
	labCountersStart()
}

func (b *B) labTimerStops() {
	labCountersStop()
	labTimer.cpu += labCPUTime() - labTimer.cpuAtStart
	labTimer.stopped = time.Now()
}

func (b *B) labTimerResets() {
	t := &labTimer
	t.began = time.Time{}
	t.cpu, t.pauses, t.paused, t.longestPause = 0, 0, 0, 0
	labCountersReset()
}

// labLoopPlans lowers the goal of b.Loop's own ramp, so that it includes the time for which the timer is stopped.
func (b *B) labLoopPlans() {
	t := &labTimer
	if t.usesLoop && t.goal > 0 && t.paused > 0 {
		timedShare := 1 - float64(t.paused)/float64(time.Since(t.began))
		b.benchTime.d = time.Duration(float64(t.goal) * timedShare)
	}
	t.usesLoop = true
}

// labRampUp raises b.N until a run lasts for the goal. Unlike go test, it counts the
// pauses of the timer, but for the longest, which may be the set-up.
func (b *B) labRampUp(goal time.Duration, returned *bool) {
	const maxGrowth, maxIterations = 100, 1e9 // as for go test
	// A brief run that was mostly off its core may have lost it to another program, and says little. A benchmark that waits pays for the retries.
	const brief = 100 * time.Millisecond
	retries := 2
	t := &labTimer
	for !t.usesLoop && *returned && !b.failed && b.N < maxIterations {
		length := b.duration + t.paused - t.longestPause
		if length >= goal {
			if retries == 0 || length > brief || t.cpu == 0 || 2*t.cpu > b.duration {
				break
			}
			retries--
		}
		if b.N == 1 {
			length += t.longestPause // one iteration cannot tell
		}
		n := 1.2 * float64(b.N) * float64(goal) / float64(length+1)
		for _, limit := range []float64{maxGrowth * float64(b.N), maxIterations} {
			if n > limit {
				n = limit
			}
		}
		b.benchTime = durationOrCountFlag{n: int(n)}
		if int(n) <= b.N {
			b.benchTime.n = b.N + 1
		}
		b.doBench()
	}
	b.benchTime = durationOrCountFlag{n: 1} // which makes run report the last result
}
