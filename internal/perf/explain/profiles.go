// Package explain says why a benchmark changed.
package explain

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/profiling"
	"github.com/algolab/algolab/internal/perf/side"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// ProfileTime gives a hundred samples a core.
const ProfileTime = time.Second

// A Folder is where results are stored.
type Folder interface {
	Write(file string, contents []byte) error
}

// A Job is a comparison whose sides are still open.
type Job struct {
	Plan *measure.Plan
	// Sides has the old one first, and OldName is what a flame graph calls that.
	Sides   [2]*side.Side
	OldName string
	// Counts has those that the comparison took, which may be none.
	Counts measure.Counts
	Out    Folder
}

// Changes saves both sides' profiles of each row, for [Stored].
func Changes(ctx context.Context, job Job, rows []*verdict.Row) error {
	p := newProfiler(job.Plan, job.Out)
	saved := map[question]bool{}
	for _, q := range questions(rows) {
		old, fresh := job.Sides[0].Benchmark(q.ID), job.Sides[1].Benchmark(q.ID)
		q.measure, q.row = "", nil // one profile has several measures
		if saved[q] || old == nil || fresh == nil {
			continue
		}
		saved[q] = true
		stem := p.newStem(fresh, q.mode)
		if err := p.save(ctx, old, job.OldName, q.mode, stem+oldSuffix); err != nil {
			return err
		}
		if err := p.save(ctx, fresh, "", q.mode, stem+".pprof"); err != nil {
			return err
		}
	}
	return nil
}

// ProfileEach saves a CPU profile of each benchmark that a side has listed.
func ProfileEach(ctx context.Context, plan *measure.Plan, s *side.Side, out Folder) error {
	p := newProfiler(plan, out)
	for _, b := range s.Benchmarks {
		if err := p.save(ctx, b, "", profiling.CPU, p.newStem(b, profiling.CPU)+".pprof"); err != nil {
			return err
		}
	}
	return nil
}

// A profiler captures benchmarks that a plan has measured.
type profiler struct {
	plan  *measure.Plan
	out   Folder
	taken map[string]bool // the stems of files, in lower case as some systems compare them
}

func newProfiler(plan *measure.Plan, out Folder) *profiler {
	return &profiler{plan, out, map[string]bool{}}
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

// save only warns of a benchmark that fails now, since its measurements still stand.
func (p *profiler) save(ctx context.Context, b *gotest.Benchmark, revision string, mode profiling.Mode, file string) error {
	p.plan.Progress.Printf("profiling %s", file)
	ready := b.ForProfiling(ProfileTime)
	ready.Name, ready.Revision = b.ID().Name, revision
	captured, err := ready.Capture(ctx, mode, min(ProfileTime, p.plan.Time))
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		p.plan.Progress.Printf("warning: no %s profile of %q: %q", mode, ready.Name, err)
		return nil
	}
	return p.out.Write(path.Join(ProfilesFolder, file), captured.Contents)
}
