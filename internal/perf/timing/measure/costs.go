package measure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/render/units"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// Each floor is well past what two builds of the same code differ by.
const (
	// The least start-up of the new side must pass the old side's usual one by both of these.
	minStartUpRise, minStartUpFactor = 5 * time.Millisecond, 1.2
	minHeapRise, minHeapFactor       = 1 << 20, 2
)

// warnOfCosts compares what every sample has shown in passing. The start-up is a package's, and is told once.
func (s *session) warnOfCosts() (err error) {
	toldStartUp := map[*gotest.Package]bool{}
	for _, g := range s.groups {
		if len(g.benchmarks) != 2 || len(g.sampler.History) < verdict.LeastSamples {
			continue
		}
		fresh := g.benchmarks[1]
		for _, note := range costsIn(g.sampler.History) {
			if note.ID = fresh.ID(); note.Kind == results.StartUp {
				if note.Name = ""; toldStartUp[fresh.Package] {
					continue
				}
				toldStartUp[fresh.Package] = true
			}
			err = errors.Join(err, s.writers[fresh].Note(note))
		}
	}
	return err
}

// costsIn takes rounds of an old result and a new one.
func costsIn(rounds [][]*gotest.Result) (notes []results.Note) {
	sorted := func(figure func(*gotest.Result) int64) pair.Of[[]int64] {
		return pair.Map(pair.Of[int]{Old: 0, New: 1}, func(side int) (figures []int64) {
			for _, round := range rounds {
				figures = append(figures, figure(round[side]))
			}
			return slices.Sorted(slices.Values(figures))
		})
	}
	warn := func(kind results.NoteKind, format string, args ...any) {
		notes = append(notes, results.Note{Kind: kind, Text: fmt.Sprintf(format, args...)})
	}
	middle, last := len(rounds)/2, len(rounds)-1

	startUp := sorted(func(r *gotest.Result) int64 { return int64(r.StartUp) })
	if least, usual := startUp.New[0], startUp.Old[middle]; least > usual+int64(minStartUpRise) && float64(least) > minStartUpFactor*float64(usual) {
		warn(results.StartUp, "the CPU time before the first benchmark went from %s to %s.", units.Seconds(float64(usual)/1e9), units.Seconds(float64(startUp.New[middle])/1e9))
	}
	// What is kept may grow with the operations, so the longest round gives the figures, and most of the others must agree.
	heap := sorted(func(r *gotest.Result) int64 { return r.LiveBytes })
	longest := slices.MaxFunc(rounds, func(a, b []*gotest.Result) int { return cmp.Compare(a[1].Iterations, b[1].Iterations) })
	old, fresh := longest[0], longest[1]
	if before := max(old.LiveBytes, 0); fresh.LiveBytes > minHeapFactor*before+minHeapRise && heap.New[middle] > minHeapFactor*max(heap.Old[middle], fresh.LiveBytes/100) {
		warn(results.LiveHeap, "the memory that stays in use after %d operations went from %s to %s.", fresh.Iterations, units.Bytes(float64(before)), units.Bytes(float64(fresh.LiveBytes)))
	}
	if goroutines := sorted(func(r *gotest.Result) int64 { return r.Goroutines }); goroutines.New[0] > max(goroutines.Old[last], 0) {
		warn(results.Goroutines, "the goroutines that are left after %d operations went from %d to %d.", fresh.Iterations, max(old.Goroutines, 0), fresh.Goroutines)
	}
	return notes
}
