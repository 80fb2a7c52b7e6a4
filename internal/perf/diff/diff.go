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
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/impact"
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
	Path(file string) string
	Create(file string) (*os.File, error)
	Write(file string, contents []byte) error
}

// A Config says what to compare, and how. Every pair in this package has the old side first.
type Config struct {
	Sides [2]side.Spec
	Plan  *measure.Plan
	Gate  verdict.Gate
	// Test first runs the new side's tests in the packages that are measured.
	Test bool
	// Explain finds the causes of every row that changed. A review finds those of the rows that are worse in any case.
	Explain bool
	// Review, if not nil, measures only what the change can affect.
	Review *Review
	// Budget, if not 0, is the most time that the whole run may take.
	Budget time.Duration
	Out    Folder
}

// A Result is what a run found.
type Result struct {
	*verdict.Comparison
	// Uncovered are the changed functions that no benchmark executes. Only a review finds them.
	Uncovered []impact.Function
}

// A run is one of the pipeline.
type run struct {
	Config
	sides [2]*side.Side
	// review is nil unless the Config has one.
	review *review
}

var errBudget = errors.New("the -budget ran out")

// Run compares two sides. If ctx ends once measuring has begun, it returns what was measured with the error.
func Run(ctx context.Context, config Config) (*Result, error) {
	r := &run{Config: config}
	if r.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Budget, errBudget)
		defer cancel()
	}
	scratch, removeScratch, err := process.Scratch(fmt.Sprintf("diff-%08x", crc32.ChecksumIEEE([]byte(r.Sides[1].Repository.Root))))
	if err != nil {
		return nil, err
	}
	defer removeScratch()
	defer r.closeSides()
	err = r.prepare(ctx, scratch)
	if err != nil && context.Cause(ctx) == errBudget {
		unmeasured := results.Note{Kind: results.Unmeasured, Text: fmt.Sprintf("the -budget of %v ran out before anything was measured", r.Budget)}
		return &Result{Comparison: verdict.Compare(new(results.File), &results.File{Notes: []results.Note{unmeasured}}, r.Gate)}, nil
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return r.compare(ctx)
}

// prepare opens the sides, and lists what is to be measured.
func (r *run) prepare(ctx context.Context, scratch string) (err error) {
	done := r.Plan.Progress.While("building both sides")
	defer done()
	if err := r.openSides(ctx, scratch); err != nil {
		return err
	}
	r.warnOfGenerated()
	if r.Review != nil {
		r.review = &review{Review: r.Review, Plan: r.Plan, sides: r.sides}
		err = r.review.list(ctx)
		r.Gate.Adjust = r.review.adjust
	} else {
		err = r.listAll(ctx)
	}
	if err != nil || !r.Test {
		return err
	}
	return r.sides[1].Test(ctx)
}

func (r *run) openSides(ctx context.Context, scratch string) error {
	var opening errgroup.Group
	if r.Sides[1].Prepare != "" {
		opening.SetLimit(1) // the user's command may not expect company
	}
	for i, name := range []string{"old", "new"} {
		opening.Go(func() (err error) {
			r.sides[i], err = side.Open(ctx, r.Sides[i], filepath.Join(scratch, name))
			return err
		})
	}
	return opening.Wait()
}

func (r *run) closeSides() {
	for _, s := range r.sides {
		if s != nil {
			_ = s.Close() // what is left goes with the scratch folder
		}
	}
}

func (r *run) listAll(ctx context.Context) error {
	if err := r.Plan.List(ctx, r.sides[0], r.sides[1]); err != nil {
		return err
	}
	for _, p := range r.sides[1].Packages {
		warnOfEdits(r.sides[1], p.ImportPath, EditedIn(r.sides, p.ImportPath), func(string) string {
			return "so a change may be the benchmark's and not the code's; lab review runs the new benchmark on both sides"
		})
	}
	return r.Plan.Check(r.sides[0], r.sides[1])
}

func (r *run) warnOfGenerated() {
	const maxNamed = 3
	shared := r.sides[1].IgnoredSources
	if len(shared) == 0 || r.Sides[1].Prepare != "" || r.Sides[0].Revision == r.Sides[1].Revision {
		return
	}
	names := strings.Join(shared[:min(len(shared), maxNamed)], ", ")
	if len(shared) > maxNamed {
		names += fmt.Sprintf(" and %d more", len(shared)-maxNamed)
	}
	r.sides[1].Note(results.Generated, results.ID{},
		"both sides were built with today's %s, which git ignores; to generate that for each side, give -prepare 'go generate ./...'", names)
}

// explainingShare is the part of a budget that the race leaves for finding causes.
const explainingShare = 0.15

func (r *run) compare(ctx context.Context) (*Result, error) {
	racing := ctx
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		racing, cancel = context.WithDeadlineCause(ctx, deadline.Add(-time.Duration(explainingShare*float64(r.Budget))), errBudget)
		defer cancel()
	}
	comparison, counts, stopped := Measure(racing, r.Plan, r.Gate, r.sides, r.Out, "")
	switch {
	case comparison == nil:
		return nil, stopped
	case stopped != nil && context.Cause(racing) == errBudget:
		comparison.Notes = append(comparison.Notes, fmt.Sprintf("The -budget of %v ran out, so some rows have fewer samples than they would have had.", r.Budget))
		if outcome, _ := comparison.Outcome(); outcome == verdict.Inconclusive {
			comparison.Unmeasured = []results.Note{{Kind: results.Unmeasured, Text: "the -budget ran out while a gated row could still hide a regression"}}
		}
		stopped = nil
	case stopped != nil:
		comparison.Notes = append(comparison.Notes, "The run ended early, so these rows rest on fewer samples than they would have had.")
		return &Result{Comparison: comparison}, stopped
	}
	result := &Result{Comparison: comparison}
	if r.review != nil {
		result.Uncovered = r.review.uncovered(counts)
		comparison.Warnings = append(comparison.Warnings, r.review.unusedRules(comparison)...)
	}
	err := r.explain(ctx, comparison, counts)
	if err != nil && context.Cause(ctx) == errBudget {
		comparison.Notes = append(comparison.Notes, "The -budget ran out before every cause was found.")
		err = nil
	}
	return result, err
}

func (r *run) explain(ctx context.Context, comparison *verdict.Comparison, counts measure.Counts) error {
	var rows []*verdict.Row
	for _, row := range comparison.Rows {
		if row.Verdict == verdict.Worse && (r.Explain || r.review != nil) || row.Verdict == verdict.Better && r.Explain {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		if r.Explain {
			r.Plan.Progress.Printf("no row got better or worse, so there is nothing to profile")
		}
		return nil
	}
	oldName := r.Sides[0].Revision.String()
	if !builtAlike(r.Sides) {
		oldName = "the old build"
	}
	return explain.Changes(ctx, explain.Job{Plan: r.Plan, Sides: r.sides, OldName: oldName, Counts: counts, Out: r.Out}, rows)
}

// Measure races the benchmarks that two sides have listed, stores the results under names with a prefix, and judges them.
// If ctx ends first, it returns the verdicts on what was measured with the error.
func Measure(ctx context.Context, plan *measure.Plan, gate verdict.Gate, sides [2]*side.Side, out Folder, prefix string) (*verdict.Comparison, measure.Counts, error) {
	names := [2]string{prefix + OldFile, prefix + NewFile}
	counts, stopped := store(ctx, plan, gate, sides, out, names)
	// It judges the stored files, so that lab compare cannot but agree.
	var files [2]*results.File
	for i, name := range names {
		var err error
		if files[i], err = readResults(out.Path(name)); err != nil {
			return nil, nil, cmp.Or(stopped, err)
		}
	}
	return verdict.Compare(files[0], files[1], gate), counts, stopped
}

func store(ctx context.Context, plan *measure.Plan, gate verdict.Gate, sides [2]*side.Side, out Folder, names [2]string) (counts measure.Counts, err error) {
	var writers [2]io.Writer
	for i, name := range names {
		file, createErr := out.Create(name)
		if createErr != nil {
			return nil, createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		writers[i] = file
	}
	return plan.Change(ctx, sides, writers, gate)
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
