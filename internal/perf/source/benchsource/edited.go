// Package benchsource tells from source alone whether a benchmark is the same on two sides.
package benchsource

import (
	"maps"
	"slices"
)

// Edited compares the _test.go files of a package on two sides. For each benchmark of both, named
// without "Benchmark", whose code differs apart from comments and layout, it names a declaration that differs.
// A benchmark's code is its function, TestMain, the init functions, and all that these refer to in the files.
func Edited(oldFiles, newFiles []string) (map[string]string, error) {
	before, err := readTestFiles(oldFiles)
	if err != nil {
		return nil, err
	}
	after, err := readTestFiles(newFiles)
	if err != nil {
		return nil, err
	}
	edited := map[string]string{}
	for benchmark := range after.benchmarks {
		if !before.benchmarks[benchmark] {
			continue
		}
		if name := firstDifference(before, after, "Benchmark"+benchmark); name != "" {
			edited[benchmark] = name
		}
	}
	return edited, nil
}

// firstDifference searches breadth first, so that it names the difference nearest to the function.
func firstDifference(before, after *testFiles, function string) string {
	queue := []string{function, "TestMain", "init"}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		if !slices.Equal(before.code[name], after.code[name]) {
			return name
		}
		queue = append(queue, slices.Sorted(maps.Keys(before.refers[name]))...)
		queue = append(queue, slices.Sorted(maps.Keys(after.refers[name]))...)
	}
	return ""
}
