package counts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// maxUncountedShare is how much of a benchmark's time may lie outside the count before it is said so.
// Code that merely allocates spends up to about this much in the runtime.
const maxUncountedShare = 0.5

const provesLittle = ", which the count cannot see, so a count that stays the same proves little"

// UncountedWait is [Cache.Uncounted] for a benchmark that was seen to wait.
func UncountedWait(b *gotest.Benchmark) string {
	if b.StartsAProgram() {
		return "it runs another program" + provesLittle
	}
	return "it spends time waiting" + provesLittle
}

// Uncounted says where much of a benchmark's time goes that no counter sees, or returns "".
// The benchmark must have a count. It takes a CPU profile of the ordinary binary.
func (c *Cache) Uncounted(b *gotest.Benchmark, cpu *profile.Profile) string {
	var total, uncounted int64
	byPlace := map[string]int64{}
	for _, sample := range cpu.Sample {
		spent := sample.Value[len(sample.Value)-1]
		total += spent
		if place := c.binaries[b.Package].uncountedPlace(sample); place != "" {
			uncounted += spent
			byPlace[place] += spent
		}
	}
	if float64(uncounted) <= maxUncountedShare*float64(total) {
		return ""
	}
	mostly := slices.MaxFunc(slices.Sorted(maps.Keys(byPlace)), func(a, b string) int { return int(byPlace[a] - byPlace[b]) })
	// A short profile supports no finer figure.
	return fmt.Sprintf("about %d0%% of its time is in code without counters, mostly %s%s", (10*uncounted+total/2)/total, mostly, provesLittle)
}

// uncountedPlace returns what kind of code a sample fell in, or "" if that has counters.
func (bin *binary) uncountedPlace(sample *profile.Sample) string {
	lines := profiling.Innermost(sample)
	if len(lines) == 0 {
		return "C code"
	}
	leaf := lines[0].Function
	switch {
	case bin.hasCounters(leaf.Name, leaf.Filename), strings.HasPrefix(leaf.Name, "testing."): // the latter is b.Loop, beside a very short operation
		return ""
	case leaf.Name == "runtime.cgocall":
		return "C code (cgo)"
	case strings.Contains(leaf.Name, "syscall"):
		return "system calls"
	case strings.HasSuffix(leaf.Filename, ".s") && !strings.HasPrefix(leaf.Name, "runtime."):
		return "assembly"
	case strings.HasSuffix(leaf.Filename, ".s"):
		return "the runtime's assembly"
	}
	return "the runtime"
}
