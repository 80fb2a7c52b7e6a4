// Package profiling takes profiles of benchmarks, and leaves their set-up out.
package profiling

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/google/pprof/profile"
	"golang.org/x/exp/trace"
)

// A Mode is a kind of profile.
type Mode string

// The modes.
const (
	CPU    Mode = "cpu"
	Memory Mode = "mem"
	Block  Mode = "block"
	Mutex  Mode = "mutex"
	Trace  Mode = "trace"
	// Count is of statements. It needs a binary with counters, so this package does not take it.
	Count Mode = "count"
)

// Modes returns the modes that use Go's own profilers.
func Modes() []Mode { return []Mode{CPU, Memory, Block, Mutex, Trace} }

// File returns what the mode's capture is called.
func (m Mode) File() string {
	if m == Trace {
		return "trace.out"
	}
	return string(m) + ".pprof"
}

// WhyEmpty says why the mode's profile may have no samples.
func (m Mode) WhyEmpty() string {
	return map[Mode]string{
		CPU:    "the run used too little CPU time for a sample every 10 ms; raise -time, or if it waits try -mode trace",
		Memory: "the code allocates next to nothing",
		Block:  "the code never waited on a channel, a lock or another goroutine; a sleep or a system call is in no profile, but -mode trace shows it",
		Count:  "an operation runs no statement outside the runtime",
		Mutex:  "no goroutine had to wait for a lock that another held",
	}[m]
}

// A Run says what a profile was taken of.
type Run struct {
	// Name is the benchmark, or else the name of the profile's file.
	Name string
	// Package and Revision are empty where they are not known or do not matter.
	Package, Revision string
	// Operations is how many times the benchmark ran, or 0 if that is not known.
	Operations int
	// Reported is the benchmark's own figures for the run, by unit, such as "ns/op".
	Reported map[string]float64
	// Least and Most bound the statements of an operation, over the runs that were counted.
	Least, Most float64
}

// A Capture is a profile or a trace that was just taken.
type Capture struct {
	Run
	// Either Data or Trace is set.
	Data  *profile.Profile
	Trace []byte
	// Iterations is the b.N that a [Benchmark] was given. It may have raised that, to report on each item of a batch.
	Iterations int
}

// OfProfile finishes a profile.
func OfProfile(data *profile.Profile, run Run) *Capture {
	if slices.ContainsFunc(data.SampleType, func(t *profile.ValueType) bool { return t.Type == "alloc_space" }) {
		data.DefaultSampleType = "alloc_space"
	}
	return &Capture{Run: run, Data: data.Compact()}
}

// OfTrace checks that a trace is whole. Go's tracer reports no failed write.
func OfTrace(contents []byte, run Run) (*Capture, error) {
	events, err := trace.NewReader(bytes.NewReader(contents))
	count := -1
	for ; err == nil; count++ {
		_, err = events.ReadEvent()
	}
	if errors.Is(err, io.EOF) && count > 1 { // a reader makes up one event for a trace that has none
		return &Capture{Run: run, Trace: contents}, nil
	}
	return nil, fmt.Errorf("the trace was not written whole, or its Go is newer than this program's: %w", err)
}

// profilerFunctions start, stop and write profiles. The rest of runtime/pprof,
// such as Do, may be part of a workload.
var profilerFunctions = []string{
	"runtime/pprof.StartCPUProfile", "runtime/pprof.StopCPUProfile", "runtime/pprof.profileWriter",
	"runtime/pprof.(*Profile).WriteTo", "runtime/pprof.Lookup",
}

// IsProfiler reports whether a stack is the profiler's own doing.
func IsProfiler(stack []string) bool {
	return slices.ContainsFunc(stack, func(function string) bool { return slices.Contains(profilerFunctions, function) })
}
