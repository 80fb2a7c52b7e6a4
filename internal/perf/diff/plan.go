package diff

import (
	"maps"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// EditedIn returns a package's benchmark functions whose code differs between the sides, each with a declaration that does.
func EditedIn(sides [2]*side.Side, importPath string) map[string]string {
	old, fresh := sides[0].Package(importPath), sides[1].Package(importPath)
	if old == nil || fresh == nil {
		return nil
	}
	edited, _ := benchsource.Edited(old.TestFiles, fresh.TestFiles) // the build reports a file that cannot be parsed
	return edited
}

// warnOfEdits warns of the edited functions that a side has listed.
func warnOfEdits(s *side.Side, importPath string, edited map[string]string, consequence func(function string) string) {
	listed := listedFunctions(s, importPath)
	for _, function := range slices.Sorted(maps.Keys(edited)) {
		if listed[function] {
			s.Note(results.Edited, results.ID{Package: importPath, Name: function}, "the benchmark was edited (%s differs), %s", edited[function], consequence(function))
		}
	}
}

func listedFunctions(s *side.Side, importPath string) map[string]bool {
	listed := map[string]bool{}
	for _, b := range s.Benchmarks {
		if b.Package.ImportPath == importPath {
			listed[b.Function()] = true
		}
	}
	return listed
}
