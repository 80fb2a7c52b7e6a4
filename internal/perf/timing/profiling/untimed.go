package profiling

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// dropUntimed removes the samples that the benchmark's timer plainly did not cover, and
// returns their cost. They are the test harness's, and those under lines where the source has
// the timer off. The latter may grow with the operations, so comparing two runs would miss them.
func dropUntimed(p *profile.Profile, functions []testFunction) (dropped int64) {
	declared := match(p, functions)
	isUntimed := func(line profile.Line) bool {
		return slices.ContainsFunc(declared[line.Function].untimed, func(s span) bool { return s.covers(int(line.Line)) })
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(sample *profile.Sample) bool {
		stack := Stack(sample)
		drop := isHarness(stack) || slices.ContainsFunc(stack, copiesInputs)
		for _, location := range sample.Location {
			drop = drop || slices.ContainsFunc(location.Line, isUntimed)
		}
		if drop {
			dropped += sample.Value[measure]
		}
		return drop
	})
	return dropped
}

// copiesInputs reports whether a function is the one that package bench/rivals stops the timer for.
func copiesInputs(function string) bool { return strings.Contains(function, "/bench/rivals.refill[") }

// mendLoops corrects a slip of Go 1.26. Part of an inlined b.Loop is credited to the
// benchmark's function, but with a line, and at times the file, of package testing.
func mendLoops(p *profile.Profile, functions []testFunction) {
	declared := match(p, functions)
	for _, location := range p.Location {
		for i, line := range location.Line {
			function := declared[line.Function]
			if function.loop == 0 {
				continue
			}
			line.Function.Filename = filepath.ToSlash(function.path)
			if int(line.Line) < function.first || int(line.Line) > function.last {
				location.Line[i].Line = int64(function.loop)
			}
		}
	}
}

// match finds a profile's functions among those of the test files.
func match(p *profile.Profile, functions []testFunction) map[*profile.Function]testFunction {
	declared := map[*profile.Function]testFunction{}
	for _, sampled := range p.Function {
		for _, function := range functions {
			inFile := path.Base(sampled.Filename) == filepath.Base(function.path)
			misfiled := strings.HasSuffix(sampled.Filename, "testing/benchmark.go") && strings.Contains(sampled.Name, "."+function.name)
			if int(sampled.StartLine) == function.first && (inFile || misfiled) {
				declared[sampled] = function
			}
		}
	}
	return declared
}

// harnessFunctions never have timed code under them: each benchmark runs on a goroutine of its own.
var harnessFunctions = []string{
	"runtime.main", "testing.(*B).Run", "testing.(*B).RunParallel",
	"testing.(*B).StartTimer", "testing.(*B).StopTimer", "testing.(*B).ResetTimer",
}

func isHarness(stack []string) bool {
	// Package testing collects garbage before each run.
	caller := slices.Index(stack, "runtime.GC") + 1
	if caller > 0 && caller < len(stack) && stack[caller] == "testing.(*B).runN" {
		return true
	}
	return IsProfiler(stack) || slices.ContainsFunc(stack, func(function string) bool {
		return slices.Contains(harnessFunctions, function) || labFunction.MatchString(function)
	})
}

var (
	// labFunction matches what the lab adds to a test binary.
	labFunction = regexp.MustCompile(`^testing\.(\(\*B\)\.)?lab[A-Z]|^internal/algolabreads\.`)
	// labWrapper matches the one of those that calls the benchmark. Inlining adds to its name.
	labWrapper = regexp.MustCompile(`^testing\..*labWatchReturns\.func`)
)

// unwrap takes the lab's wrapper out of every stack.
func unwrap(p *profile.Profile) {
	isWrapper := func(location *profile.Location) bool {
		return len(location.Line) == 1 && labWrapper.MatchString(location.Line[0].Function.Name)
	}
	for _, sample := range p.Sample {
		sample.Location = slices.DeleteFunc(sample.Location, isWrapper)
	}
}
