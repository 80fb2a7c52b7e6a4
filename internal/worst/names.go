package worst

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// These are as package bench/rivals documents them.
const (
	SavedSuffix   = ".rivals.json"
	InputVariable = "RIVALS_INPUT"
)

// ShapeOf returns what stands for the shape in the benchmarks of a saved input.
func ShapeOf(path string) string {
	breaksAName := func(r rune) bool { return r == '=' || r == ' ' || !unicode.IsPrint(r) }
	return strings.Join(strings.FieldsFunc(strings.TrimSuffix(filepath.Base(path), SavedSuffix), breaksAName), "_")
}

// CutRival takes the level impl=NAME out of a benchmark's name. The rival is empty if there is none.
func CutRival(name string) (workload, rival string) {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		if rival, found := strings.CutPrefix(level, "impl="); found {
			return strings.Join(slices.Delete(levels, i, i+1), "/"), rival
		}
	}
	return name, ""
}

// KnownRivals lists, for a message, those that a listing came to.
func KnownRivals(visits []gotest.Visit) string {
	var rivals []string
	for _, v := range visits {
		if _, rival := CutRival(v.Name); rival != "" {
			rivals = append(rivals, rival)
		}
	}
	return cmp.Or(strings.Join(ordered.Distinct(rivals), ", "), "none")
}

// problemOf returns the part of a benchmark's name that comes before what Bench adds.
func problemOf(name string) string { return name[:max(0, strings.LastIndex(name, "/shape="))] }
