package sample

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Suite is the benchmarks of a package at one GOMAXPROCS. It implements [race.Suite].
//
// A pass starts one process for each side, or each rival's place, and takes it through the benchmarks in the order of go test.
// A process has luck of its own, and so has a build, so each pass gets new ones. The zero Suite is ready for a pass, which must be ended.
type Suite struct {
	// Layouts is how many builds take turns.
	Layouts int
	layout  gotest.Layout

	mu sync.Mutex
	// waiting has a process for each place in a round.
	waiting map[int]*process
}

// A process is a test binary part of the way through a pass.
type process struct {
	*gotest.Process
	binary string
	// position is the place of the benchmark that it reached last.
	position int
	// earlier is the least that it has done of any benchmark so far.
	earlier gotest.Earlier
}

// Begin chooses the pass's layout. The first pass only has pilots, so the second uses its build again.
// Once a pass has had to confirm a change, the later ones keep its alignment, so that they can use its builds again too.
func (s *Suite) Begin(pass int, confirms bool) {
	s.layout = gotest.Layout{Number: max(pass-1, 0) % s.Layouts, OrdinaryAlignment: confirms || s.layout.OrdinaryAlignment}
}

// End ends the processes.
func (s *Suite) End() {
	var closing sync.WaitGroup
	for _, p := range s.waiting {
		closing.Go(p.Close)
	}
	closing.Wait()
	s.waiting = nil
}

// link returns the pass's binary of each benchmark. Those that are not yet linked are linked at once.
func (s *Suite) link(ctx context.Context, benchmarks []*gotest.Benchmark) (binaries []string, err error) {
	var packages []*gotest.Package
	for _, b := range benchmarks {
		packages = append(packages, b.Package)
	}
	packages = ordered.Distinct(packages)
	linked := make([]string, len(packages))
	var links errgroup.Group
	for i, p := range packages {
		links.Go(func() (err error) {
			linked[i], err = p.Binary(ctx, s.layout, packages...)
			return err
		})
	}
	err = links.Wait()
	for _, b := range benchmarks {
		binaries = append(binaries, linked[slices.Index(packages, b.Package)])
	}
	return binaries, err
}

// reach gives the run a process that waits before its benchmark. The pass's own goes on, unless it has skipped what the run needs.
func (s *Suite) reach(ctx context.Context, r *run) error {
	if p := s.swap(r.place, nil); p != nil {
		if !r.isolated && p.binary == r.binary && p.position < r.Position && p.earlier >= r.earlier && p.Reach(r.Benchmark, r.earlier) == nil {
			r.process, p.position, p.earlier = p, r.Position, r.earlier
			return nil
		}
		p.Close()
	}
	started, err := r.Start(ctx, r.binary)
	if err != nil {
		return err
	}
	// A sample is not as long as a listing's run, so whatever needs those gets a process of its own.
	r.process = &process{started, r.binary, r.Position, min(r.earlier, gotest.RunEarlierOnce)}
	return started.Reach(r.Benchmark, r.earlier)
}

// release keeps the run's process for the next benchmark, or ends it.
func (s *Suite) release(r *run) {
	switch {
	case r.process == nil:
	case r.err != nil || r.isolated:
		r.process.Close()
	default:
		s.swap(r.place, r.process)
	}
}

func (s *Suite) swap(place int, next *process) (previous *process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = map[int]*process{}
	}
	previous, s.waiting[place] = s.waiting[place], next
	if next == nil {
		delete(s.waiting, place)
	}
	return previous
}
