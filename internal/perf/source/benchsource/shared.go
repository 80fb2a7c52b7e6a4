package benchsource

import (
	"maps"
	"slices"
)

// SharedVariables returns, for each of some benchmarks, a variable of the test files that it and the first both refer to, directly or not.
// Those that share none are left out.
func SharedVariables(files []string, first string, others []string) map[string]string {
	t, err := readTestFiles(files)
	if err != nil {
		return nil // they do not build, and so run nothing
	}
	shared := map[string]string{}
	ofFirst := t.reach("Benchmark" + first)
	for _, other := range others {
		names := slices.Sorted(maps.Keys(t.reach("Benchmark" + other)))
		if i := slices.IndexFunc(names, func(name string) bool { return t.variables[name] && ofFirst[name] }); i >= 0 {
			shared[other] = names[i]
		}
	}
	return shared
}

func (t *testFiles) reach(root string) map[string]bool {
	seen := map[string]bool{}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = slices.AppendSeq(queue, maps.Keys(t.refers[queue[0]]))
		}
	}
	return seen
}
