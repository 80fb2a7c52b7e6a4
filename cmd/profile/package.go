package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
	"github.com/algolab/algolab/internal/perf/timing/sample"
)

// patience is how long a benchmark may run beyond what it was asked, as for go test.
const patience = 10 * time.Minute

// A packageTarget is a benchmark of any package.
type packageTarget struct {
	spec  side.Spec
	query side.Query
	test  bool
	old   string // a revision, or empty
	// rivals has the names of -impl and -diff, where given.
	rivals []string

	sides
	chosen   []*gotest.Benchmark // on each side, or for each rival
	progress *race.Progress
}

func chooseBenchmark(c *cli.Command, pattern string) (t *packageTarget, err error) {
	if err := refuse(c, "a problem, and not to a package", "shape", "n", "seed", "phase"); err != nil {
		return nil, err
	}
	if c.IsSet("old") && c.String("old") == "" {
		return nil, command.Usagef("-old needs a revision")
	}
	t = &packageTarget{old: c.String("old"), test: c.Bool("test"), progress: newProgress()}
	t.query.Timeout = patience + c.Duration("time")
	if t.query.Selection, err = sideflags.Selection(c); err != nil {
		return nil, err
	}
	if t.spec, err = sideflags.Spec(c, []string{pattern}, ""); err != nil {
		return nil, err
	}
	return t, t.parseRivals(c)
}

func (t *packageTarget) base() string {
	switch {
	case len(t.rivals) > 1:
		return url.PathEscape(t.rivals[1])
	case t.old != "":
		return "old"
	}
	return ""
}

func (*packageTarget) folder(path string, files []string) (outdir.Dir, error) {
	return outdir.PrepareInCache(path, "profile", append(files, binaryFiles[:]...)...)
}

func (t *packageTarget) cleanUp() { t.close() }

func (t *packageTarget) prepare(ctx context.Context) ([]workload, error) {
	if err := t.openSides(ctx); err != nil {
		return nil, err
	}
	if err := t.choose(ctx); err != nil {
		return nil, err
	}
	if err := t.findEarlier(ctx); err != nil {
		return nil, err
	}
	var workloads []workload
	for i, chosen := range t.chosen {
		b := &benchmark{Benchmark: chosen, step: counts.Step(t.chosen...), progress: t.progress, counts: t.counts}
		if i > 0 {
			b.revision = t.old
		}
		workloads = append(workloads, b.workload())
	}
	return workloads, nil
}

// openSides opens the user's own files, and then any old revision. A wrong one is refused before any build.
func (t *packageTarget) openSides(ctx context.Context) error {
	if t.old == "" {
		return t.open(ctx, t.spec)
	}
	old, err := t.oldSpec(ctx)
	if err != nil {
		return command.WithCode(command.BadUsage, err)
	}
	t.old = old.Revision.String()
	return t.open(ctx, t.spec, old)
}

func (t *packageTarget) choose(ctx context.Context) error {
	listed, err := t.query.List(ctx, t.opened...)
	if err != nil {
		return err
	}
	if t.rivals != nil {
		t.chosen, err = t.chooseRivals(listed[0])
	} else {
		t.chosen = make([]*gotest.Benchmark, 1)
		t.chosen[0], err = t.query.Only(listed[0])
	}
	if errors.Is(err, side.ErrNothingToMeasure) || errors.Is(err, side.ErrSeveral) {
		return command.WithCode(command.BadUsage, err)
	}
	if err == nil && t.test {
		err = side.Test(ctx, listed[0].Benchmarks)
	}
	if err != nil {
		return err
	}
	return t.addOldTwin(listed)
}

// addOldTwin adds the chosen benchmark of any old revision.
func (t *packageTarget) addOldTwin(listed []*side.Listed) error {
	if t.old == "" {
		return nil
	}
	twin, err := listed[1].Twin(t.chosen[0])
	if err != nil {
		return fmt.Errorf("at %s: %w", t.old, err)
	}
	t.chosen = append(t.chosen, twin)
	return nil
}

// findEarlier finds out whether the benchmark needs those that the pattern selects before it.
func (t *packageTarget) findEarlier(ctx context.Context) error {
	warn := func(_ int, warning results.Note) error {
		t.progress.Printf("warning: %s: %s", warning.Name, warning.Text)
		return nil
	}
	return sample.NewSampler(t.chosen, sample.Options{SharedCount: true, Suite: new(sample.Suite), Warn: warn}).FindEarlier(ctx)
}

// explain only warns if it fails, since the profiles stand without it.
func (t *packageTarget) explain(ctx context.Context) (lines []string) {
	if t.old == "" {
		return nil
	}
	causes, err := explain.Causes(ctx, t.chosen[1], t.chosen[0], t.counts, t.progress)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		t.progress.Printf("warning: the causes of a change are not known: %v", err)
	case len(causes) == 0:
		lines = append(lines, fmt.Sprintf("Neither the counts nor the compiler's decisions show a difference from %s.", t.old))
	default:
		lines = append(lines, fmt.Sprintf("What differs from %s, by the counts and the compiler's decisions:", t.old))
		for _, cause := range causes {
			lines = append(lines, "  "+escape.Printable(cause.Text))
		}
	}
	return lines
}

func (t *packageTarget) oldSpec(ctx context.Context) (old side.Spec, err error) {
	old = t.spec
	if old.Repository, err = checkout.Find(ctx, "."); err == nil {
		old.Revision, err = diff.ResolveOld(ctx, old.Repository, t.old, checkout.Revision{})
	}
	return old, err
}

// refuse returns an error if any of the flags is given.
func refuse(c *cli.Command, appliesTo string, flags ...string) error {
	if i := slices.IndexFunc(flags, c.IsSet); i >= 0 {
		return command.Usagef("-%s applies to %s", flags[i], appliesTo)
	}
	return nil
}
