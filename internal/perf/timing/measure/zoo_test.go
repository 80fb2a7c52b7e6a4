package measure

import (
	"bytes"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// measured times the benchmarks of a package in testdata that every filter keeps, and reads the results.
func measured(t *testing.T, options Options, pkg string, filters ...func(*gotest.Benchmark) bool) *results.File {
	t.Helper()
	options.Bench, options.Timeout, options.Progress = ".", time.Minute, race.NewProgress(io.Discard, false)
	opened, err := side.Open(t.Context(), side.Spec{Scope: side.Scope{Patterns: []string{"./testdata/" + pkg}}}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	listed, err := options.List(t.Context(), opened)
	if err != nil {
		t.Fatal(err)
	}
	s := listed[0]
	var contests [][]*gotest.Benchmark
	for _, b := range s.Benchmarks {
		if !slices.ContainsFunc(filters, func(keeps func(*gotest.Benchmark) bool) bool { return !keeps(b) }) {
			contests = append(contests, []*gotest.Benchmark{b})
		}
	}
	var text bytes.Buffer
	if err := options.Rivals(t.Context(), s, &text, contests); err != nil {
		t.Fatal(err)
	}
	file, err := results.Read(&text, pkg)
	if err != nil || len(file.Failures) > 0 {
		t.Fatal(err, file)
	}
	return file
}

func TestFiguresAreThoseOfGoTest(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs many benchmarks")
	}
	t.Parallel()
	output, err := exec.Command("go", "test", "./testdata/zoo", "-run=^$", "-bench=.", "-benchmem", "-benchtime=10ms").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	truth, err := results.Read(bytes.NewReader(output), "go test")
	if err != nil {
		t.Fatal(err)
	}
	lab := measured(t, Options{Rounds: 1, SampleTime: 20 * time.Millisecond}, "zoo")
	if len(lab.Benchmarks) != len(truth.Benchmarks) {
		t.Fatalf("%d benchmarks, where go test has %d", len(lab.Benchmarks), len(truth.Benchmarks))
	}
	for i, want := range truth.Benchmarks {
		got := lab.Benchmarks[i]
		for _, unit := range want.Units {
			// The runtime's own allocations are spread over the iterations, of which a sleeper has few.
			slack := map[string]float64{results.Bytes: 16}[unit]
			if unit == results.Time || want.Name == "Sleeps" || want.Name == "Deadline" || want.Name == "Pauses" && unit == results.Bytes {
				continue
			}
			if len(got.Samples[unit]) == 0 || got.ID() != want.ID() || max(got.Samples[unit][0]-want.Samples[unit][0], want.Samples[unit][0]-got.Samples[unit][0]) > slack {
				t.Errorf("%s has %v %s, where go test gives %s %v", got.Name, got.Samples[unit], unit, want.Name, want.Samples[unit])
			}
		}
	}
}

func TestRunParallelGetsItsBatchesAfterASlowListing(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	t.Parallel()
	b := measured(t, Options{Rounds: 1, SampleTime: 20 * time.Millisecond}, "zoo", func(b *gotest.Benchmark) bool {
		// As if it had lost its core in its first iteration.
		b.Listed.Iterations, b.Listed.Elapsed, b.PerIteration = 1, time.Millisecond, 1e-3
		return b.Name == "Parallel"
	}).Benchmarks[0]
	if !slices.Equal(b.Samples["items"], []float64{1}) {
		t.Errorf("its goroutines took one iteration at a time: %v", b.Samples)
	}
}

func TestASlowBenchmarkStillRunsIfALaterOneNeedsIt(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	t.Parallel()
	for name, bytes := range map[string]float64{"UseLoaded": 256, "NeedsLoaded": 64} {
		b := measured(t, Options{Rounds: 1, SampleTime: 20 * time.Millisecond}, "zoo", func(b *gotest.Benchmark) bool {
			b.Earlier = gotest.SkipEarlier // as if those before it were slow
			return b.Name == name
		}).Benchmarks[0]
		if got := b.Samples[results.Bytes][0]; math.Abs(got-bytes) > 16 || !strings.Contains(b.Method, "after the benchmarks before it") {
			t.Errorf("%s has %v B/op, measured %s", name, got, b.Method)
		}
	}
}

func TestARoundIsOnePassOfOneProcess(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	t.Parallel()
	options := Options{Rounds: 3}
	options.Iterations = 1000
	file := measured(t, options, "passes", func(b *gotest.Benchmark) bool {
		b.EarlierCost = 0 // so that no noise sends the lab looking for a dependence, in processes of their own
		return b.Name != "Second"
	})
	first, third := file.Benchmarks[0].Samples, file.Benchmarks[1].Samples
	if !slices.Equal(first["pid"], third["pid"]) || len(slices.Compact(slices.Clone(first["pid"]))) < 2 || !slices.Equal(third["ran"], []float64{3, 3, 3}) {
		t.Errorf("the first has %v, and the third %v", first, third)
	}
}

// Each benchmark there reports the time that go test would print for the very same run, so no clock can fail this.
func TestTheTimeIsThatOfGoTest(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	t.Parallel()
	file := measured(t, Options{Rounds: 2, SampleTime: 2 * time.Millisecond}, "timed")
	for _, b := range file.Benchmarks {
		if own := b.Samples["own-ns/op"]; len(own) != 2 || !slices.Equal(b.Samples[results.Time], own) {
			t.Errorf("%s has %v ns/op, where go test gives %v", b.Name, b.Samples[results.Time], own)
		}
	}
	if len(file.Benchmarks) != 3 {
		t.Errorf("%d benchmarks", len(file.Benchmarks))
	}
}
