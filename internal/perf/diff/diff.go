// Package diff is the one pipeline under lab diff, review and history: from two sides to verdicts, and their causes.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/process"
)

// The files of a comparison's results.
const (
	OldFile = "old.txt"
	NewFile = "new.txt"
)

// A Folder is where a comparison is stored.
type Folder interface {
	Create(file string) (*os.File, error)
	Write(file string, contents []byte) error
}

// A Config says what to compare, and how.
type Config struct {
	Sides   pair.Of[side.Spec]
	Options *measure.Options
	Gate    verdict.Gate
	// Test first runs the new side's tests in the packages that are measured.
	Test bool
	// Explain has the verdicts whose rows get causes.
	Explain []verdict.Verdict
	// Budget, if not 0, is the most time that the whole run may take.
	Budget time.Duration
	// DryRun only makes the plan, and needs no Out.
	DryRun bool
	Out    Folder
}

// A Planner opens the sides that it needs, and says what to compare.
type Planner func(context.Context, *Workspace) (*measure.Plan, error)

var errBudget = errors.New("the -budget ran out")

// Run compares two sides. If ctx ends once measuring has begun, it returns what was measured with the error.
func (c Config) Run(ctx context.Context, planner Planner) (*verdict.Comparison, error) {
	if c.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Budget, errBudget)
		defer cancel()
	}
	scratch, removeScratch, err := process.Scratch(fmt.Sprintf("diff-%08x", crc32.ChecksumIEEE([]byte(c.Sides.New.Repository.Root))))
	if err != nil {
		return nil, err
	}
	defer removeScratch()
	workspace := &Workspace{scratch: scratch}
	defer workspace.close()
	switch plan, err := c.prepare(ctx, workspace, planner); {
	case err != nil && context.Cause(ctx) == errBudget:
		unmeasured := results.Note{Kind: results.Unmeasured, Text: fmt.Sprintf("the -budget of %v ran out before anything was measured", c.Budget)}
		return verdict.Compare(new(results.File), &results.File{Notes: []results.Note{unmeasured}}, c.Gate), nil
	case err != nil:
		return nil, cmp.Or(ctx.Err(), err)
	case c.DryRun:
		known := pair.Map(plan.Preambles, func(p measure.Preamble) *results.File { return &results.File{Notes: p.Notes, Failures: p.Failures} })
		return verdict.Compare(known.Old, known.New, c.Gate), nil
	default:
		return c.compare(ctx, plan)
	}
}

func (c Config) prepare(ctx context.Context, w *Workspace, planner Planner) (*measure.Plan, error) {
	defer c.Options.Progress.While("building both sides")()
	plan, err := planner(ctx, w)
	if err != nil || !c.Test || c.DryRun {
		return plan, err
	}
	var tested []*gotest.Benchmark
	for _, e := range plan.Entries {
		if e.Builds.New != nil {
			tested = append(tested, e.Builds.New)
		}
	}
	return plan, side.Test(ctx, tested)
}

// explainingShare is the part of a budget that the race leaves for finding causes.
const explainingShare = 0.15

func (c Config) compare(ctx context.Context, plan *measure.Plan) (*verdict.Comparison, error) {
	racing, reserved := ctx, time.Duration(explainingShare*float64(c.Budget))
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		racing, cancel = context.WithDeadlineCause(ctx, deadline.Add(-reserved), errBudget)
		defer cancel()
	}
	if len(c.Explain) > 0 {
		c.Options.TimeToExplain = func(changes int) time.Duration {
			if c.Budget > 0 {
				return min(explain.Estimate(changes), reserved)
			}
			return explain.Estimate(changes)
		}
	}
	counted := counts.NewCache(c.Options.Progress)
	comparison, stopped := c.Measure(racing, plan, counted, "")
	switch {
	case comparison == nil:
		return nil, stopped
	case stopped != nil && context.Cause(racing) == errBudget:
		comparison.Notes = append(comparison.Notes, fmt.Sprintf("The -budget of %v ran out, so some rows have fewer samples than they would have had.", c.Budget))
		if outcome, _ := comparison.OutcomeOfRows(); outcome == verdict.Inconclusive {
			comparison.Unmeasured = []results.Note{{Kind: results.Unmeasured, Text: "the -budget ran out while a gated row could still hide a regression"}}
		}
	case stopped != nil:
		comparison.Notes = append(comparison.Notes, "The run ended early, so these rows rest on fewer samples than they would have had.")
		return comparison, stopped
	}
	err := c.explain(ctx, plan, comparison, counted)
	if err != nil && context.Cause(ctx) == errBudget {
		comparison.Notes = append(comparison.Notes, "The -budget ran out before every cause was found.")
		err = nil
	}
	return comparison, err
}

func (c Config) explain(ctx context.Context, plan *measure.Plan, comparison *verdict.Comparison, counted *counts.Cache) error {
	rows := slices.DeleteFunc(slices.Clone(comparison.Rows), func(row *verdict.Row) bool { return !slices.Contains(c.Explain, row.Verdict) })
	if len(rows) == 0 && slices.Contains(c.Explain, verdict.Better) {
		c.Options.Progress.Printf("no row got better or worse, so there is nothing to profile")
	}
	var warnings []results.Note
	if len(c.Explain) > 0 {
		warnings = comparison.Warnings
	}
	oldName := c.Sides.Old.Revision.String()
	if !c.BuiltAlike() {
		oldName = "the old build"
	}
	return explain.Changes(ctx, explain.Job{Options: c.Options, Plan: plan, OldName: oldName, Counts: counted, Out: c.Out}, rows, warnings)
}

// Measure races a plan's entries, stores the results under names with a prefix, and judges them.
// If ctx ends first, it returns the verdicts on what was measured with the error.
func (c Config) Measure(ctx context.Context, plan *measure.Plan, counted *counts.Cache, prefix string) (*verdict.Comparison, error) {
	oldFile, err := c.Out.Create(prefix + OldFile)
	if err != nil {
		return nil, err
	}
	newFile, err := c.Out.Create(prefix + NewFile)
	if err != nil {
		return nil, errors.Join(err, oldFile.Close())
	}
	stopped := c.Options.Change(ctx, plan, c.Gate, counted, pair.Of[io.Writer]{Old: oldFile, New: newFile})
	stopped = errors.Join(stopped, oldFile.Close(), newFile.Close())
	if stopped != nil && ctx.Err() == nil {
		return nil, stopped // the files may lack a failure or a note, so a verdict on them could be a false "ok"
	}
	// It judges the stored files, so that lab compare cannot but agree.
	old, oldErr := readResults(oldFile.Name())
	fresh, newErr := readResults(newFile.Name())
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, cmp.Or(stopped, err)
	}
	return verdict.Compare(old, fresh, c.Gate), stopped
}

func readResults(path string) (*results.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	read, err := results.Read(file, path)
	if errors.Is(err, results.ErrNoResults) {
		return new(results.File), nil
	}
	return read, err
}
