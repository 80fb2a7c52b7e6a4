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
	"github.com/algolab/algolab/internal/perf/judge/verdict"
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

// savePairs takes the profiles that a benchmark's rows need, the old side's first.
func (p *profiler) savePairs(ctx context.Context, old, fresh *gotest.Benchmark, oldName string, rows []*verdict.Row) (map[profiling.Mode][2]*profiling.Capture, error) {
	pairs := map[profiling.Mode][2]*profiling.Capture{}
	for _, q := range questions(rows) {
		if _, saved := pairs[q.mode]; saved { // one profile has several measures
			continue
		}
		stem := p.newStem(fresh, q.mode)
		var captures [2]*profiling.Capture
		var both errgroup.Group
		if strings.Contains(q.row.Method, results.SeveralCores) || strings.Contains(q.row.Method, results.Collides) {
			both.SetLimit(1)
		}
		both.Go(func() (err error) {
			captures[0], err = p.save(ctx, old, oldName, q.mode, stem+oldSuffix)
			return err
		})
		both.Go(func() (err error) {
			captures[1], err = p.save(ctx, fresh, "", q.mode, stem+".pprof")
			return err
		})
		if err := both.Wait(); err != nil {
			return nil, err
		}
		pairs[q.mode] = captures
	}
	return pairs, nil
}

// save only warns of a benchmark that fails now, since its measurements still stand.
func (p *profiler) save(ctx context.Context, b *gotest.Benchmark, revision string, mode profiling.Mode, file string) (*profiling.Capture, error) {
	p.options.Progress.Printf("profiling %s", file)
	ready := profiling.For(b, ProfileTime)
	ready.Name, ready.Revision = b.ID().Name, revision
	length := min(ProfileTime, p.options.Time)
	// Memory is sampled by the byte, so a benchmark that allocates much needs little time.
	if mode == profiling.Memory && b.Listed.AllocatedBytes > 0 {
		length = min(length, time.Duration(float64(b.Listed.Elapsed)*profiling.EnoughBytes/float64(b.Listed.AllocatedBytes)))
	}
	captured, err := ready.Capture(ctx, mode, length)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		p.options.Progress.Printf("warning: no %s profile of %q: %q", mode, ready.Name, err)
		return nil, nil
	}
	return captured, flame.Captured(ctx, captured, b.Package.Dir).Save(p.out, path.Join(ProfilesFolder, file))
}
