package explain

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// ProfileTime gives a hundred samples a core.
const ProfileTime = time.Second

// ProfileEach saves a CPU profile of each benchmark.
func ProfileEach(ctx context.Context, options *measure.Options, benchmarks []*gotest.Benchmark, out flame.Folder) error {
	p := newProfiler(options, out)
	for _, b := range benchmarks {
		if _, err := p.save(ctx, b, "", profiling.CPU, p.newStem(b, profiling.CPU)+".pprof"); err != nil {
			return err
		}
	}
	return nil
}

// memoryOfEqualRuns profiles both builds over the same iterations, so that a cache that fills once weighs the same in each.
// A profile that fails is nil. The count of allocations then still rules out most escapes that do not happen.
func memoryOfEqualRuns(ctx context.Context, builds pair.Of[*gotest.Benchmark]) (memory pair.Of[*profiling.Capture]) {
	take := func(b *gotest.Benchmark, iterations int) *profiling.Capture {
		profiled, duration := profiling.For(b, ProfileTime), ProfileTime
		if profiled.MaxIterations = iterations; iterations > 0 {
			duration = time.Minute // so that the iterations end it
		}
		capture, _ := profiled.Capture(ctx, profiling.Memory, duration)
		return capture
	}
	// No row gives the totals here, so the slower build runs for as long as under go test.
	memory.Old, memory.New = take(builds.Old, 0), take(builds.New, 0)
	switch {
	case memory.Old == nil || memory.New == nil:
	case memory.Old.Iterations > memory.New.Iterations:
		memory.Old = take(builds.Old, memory.New.Iterations)
	case memory.New.Iterations > memory.Old.Iterations:
		memory.New = take(builds.New, memory.Old.Iterations)
	}
	return memory
}

// A profiler captures benchmarks that were measured.
type profiler struct {
	options *measure.Options
	out     flame.Folder
	taken   map[string]bool // the stems of files, in lower case as some systems compare them
}

func newProfiler(options *measure.Options, out flame.Folder) *profiler {
	return &profiler{options, out, map[string]bool{}}
}

var unsafeInAFileName = regexp.MustCompile(`[^\w=+-]+`)

// newStem returns an unused file name, such as "codec.Decode_utf-8-4.cpu", without its ending.
func (p *profiler) newStem(b *gotest.Benchmark, mode profiling.Mode) string {
	const longest = 150
	name := unsafeInAFileName.ReplaceAllString(b.ID().Name, "_")
	name = path.Base(b.Package.ImportPath) + "." + name[:min(len(name), longest)]
	stem := fmt.Sprintf("%s.%s", name, mode)
	for attempt := 2; p.taken[strings.ToLower(stem)]; attempt++ {
		stem = fmt.Sprintf("%s.%d.%s", name, attempt, mode)
	}
	p.taken[strings.ToLower(stem)] = true
	return stem
}

// savePair takes both sides' profiles at once, unless the method of measuring shows that each needs the machine. Either may be nil.
func (p *profiler) savePair(ctx context.Context, builds pair.Of[*gotest.Benchmark], oldName, method string, mode profiling.Mode) (captures pair.Of[*profiling.Capture], err error) {
	stem := p.newStem(builds.New, mode)
	var both errgroup.Group
	if strings.Contains(method, results.SeveralCores) || strings.Contains(method, results.Collides) {
		both.SetLimit(1)
	}
	both.Go(func() (err error) {
		captures.Old, err = p.save(ctx, builds.Old, oldName, mode, stem+oldSuffix)
		return err
	})
	both.Go(func() (err error) {
		captures.New, err = p.save(ctx, builds.New, "", mode, stem+".pprof")
		return err
	})
	err = both.Wait()
	return captures, err
}

// save only warns of a benchmark that fails now, since its measurements still stand.
func (p *profiler) save(ctx context.Context, b *gotest.Benchmark, revision string, mode profiling.Mode, file string) (*profiling.Capture, error) {
	p.options.Progress.Printf("profiling %s", file)
	ready := profiling.For(b, ProfileTime)
	ready.Name, ready.Revision = b.ID().Name, revision
	captured, err := ready.Capture(ctx, mode, min(lengthOf(b, mode), p.options.Time))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		p.options.Progress.Printf("warning: no %s profile of %q: %q", mode, ready.Name, err)
		return nil, nil
	}
	return captured, flame.Captured(ctx, captured, b.Package.Dir).Save(p.out, path.Join(ProfilesFolder, file))
}

// lengthOf is short for the memory profile of a benchmark that allocates much, since that is sampled by the byte.
func lengthOf(b *gotest.Benchmark, mode profiling.Mode) time.Duration {
	if mode != profiling.Memory {
		return ProfileTime
	}
	// One that allocates nothing has nothing to wait for.
	const leastLength = 10 * time.Millisecond
	if b.Listed.AllocatedBytes == 0 {
		return leastLength
	}
	return min(ProfileTime, max(leastLength, time.Duration(float64(b.Listed.Elapsed)*profiling.EnoughBytes/float64(b.Listed.AllocatedBytes))))
}
