//go:build ignore

// This file joins package testing in a test binary that the lab builds. It must
// compile with every Go since 1.19, so it uses nothing newer.

package testing

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"time"

	"internal/cfg"
)

var (
	// labMarker starts each line for the lab. It is empty if the lab did not start this process.
	labMarker = os.Getenv("ALGOLAB_MARKER")
	// The tests may redirect os.Stdout, and must not read the lab's commands.
	labOutput, labInput = os.Stdout, bufio.NewReader(os.Stdin)
)

func init() {
	if labMarker != "" {
		os.Unsetenv("ALGOLAB_MARKER") // for a test binary that starts itself
		os.Stdin, _ = os.Open(os.DevNull)
	}
}

func labSay(format string, args ...any) {
	fmt.Fprintf(labOutput, labMarker+format+"\n", args...)
}

func labSayReads() {
	for _, read := range cfg.TakeReads() {
		labSay("read %t %q", read.Program, read.Path)
	}
}

// labRun stands for run1 in B.Run, and asks the lab whether to run the benchmark and for how long.
// It returns true only where B.Run should carry on as usual.
func (b *B) labRun() bool {
	if labMarker == "" || !b.labIsOfMain() {
		return b.run1()
	}
	if labStartUp == 0 {
		labStartUp = labCPUTime()
	}
	labSayReads()
	labSay("reached %q", b.name)
	var iterations int
	var goal time.Duration
	var nsPerOp float64
	fmt.Fscanln(labInput, &iterations, &goal, &nsPerOp) // the end of input skips the rest
	if iterations == 0 && goal == 0 {
		return false
	}

	returned := b.labWatchReturns()
	b.benchTime = durationOrCountFlag{n: iterations, d: goal}
	labTimer.goal, labTimer.usesLoop, labTimer.usesRunParallel = goal, false, false
	labTimer.heapBefore = 0
	goroutines := runtime.NumGoroutine()
	hasResult := b.run1()
	if hasResult && *returned {
		if iterations == 0 {
			b.labRampUp(goal, returned)
		} else if nsPerOp > 0 {
			// RunParallel takes its grain from the previous run, which under go test is a long one.
			b.previousN, b.previousDuration = 1e6, time.Duration(1e6*nsPerOp)
		}
		b.run()
	}
	if !*returned && !b.failed && !b.skipped {
		time.Sleep(time.Hour) // a panic is about to end the process
	}
	labSayReads()
	if nsPerOp > 0 { // it is a sample
		labSay("remains %d %d %d", labStartUp, labHeapGrowth(), runtime.NumGoroutine()-goroutines)
	}
	b.labSayResult(hasResult)
	return false
}

// labStartUp is the CPU time before the first benchmark.
var labStartUp time.Duration

// labHeapGrowth returns how many more bytes are live than before the benchmark.
func labHeapGrowth() (growth int64) {
	// A sync.Pool takes two collections to empty, and the second is spared where there is little to lose.
	const little = 1 << 19
	for collections := 0; collections == 0 || collections == 1 && growth > little; collections++ {
		runtime.GC()
		runtime.ReadMemStats(&memStats)
		growth = int64(memStats.HeapAlloc) - int64(labTimer.heapBefore)
	}
	return growth
}

// labIsOfMain tells a benchmark of go test from one of the function Benchmark.
func (b *B) labIsOfMain() bool {
	root := &b.common
	for root.parent != nil {
		root = root.parent
	}
	return root.name == "Main"
}

// labWatchReturns reports, from now on, whether the last call of the benchmark's function returned.
func (b *B) labWatchReturns() *bool {
	returned, function := new(bool), b.benchFunc
	b.benchFunc = func(b *B) {
		*returned = false
		function(b)
		*returned = true
	}
	return returned
}

func (b *B) labSayResult(hasResult bool) {
	const longestLog = 1000
	log := string(b.output)
	if len(log) > longestLog {
		// Only whole lines are kept, since the lab could not know the end of a secret for what it is.
		start := len(log) - longestLog
		for start > 0 && log[start-1] != '\n' {
			start--
		}
		if log = log[start:]; len(log) > 100*longestLog {
			log = log[:100*longestLog]
		}
	}
	for unit, value := range b.extra {
		labSay("metric %q %g", unit, value)
	}
	if b.failed || b.skipped || !hasResult {
		labSay("left %t %t %q", b.failed, b.skipped, log)
		return
	}
	labSayCounts()
	t := &labTimer
	labSay("result %d %d %d %d %d %d %d %d %t %d %d", b.N, b.duration, t.cpu, t.paused-t.longestPause, t.pauses,
		b.netAllocs, b.netBytes, b.bytes, t.usesRunParallel, t.began.UnixNano(), t.stopped.UnixNano())
}
