package benchsource

import (
	"maps"
	"slices"
)

// SharedVariable returns a variable of the test files that two benchmarks both refer to, directly or not, or "".
func SharedVariable(files []string, first, second string) string {
	t, err := readTestFiles(files)
	if err != nil {
		return "" // they do not build, and so run nothing
	}
	ofFirst := t.reach("Benchmark" + first)
	for _, name := range slices.Sorted(maps.Keys(t.reach("Benchmark" + second))) {
		if t.variables[name] && ofFirst[name] {
			return name
		}
	}
	return ""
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
