package measure

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// Contests groups a side's benchmarks into those that a report will set against each other.
func Contests(s *side.Listed, options rank.Options) ([][]*gotest.Benchmark, error) {
	if len(s.Benchmarks) == 0 {
		return nil, nil
	}
	// The judge reads names, so it is shown a run with one made-up sample of each.
	names := &results.File{Failures: s.Failures}
	position := map[*results.Benchmark]int{}
	for i, b := range s.Benchmarks {
		named := &results.Benchmark{
			File: names, Package: b.Package.ImportPath, Name: b.Name, Procs: b.Launch.Procs,
			Units: []string{results.Time}, Samples: map[string][]float64{results.Time: {1}}, Lines: []int{i},
		}
		names.Benchmarks, position[named] = append(names.Benchmarks, named), i
	}
	ranking, err := rank.Rank([]*results.File{names}, options)
	if err != nil {
		return nil, err
	}
	var contests [][]*gotest.Benchmark
	for _, group := range ranking.Groups {
		for _, workload := range group.Workloads() {
			rivals := slices.SortedFunc(slices.Values(workload.Results), func(a, b *rank.Result) int { return position[a.Source] - position[b.Source] })
			contest := make([]*gotest.Benchmark, len(rivals))
			for i, rival := range rivals {
				contest[i] = s.Benchmarks[position[rival.Source]]
			}
			contests = append(contests, contest)
		}
	}
	return contests, nil
}

// Rivals races the benchmarks of each contest against each other, until their order is clear.
func (o *Options) Rivals(ctx context.Context, of *side.Listed, out io.Writer, contests [][]*gotest.Benchmark) error {
	s := o.newSession(race.UntilRanked(o.layouts()), counts.NewCache(o.Progress), of.UnitLines)
	settings := o.header(of.Machine)
	if len(of.Packages) > 0 {
		settings = append(settings, results.Setting{Key: "go", Value: of.Packages[0].Builder.GoVersion})
	}
	w, err := s.begin(out, settings, PreambleOf(of))
	if err != nil {
		return err
	}
	for _, b := range of.Benchmarks {
		s.writers[b] = w
	}
	for _, contest := range contests {
		s.addGroup(contest, false)
		for _, b := range contest {
			if (len(contest) > 1 || strings.Contains(b.Name, "/impl=")) && !b.Listed.Checked && err == nil {
				err = s.warn(b, results.Unchecked, "")
			}
		}
	}
	if err != nil {
		return err
	}
	return s.run(ctx)
}
