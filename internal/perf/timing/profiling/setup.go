package profiling

import (
	"math"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// keepTimed reduces the profile of a long run to its operations, less the short run's.
func keepTimed(long, short *profile.Profile, operations int, functions []testFunction) {
	unwrap(short)
	unwrap(long)
	mendLoops(short, functions)
	mendLoops(long, functions)
	untimedShort, untimedLong := dropUntimed(short, functions), dropUntimed(long, functions)
	dropSetUp(long, short, operations)

	// The collector's threads are the timed code's doing, unless much untimed work goes with each operation.
	var kept int64
	for _, sample := range long.Sample {
		kept += sample.Value[measure]
	}
	preparesEach := untimedLong > 2*untimedShort+kept/10
	if preparesEach || long.SampleType[measure].Type != "cpu" {
		long.Sample = slices.DeleteFunc(long.Sample, func(s *profile.Sample) bool { return isBackground(Stack(s)) })
	}
}

// Set-up costs the same in a short run as in a long one, while the timed code grows with
// the operations. Taking one profile from the other, stack by stack, would leave the noise
// of both behind: a second of set-up is a hundred samples, which never fall alike twice.
//
// So the two runs are laid over each other as one tree of calls, line by line. A call that
// hardly grew is set-up, and is dropped.
// What remains is reduced by the short run's cost, which includes its two operations.

// measure is the index of the time, or of the bytes allocated, in each of Go's profiles.
const measure = 1

// paceNoise is by how much the same work may cost more in one run than in another.
const paceNoise = 0.3

// A call is a function, or one of its lines, under one chain of callers.
type call struct {
	long, short float64 // with its callees
	shortSelf   float64
	samples     []*profile.Sample // of the long run, that end here
	callees     map[callSite]*call
}

type callSite struct {
	function string
	line     int64 // 0 for the whole function
}

// dropSetUp removes from the profile of a long run what the short run has too.
func dropSetUp(long, short *profile.Profile, operations int) {
	// The runtime's own threads serve the set-up and the timed code alike, so they are only reduced.
	var program, background call
	end := func(sample *profile.Sample, grow func(*call)) *call {
		if isBackground(Stack(sample)) {
			grow(&background)
			return &background
		}
		return program.walk(sample, grow)
	}
	for _, sample := range short.Sample {
		value := float64(sample.Value[measure])
		end(sample, func(c *call) { c.short += value }).shortSelf += value
	}
	for _, sample := range long.Sample {
		at := end(sample, func(c *call) { c.long += float64(sample.Value[measure]) })
		at.samples = append(at.samples, sample)
	}

	// Timed code grows by about this much, and set-up by 1. The line is drawn between them.
	growth := float64(operations+1) / (shortOperations + 1)
	s := sieve{threshold: min(math.Sqrt(growth), 2), period: float64(long.Period)}
	long.Sample = s.timed(&program, 0)
	if background.long > (1+paceNoise)*background.short {
		long.Sample = append(long.Sample, background.reduced()...)
	}
}

func isBackground(stack []string) bool {
	return !slices.ContainsFunc(stack, func(function string) bool {
		return strings.Contains(function, ".") && !strings.HasPrefix(function, "runtime.") && !strings.HasPrefix(function, "internal/")
	})
}

// walk visits the calls of a sample from the outermost, and returns the innermost.
func (c *call) walk(sample *profile.Sample, visit func(*call)) *call {
	root := c
	for _, location := range slices.Backward(sample.Location) {
		for _, line := range slices.Backward(location.Line) {
			// Package testing reaches the same benchmark in several ways.
			if strings.HasPrefix(line.Function.Name, "testing.") {
				continue
			}
			// A callee is judged as a whole before its lines are, which have few samples each.
			// The benchmark's own function is not, since it is expected to hold both kinds.
			if c != root {
				c = c.callee(callSite{function: line.Function.Name})
				visit(c)
			}
			c = c.callee(callSite{line.Function.Name, line.Line})
			visit(c)
		}
	}
	return c
}

func (c *call) callee(site callSite) *call {
	if c.callees == nil {
		c.callees = map[callSite]*call{}
	}
	if c.callees[site] == nil {
		c.callees[site] = new(call)
	}
	return c.callees[site]
}

// A sieve tells timed calls from set-up.
type sieve struct {
	threshold float64 // timed code grew by more than this factor
	period    float64 // the worth of one sample
}

// timed returns the samples under c that are not set-up. A call that hardly grew may still
// hold timed code, as a helper does that sets up and then loops. But parts of a set-up also
// grow by chance, so there a callee must have gained more than the set-up's noise.
func (s sieve) timed(c *call, noise float64) (samples []*profile.Sample) {
	if c.long > s.threshold*c.short+noise {
		samples, noise = c.reduced(), 0
	} else {
		noise = max(noise, math.Sqrt(c.short*s.period))
	}
	for _, callee := range c.callees {
		samples = append(samples, s.timed(callee, noise)...)
	}
	return samples
}

// reduced returns the samples that end at c, less what the short run spent there.
func (c *call) reduced() []*profile.Sample {
	own := 0.0
	for _, sample := range c.samples {
		own += float64(sample.Value[measure])
	}
	if own <= c.shortSelf {
		return nil
	}
	for _, sample := range c.samples {
		for i, value := range sample.Value {
			sample.Value[i] = int64(math.Round(float64(value) * (1 - c.shortSelf/own)))
		}
	}
	return c.samples
}
