// Package profiling takes profiles of benchmarks, and leaves their set-up out.
package profiling

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/google/pprof/profile"
	"golang.org/x/exp/trace"

	"github.com/algolab/algolab/internal/perf/flame"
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

// Modes returns those of Go's own profilers.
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
		CPU:    "the run used too little CPU time for a sample every 10 ms; raise -time, or try -mode block",
		Memory: "the code allocates next to nothing",
		Block:  "the code never waited on a channel, a lock or another goroutine",
		Count:  "an operation runs no statement outside the runtime",
		Mutex:  "no goroutine had to wait for a lock that another held",
	}[m]
}

// A Capture is a profile or a trace that was just taken.
type Capture struct {
	flame.Run
	// Contents is the file to store.
	Contents []byte
	// Profile is not set for a trace.
	Profile flame.Profile
}

// OfProfile finishes a profile. The go command looks for its source from the folder dir.
func OfProfile(ctx context.Context, data *profile.Profile, run flame.Run, dir string) (*Capture, error) {
	if slices.ContainsFunc(data.SampleType, func(t *profile.ValueType) bool { return t.Type == "alloc_space" }) {
		data.DefaultSampleType = "alloc_space"
	}
	p := flame.Captured(ctx, data.Compact(), run, dir)
	contents, err := p.Encode()
	return &Capture{run, contents, p}, err
}

// AddFacts puts facts beside the lines of a profile, and in its file.
func (c *Capture) AddFacts(of func(path string, line int) flame.Facts) (err error) {
	c.Profile = c.Profile.WithFacts(of)
	c.Contents, err = c.Profile.Encode()
	return err
}

// OfTrace checks that a trace is whole. Go's tracer reports no failed write.
func OfTrace(contents []byte, run flame.Run) (*Capture, error) {
	events, err := trace.NewReader(bytes.NewReader(contents))
	count := -1
	for ; err == nil; count++ {
		_, err = events.ReadEvent()
	}
	if errors.Is(err, io.EOF) && count > 1 { // a reader makes up one event for a trace that has none
		return &Capture{Run: run, Contents: contents}, nil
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
