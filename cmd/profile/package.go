package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/process"
)

// patience is how long a benchmark may run beyond what it was asked, as for go test.
const patience = 10 * time.Minute

// A packageTarget is a benchmark of any package.
type packageTarget struct {
	plan          measure.Plan
	old           string // a revision, or empty
	removeScratch func()
}

func isPackage(argument string) bool { return strings.ContainsAny(argument, `./\`) }

func chooseBenchmark(c *cli.Command, pattern string) (*packageTarget, error) {
	if err := refuse(c, "a problem, and not to a package", "impl", "diff", "shape", "n", "seed", "input", "phase"); err != nil {
		return nil, err
	}
	if c.IsSet("old") && c.String("old") == "" {
		return nil, command.Usagef("-old needs a revision")
	}
	plan := measure.Plan{
		Patterns: []string{pattern}, Bench: c.String("bench"),
		Timeout: patience + c.Duration("time"), Progress: race.NewProgress(os.Stderr, false),
	}
	return &packageTarget{plan: plan, old: c.String("old"), removeScratch: func() {}}, nil
}

func (t *packageTarget) base() string {
	if t.old == "" {
		return ""
	}
	return "old"
}

func (*packageTarget) folder(path string, files []string) (outdir.Dir, error) {
	return outdir.PrepareInCache(path, "profile", files...)
}

func (t *packageTarget) cleanUp() { t.removeScratch() }

func (t *packageTarget) prepare(ctx context.Context) ([]workload, error) {
	scratch, remove, err := process.Scratch("profile")
	if err != nil {
		return nil, err
	}
	t.removeScratch = remove
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// A wrong revision is refused before any build.
	var oldBuilder *gotest.Builder
	if t.old != "" {
		if oldBuilder, err = t.checkOutOld(ctx, here, filepath.Join(scratch, "old")); err != nil {
			return nil, err
		}
	}
	builder, err := gotest.NewBuilder(ctx, checkout.InPlace(here), nil, filepath.Join(scratch, "new"))
	if err != nil {
		return nil, err
	}
	chosen, err := t.plan.Only(ctx, builder)
	if errors.Is(err, measure.ErrNothingToMeasure) || errors.Is(err, measure.ErrSeveral) {
		return nil, command.WithCode(command.BadUsage, err)
	}
	if err != nil {
		return nil, err
	}
	workloads := []workload{t.workload(chosen, "")}
	if oldBuilder == nil {
		return workloads, nil
	}
	twin, err := t.plan.Twin(ctx, oldBuilder, chosen)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", t.old, err)
	}
	return append(workloads, t.workload(twin, t.old)), nil
}

func (t *packageTarget) checkOutOld(ctx context.Context, here, folder string) (*gotest.Builder, error) {
	repository, err := checkout.Find(ctx, here)
	if err != nil {
		return nil, command.WithCode(command.BadUsage, err)
	}
	revision, err := repository.Resolve(ctx, t.old)
	if err != nil {
		return nil, command.WithCode(command.BadUsage, err)
	}
	t.old = revision.String()
	return measure.Build{Revision: revision}.Prepare(ctx, repository, folder)
}

func (t *packageTarget) workload(chosen gotest.Benchmark, revision string) workload {
	b := chosen.ForProfiling(runtime.GOMAXPROCS(0), t.plan.Timeout)
	b.Revision = revision
	name := b.Name
	if revision != "" {
		name += " at " + revision
	}
	return workload{name, b.Capture}
}

// refuse returns an error if any of the flags is given.
func refuse(c *cli.Command, appliesTo string, flags ...string) error {
	if i := slices.IndexFunc(flags, c.IsSet); i >= 0 {
		return command.Usagef("-%s applies to %s", flags[i], appliesTo)
	}
	return nil
}
