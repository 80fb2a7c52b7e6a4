package main

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/profiling"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// A profiler captures the benchmarks of packages that a plan has measured.
type profiler struct {
	plan   *measure.Plan
	folder outdir.Dir
	taken  map[string]bool // the stems of files, in lower case as some systems compare them
}

func newProfiler(plan *measure.Plan, dir outdir.Dir) (*profiler, error) {
	folder, err := outdir.Prepare(dir.Path(profilesFolder), "")
	return &profiler{plan, folder, map[string]bool{}}, err
}

// profileBenchmarks saves a CPU profile of each benchmark of a survey.
func profileBenchmarks(ctx context.Context, plan *measure.Plan, survey *measure.Survey, dir outdir.Dir) error {
	p, err := newProfiler(plan, dir)
	if err != nil {
		return err
	}
	for _, b := range p.benchmarksOf(survey) {
		if err := p.save(ctx, b, profiling.CPU, p.newStem(b, profiling.CPU)+".pprof"); err != nil {
			return err
		}
	}
	return nil
}

// profileChanges saves both sides' profiles of each benchmark that changed, for [storedExplanations].
// oldName is what the graphs call the old side.
func profileChanges(ctx context.Context, plan *measure.Plan, old, fresh *measure.Survey, oldName string, c *verdict.Comparison, dir outdir.Dir) error {
	changed := questions(c)
	if len(changed) == 0 {
		plan.Progress.Printf("no row got better or worse, so there is nothing to profile")
		return nil
	}
	p, err := newProfiler(plan, dir)
	if err != nil {
		return err
	}
	oldBenchmarks := p.benchmarksOf(old)
	for _, b := range p.benchmarksOf(fresh) {
		twin := slices.IndexFunc(oldBenchmarks, func(o profiling.Benchmark) bool { return o.Package == b.Package && o.Name == b.Name })
		for _, mode := range profiling.Modes() {
			wanted := slices.ContainsFunc(changed, func(q question) bool { return q.pkg == b.Package && q.benchmark == b.Name && q.mode == mode })
			if !wanted || twin < 0 {
				continue
			}
			stem := p.newStem(b, mode)
			oldBenchmarks[twin].Revision = oldName
			if err := p.save(ctx, oldBenchmarks[twin], mode, stem+oldSuffix); err != nil {
				return err
			}
			if err := p.save(ctx, b, mode, stem+".pprof"); err != nil {
				return err
			}
		}
	}
	return nil
}

// benchmarksOf returns each benchmark at each GOMAXPROCS, named as in the results.
func (p *profiler) benchmarksOf(survey *measure.Survey) (all []profiling.Benchmark) {
	procsList := p.plan.Procs
	if len(procsList) == 0 {
		procsList = []int{runtime.GOMAXPROCS(0)}
	}
	for _, b := range survey.Benchmarks {
		for _, procs := range procsList {
			ready := b.ForProfiling(procs, p.plan.Timeout+profileTime)
			ready.Name = gotest.FullName(b.Name, procs)
			all = append(all, ready)
		}
	}
	return all
}

var unsafeInAFileName = regexp.MustCompile(`[^\w=+-]+`)

// newStem returns an unused file name, such as "codec.Decode_utf-8-4.cpu", without its ending.
func (p *profiler) newStem(b profiling.Benchmark, mode profiling.Mode) string {
	const longest = 150
	name := unsafeInAFileName.ReplaceAllString(b.Name, "_")
	name = path.Base(b.Package) + "." + name[:min(len(name), longest)]
	stem := fmt.Sprintf("%s.%s", name, mode)
	for attempt := 2; p.taken[strings.ToLower(stem)]; attempt++ {
		stem = fmt.Sprintf("%s.%d.%s", name, attempt, mode)
	}
	p.taken[strings.ToLower(stem)] = true
	return stem
}

// save only warns of a benchmark that fails now, since its measurements still stand.
func (p *profiler) save(ctx context.Context, b profiling.Benchmark, mode profiling.Mode, file string) error {
	p.plan.Progress.Printf("profiling %s", file)
	captured, err := b.Capture(ctx, mode, min(profileTime, p.plan.Time))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		warn([]string{fmt.Sprintf("no %s profile of %s: %v", mode, b.Name, err)})
		return nil
	}
	return p.folder.Write(file, captured.Contents)
}
