package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/side"
	"github.com/algolab/algolab/internal/process"
)

// patience is how long a benchmark may run beyond what it was asked, as for go test.
const patience = 10 * time.Minute

// A packageTarget is a benchmark of any package.
type packageTarget struct {
	spec  side.Spec
	query side.Query
	test  bool
	old   string // a revision, or empty

	sides         []*side.Side
	removeScratch func()
}

func isPackage(argument string) bool { return strings.ContainsAny(argument, `./\`) }

func chooseBenchmark(c *cli.Command, pattern string) (t *packageTarget, err error) {
	if err := refuse(c, "a problem, and not to a package", "impl", "diff", "shape", "n", "seed", "input", "phase"); err != nil {
		return nil, err
	}
	if c.IsSet("old") && c.String("old") == "" {
		return nil, command.Usagef("-old needs a revision")
	}
	t = &packageTarget{old: c.String("old"), test: c.Bool("test"), removeScratch: func() {}}
	t.query.Timeout = patience + c.Duration("time")
	if t.query.Selection, err = sideflags.Selection(c); err != nil {
		return nil, err
	}
	t.spec, err = sideflags.Spec(c, []string{pattern}, "")
	return t, err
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

func (t *packageTarget) cleanUp() {
	for _, s := range t.sides {
		_ = s.Close() // what is left goes with the scratch folder
	}
	t.removeScratch()
}

func (t *packageTarget) prepare(ctx context.Context) ([]workload, error) {
	if err := t.openSides(ctx); err != nil {
		return nil, err
	}
	if err := t.query.List(ctx, t.sides...); err != nil {
		return nil, err
	}
	chosen, err := t.query.Only(t.sides[0])
	if errors.Is(err, side.ErrNothingToMeasure) || errors.Is(err, side.ErrSeveral) {
		return nil, command.WithCode(command.BadUsage, err)
	}
	if err == nil && t.test {
		err = t.sides[0].Test(ctx)
	}
	if err != nil {
		return nil, err
	}
	workloads := []workload{newWorkload(chosen, "")}
	if t.old == "" {
		return workloads, nil
	}
	twin, err := t.sides[1].Twin(chosen)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", t.old, err)
	}
	return append(workloads, newWorkload(twin, t.old)), nil
}

// openSides opens the user's own files, and then any old revision. A wrong one is refused before any build.
func (t *packageTarget) openSides(ctx context.Context) error {
	specs := []side.Spec{t.spec}
	if t.old != "" {
		old, err := t.oldSpec(ctx)
		if err != nil {
			return command.WithCode(command.BadUsage, err)
		}
		t.old, specs = old.Revision.String(), append(specs, old)
	}
	scratch, remove, err := process.Scratch("profile-sides")
	if err != nil {
		return err
	}
	t.removeScratch = remove
	for i, spec := range specs {
		s, err := side.Open(ctx, spec, filepath.Join(scratch, fmt.Sprint(i)))
		if err != nil {
			return err
		}
		t.sides = append(t.sides, s)
	}
	return nil
}

func (t *packageTarget) oldSpec(ctx context.Context) (old side.Spec, err error) {
	old = t.spec
	if old.Repository, err = checkout.Find(ctx, "."); err == nil {
		old.Revision, err = diff.ResolveOld(ctx, old.Repository, t.old, checkout.Revision{})
	}
	return old, err
}

func newWorkload(chosen *gotest.Benchmark, revision string) workload {
	b := chosen.ForProfiling(0)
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
