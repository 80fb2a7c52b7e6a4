package impact

import (
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

type benchmark struct {
	name   string // without "Benchmark"
	path   string // of its package
	symbol string
}

// findBenchmarks returns the benchmarks of a test binary in the order in which they run: external tests come last.
func (s *side) findBenchmarks(tested string, packages []*compiled.Package) (benchmarks []benchmark) {
	for _, path := range []string{tested, tested + "_test"} {
		p := findPackage(packages, path)
		if p == nil {
			continue
		}
		tests := slices.DeleteFunc(p.Sources(), func(file string) bool { return !strings.HasSuffix(file, "_test.go") })
		for _, name := range benchsource.Functions(s.Syntax.Files(tests)) {
			benchmarks = append(benchmarks, benchmark{name, path, compiled.SymbolName(path, "Benchmark"+name)})
		}
	}
	return benchmarks
}

func findPackage(packages []*compiled.Package, path string) *compiled.Package {
	for _, p := range packages {
		if p.Path == path {
			return p
		}
	}
	return nil
}
