package sample

import (
	"context"
	"sync"
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A process has luck of its own, so every sample of a benchmark gets a new one. But if it took
// long to reach the benchmark, as behind a parent with a heavy set-up, it goes on to the next.
const minReachWorthSharing = 100 * time.Millisecond

// A Pool keeps the processes that are worth going on with. The zero Pool is empty. It must be closed.
type Pool struct {
	mu sync.Mutex
	// waiting has one for each place in a round.
	waiting map[int]pooled
}

type pooled struct {
	*gotest.Process
	key poolKey
	// last is the benchmark that it ran last.
	last *gotest.Benchmark
	// reach is how long it has taken to reach its benchmarks.
	reach time.Duration
}

// A poolKey is what two runs must share for one process to do both.
type poolKey struct {
	binary  string
	procs   int
	earlier gotest.Earlier
}

// reach gives the run a process that waits before its benchmark.
func (p *Pool) reach(ctx context.Context, r *run) error {
	began := time.Now()
	defer func() { r.process.reach += time.Since(began) }()
	key := poolKey{r.binary, r.Launch.Procs, r.earlier}
	if r.process = p.take(r.place); r.process.Process != nil {
		if !r.isolated && r.process.key == key && r.process.last.Position < r.Position && r.process.Reach(r.Benchmark, r.earlier) == nil {
			return nil
		}
		r.process.Close()
	}
	started, err := r.Start(ctx, r.binary)
	r.process = pooled{Process: started, key: key}
	if err != nil {
		return err
	}
	return started.Reach(r.Benchmark, r.earlier)
}

func (p *Pool) take(place int) pooled {
	p.mu.Lock()
	defer p.mu.Unlock()
	process := p.waiting[place]
	delete(p.waiting, place)
	return process
}

// release keeps or closes the run's process.
func (p *Pool) release(r *run) {
	switch {
	case r.process.Process == nil:
	case r.err != nil || r.isolated || r.process.reach < minReachWorthSharing:
		r.process.Close()
	default:
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.waiting == nil {
			p.waiting = map[int]pooled{}
		}
		r.process.last = r.Benchmark
		p.waiting[r.place] = r.process
	}
}

// Close ends the processes. The pool can be used again.
func (p *Pool) Close() {
	for place := range p.waiting {
		p.take(place).Close()
	}
}
