package diff

import (
	"context"
	"fmt"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// PlanAll is the [Planner] of lab diff, which times every benchmark that matches, each side's own.
func (c Config) PlanAll(ctx context.Context, w *Workspace) (*measure.Plan, error) {
	sides, err := w.OpenBoth(ctx, c.Sides)
	if err != nil {
		return nil, err
	}
	listed, err := c.Options.List(ctx, sides.Old, sides.New)
	if err != nil {
		return nil, err
	}
	both := pair.Of[*side.Listed]{Old: listed[0], New: listed[1]}
	plan := measure.PlanAll(both)
	notes := &plan.Preambles.New.Notes
	*notes = append(*notes, WarnOfGenerated(sides)...)
	var functions ordered.Map[string, []string]
	for _, b := range both.New.Benchmarks {
		ordered.Append(&functions, b.Package.ImportPath, b.Function())
	}
	for _, pkg := range functions.Keys {
		edited := EditedIn(sides, pkg)
		for _, function := range ordered.Distinct(functions.Get(pkg)) {
			if edited[function] != "" {
				*notes = append(*notes, EditWarning(results.ID{Package: pkg, Name: function}, edited[function],
					"so a change may be the benchmark's and not the code's; lab review runs the new benchmark on both sides"))
			}
		}
	}
	return plan, c.Options.Check(listed...)
}

// EditedIn returns a package's benchmark functions whose code differs between the sides, each with a declaration that does.
func EditedIn(sides pair.Of[*side.Side], importPath string) map[string]string {
	old, fresh := sides.Old.Package(importPath), sides.New.Package(importPath)
	if old == nil || fresh == nil {
		return nil
	}
	return benchsource.Edited(old.TestFiles, fresh.TestFiles)
}

// EditWarning says that a declaration of a benchmark's differs, and what follows from that.
func EditWarning(function results.ID, declaration, consequence string) results.Note {
	return results.Note{Kind: results.Edited, ID: function, Text: fmt.Sprintf("the benchmark was edited (%s differs), %s", declaration, consequence)}
}
