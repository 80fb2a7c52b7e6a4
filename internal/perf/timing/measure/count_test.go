package measure

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

func TestStatementsAreCountedAndBenchmarksVouchedFor(t *testing.T) {
	if os.Getenv("ALGOLAB_LONG_TESTS") == "" {
		t.Skip("it builds the standard library with counters; set ALGOLAB_LONG_TESTS=1")
	}
	t.Parallel()
	file := measured(t, Options{Rounds: 1, SampleTime: time.Millisecond, Count: true}, "counted")
	counts := map[string][]float64{}
	for _, b := range file.Benchmarks {
		counts[b.Name] = slices.Compact(slices.Sorted(slices.Values(b.Samples[results.Statements])))
	}
	for name, want := range map[string]float64{"Plain": 1004, "InTheTestFile": 101, "SetUp": 1007, "Parallel": 1007, "NoLoop": 0} {
		if !slices.Equal(counts[name], []float64{want}) {
			t.Errorf("%s: %v, want exactly %v", name, counts[name], want)
		}
	}
	if library := counts["Library"]; len(library) != 1 || library[0] < 50 {
		t.Errorf("the standard library's statements: %v", library)
	}
	if len(counts["Random"]) < 2 {
		t.Errorf("a count that varies looks exact: %v", counts["Random"])
	}
	for name, want := range map[string][]results.NoteKind{"Plain": nil, "Library": nil, "NoLoop": {results.Dead}, "Tiny": nil, "Removed": {results.Dead}, "Assembly": {results.Uncounted}} {
		var got []results.NoteKind
		for _, note := range file.Notes {
			if i := slices.IndexFunc(file.Benchmarks, func(b *results.Benchmark) bool { return b.ID() == note.ID }); i >= 0 && file.Benchmarks[i].Name == name {
				got = append(got, note.Kind)
				t.Log(name, note.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the notes %v, want %v", name, got, want)
		}
	}
}
