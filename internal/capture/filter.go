package capture

import (
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// workloadOnly returns a profile less an earlier snapshot of it, if there is one,
// and less the profiler's own doings.
func workloadOnly(contents, snapshot []byte) (*profile.Profile, error) {
	p, err := profile.ParseData(contents)
	if err != nil {
		return nil, err
	}
	if snapshot != nil {
		before, err := profile.ParseData(snapshot)
		if err != nil {
			return nil, err
		}
		before.Scale(-1)
		if p, err = profile.Merge([]*profile.Profile{p, before}); err != nil {
			return nil, err
		}
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(sample *profile.Sample) bool {
		for i, value := range sample.Value {
			sample.Value[i] = max(value, 0) // memory from before the snapshot may have been freed
		}
		stack := profiling.Stack(sample)
		if sample.Value[0] == 0 || profiling.IsProfiler(stack) || slices.ContainsFunc(stack, isCapture) {
			return true
		}
		// The collector's own CPU time is the workload's doing, though not on its stack.
		isCPU := snapshot == nil
		return !isCPU && !slices.ContainsFunc(stack, isWorkload)
	})
	return p, nil
}

func isCapture(function string) bool { return strings.HasSuffix(function, "/capture.Run") }

func isWorkload(function string) bool {
	return strings.Contains(function, "/algolab/algos") || strings.Contains(function, "/algolab/bench.")
}
