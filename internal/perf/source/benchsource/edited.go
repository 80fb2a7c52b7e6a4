// Package benchsource parses a side's Go files, and tells from them alone whether a benchmark is the same on two sides.
package benchsource

import (
	"maps"
	"slices"
	"strings"
)

// Edited compares the _test.go files of a package on two sides. For each benchmark of both, named
// without "Benchmark", whose code differs apart from comments and layout, it names a declaration that differs.
// A benchmark's code is its function, TestMain, the init functions, and all that these refer to in the files.
func Edited(oldFiles, newFiles []*File) map[string]string {
	before, after := declarationsIn(oldFiles), declarationsIn(newFiles)
	edited := map[string]string{}
	for benchmark := range after.benchmarks {
		if !before.benchmarks[benchmark] {
			continue
		}
		differs := func(name string) bool { return !slices.Equal(before.code[name], after.code[name]) }
		if name := search([]string{"Benchmark" + benchmark, "TestMain", "init"}, differs, before, after); name != "" {
			edited[benchmark] = name
		}
	}
	return edited
}

// ChangedUnder compares all the files of a test binary on two sides, for benchmarks that only the old side may have.
// For each benchmark of the old side, it names a declaration outside the test files that it refers to, directly or not, and that differs.
func ChangedUnder(oldFiles, newFiles []*File) map[string]string {
	product := func(files []*File) *declarations {
		return declarationsIn(slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return strings.HasSuffix(f.Path, "_test.go") }))
	}
	all, before, after := declarationsIn(oldFiles), product(oldFiles), product(newFiles)
	differs := func(name string) bool {
		return before.code[name] != nil && !slices.Equal(before.code[name], after.code[name])
	}
	changed := map[string]string{}
	for benchmark := range all.benchmarks {
		changed[benchmark] = search([]string{"Benchmark" + benchmark, "TestMain", "init", computedVariables}, differs, all)
	}
	return changed
}

// search follows references breadth first, so that it names the match nearest to the roots. It returns "" if there is none.
func search(roots []string, matches func(name string) bool, sides ...*declarations) string {
	seen := map[string]bool{}
	for queue := roots; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		if matches(name) {
			return name
		}
		for _, side := range sides {
			queue = append(queue, slices.Sorted(maps.Keys(side.refers[name]))...)
		}
	}
	return ""
}
