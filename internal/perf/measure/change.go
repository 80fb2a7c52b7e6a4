package measure

import (
	"context"
	"crypto/rand"
	"errors"
	"io"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// A Side is the old build or the new, and where its results go.
type Side struct {
	*Survey
	Results io.Writer
}

// Change races each benchmark's old build against its new one, until the gate's verdict on it is settled.
func (p *Plan) Change(ctx context.Context, old, fresh Side, gate verdict.Gate) error {
	// Both files get the same header, so that benchstat sets them side by side.
	header := append(settings(fresh.Survey, old.Survey), results.Setting{Key: results.PairingKey, Value: rand.Text()[:12]})
	writers := [2]*results.Writer{results.NewWriter(old.Results, header...), results.NewWriter(fresh.Results, header...)}
	if err := errors.Join(p.writeFindings(writers[0], old.Survey), p.writeFindings(writers[1], fresh.Survey)); err != nil {
		return err
	}
	options := p.trackOptions(fresh.UnitLines)
	options.SharedCount = true
	var heats []*race.Heat
	for _, twins := range pairUp(old.Benchmarks, fresh.Benchmarks) {
		for _, procs := range p.procs() {
			heat := new(race.Heat)
			var benchmarks []gotest.Benchmark
			for side, b := range twins {
				if b.Package != nil {
					benchmarks = append(benchmarks, b)
					heat.Contenders = append(heat.Contenders, contender(b, procs, writers[side]))
				}
			}
			heat.Name, heat.Track = heat.Contenders[0].Name, gotest.NewTrack(benchmarks, procs, options)
			heats = append(heats, heat)
		}
	}
	return p.race(heats, race.UntilSettled(gate, gotest.Layouts)).Run(ctx)
}

// pairUp returns each benchmark on the old side and the new. A side that lacks it has the zero value.
func pairUp(old, fresh []gotest.Benchmark) (pairs [][2]gotest.Benchmark) {
	type identity struct{ pkg, name string }
	index := map[identity]int{}
	for side, benchmarks := range [][]gotest.Benchmark{old, fresh} {
		for _, b := range benchmarks {
			id := identity{b.Package.ImportPath, b.Name}
			if _, known := index[id]; !known {
				index[id] = len(pairs)
				pairs = append(pairs, [2]gotest.Benchmark{})
			}
			pairs[index[id]][side] = b
		}
	}
	return pairs
}
