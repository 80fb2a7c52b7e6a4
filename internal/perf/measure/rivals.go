package measure

import (
	"context"
	"slices"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/rank"
	"github.com/algolab/algolab/internal/perf/results"
)

// Contests groups a survey's benchmarks into those that a report will set against each other.
func (s *Survey) Contests(options rank.Options) ([][]gotest.Benchmark, error) {
	if len(s.Benchmarks) == 0 {
		return nil, nil
	}
	// The judge reads names, so it is shown a run with one made-up sample of each.
	names := new(results.File)
	position := map[*results.Benchmark]int{}
	for i, b := range s.Benchmarks {
		named := &results.Benchmark{
			File: names, Package: b.Package.ImportPath, Name: b.Name,
			Units: []string{results.Time}, Samples: map[string][]float64{results.Time: {1}}, Lines: []int{i},
		}
		names.Benchmarks, position[named] = append(names.Benchmarks, named), i
	}
	ranking, err := rank.Rank([]*results.File{names}, options)
	if err != nil {
		return nil, err
	}
	var contests [][]gotest.Benchmark
	for _, group := range ranking.Groups {
		for _, workload := range group.Workloads() {
			rivals := slices.SortedFunc(slices.Values(workload.Results), func(a, b *rank.Result) int { return position[a.Source] - position[b.Source] })
			contest := make([]gotest.Benchmark, len(rivals))
			for i, rival := range rivals {
				contest[i] = s.Benchmarks[position[rival.Source]]
			}
			contests = append(contests, contest)
		}
	}
	return contests, nil
}

// Rivals races the benchmarks of each contest against each other, until their order is clear.
func (p *Plan) Rivals(ctx context.Context, side Side, contests [][]gotest.Benchmark) error {
	header := append(settings(side.Survey), results.Setting{Key: "go", Value: side.Builder.GoVersion})
	writer := results.NewWriter(side.Results, header...)
	if err := p.writeFindings(writer, side.Survey); err != nil {
		return err
	}
	var heats []*race.Heat
	for _, contest := range contests {
		for _, procs := range p.procs() {
			heat := &race.Heat{Name: gotest.FullName(contest[0].Name, procs), Track: gotest.NewTrack(contest, procs, p.trackOptions(side.UnitLines))}
			for _, b := range contest {
				heat.Contenders = append(heat.Contenders, contender(b, procs, writer))
			}
			heats = append(heats, heat)
		}
	}
	return p.race(heats, race.UntilRanked(gotest.Layouts)).Run(ctx)
}
