package side

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Query says which benchmarks to list, and how to run them.
type Query struct {
	gotest.Selection
	// Procs is the list of go test -cpu. Empty means the default GOMAXPROCS.
	Procs []int
	// Timeout is how long one run of a benchmark may take.
	Timeout time.Duration
}

// AllProcs returns the values of GOMAXPROCS that benchmarks run at.
func (q Query) AllProcs() []int {
	if len(q.Procs) == 0 {
		return []int{runtime.GOMAXPROCS(0)}
	}
	return q.Procs
}

// ListPackage lists a package at each GOMAXPROCS, since a benchmark may skip itself at some.
func (q Query) ListPackage(ctx context.Context, p *gotest.Package, partOf func(function string) gotest.Part) (all gotest.Listing, err error) {
	for _, procs := range q.AllProcs() {
		listing, err := p.List(ctx, gotest.Launch{Selection: q.Selection, Procs: procs, ForceProcs: len(q.Procs) > 0, Timeout: q.Timeout}, partOf)
		if err != nil {
			return all, err
		}
		all.Add(listing)
	}
	return all, nil
}

// List adds every benchmark that matches to the sides' listings.
func (q Query) List(ctx context.Context, sides ...*Side) error {
	var paths []string
	for _, s := range sides {
		for _, p := range s.Packages {
			paths = append(paths, p.ImportPath)
		}
	}
	for _, path := range ordered.Distinct(paths) {
		if err := q.ListOn(ctx, sides, path, func(string) gotest.Part { return gotest.Estimate }); err != nil {
			return err
		}
	}
	return nil
}

// ListOn adds one package to the sides' listings. They build at once, but run one after the other, as they may need the same port.
func (q Query) ListOn(ctx context.Context, sides []*Side, importPath string, partOf func(function string) gotest.Part) error {
	sides = slices.DeleteFunc(slices.Clone(sides), func(s *Side) bool { return s.Package(importPath) == nil })
	failures := make([]error, len(sides))
	var builds sync.WaitGroup
	for i, s := range sides {
		builds.Go(func() { _, failures[i] = s.Package(importPath).Binary(ctx, 0) })
	}
	builds.Wait()
	for i, s := range sides {
		var listing gotest.Listing
		if failures[i] == nil {
			listing, failures[i] = q.ListPackage(ctx, s.Package(importPath), partOf)
		}
		if err := s.AddBuildFailure(importPath, failures[i]); err != nil {
			return err
		}
		s.Add(listing)
	}
	return nil
}

// ErrNothingToMeasure is wrapped by the error for patterns that select no package or no benchmark.
var ErrNothingToMeasure = errors.New("nothing to measure")

// CheckPatterns makes sure that each pattern names a package on some side.
func CheckPatterns(sides ...*Side) error {
	last := sides[len(sides)-1]
	for _, pattern := range last.Patterns {
		if !slices.ContainsFunc(sides, func(s *Side) bool { return s.Missing[pattern] == "" }) {
			return last.nothingToMeasure(pattern + ": " + last.Missing[pattern])
		}
	}
	return nil
}

// Check makes sure that listed sides have something to report.
func (q Query) Check(sides ...*Side) error {
	if err := CheckPatterns(sides...); err != nil {
		return err
	}
	last := sides[len(sides)-1]
	switch {
	case slices.ContainsFunc(sides, func(s *Side) bool { return len(s.Benchmarks)+len(s.Failures) > 0 }):
		return nil
	case len(last.Skips) > 0:
		return last.nothingToMeasure(fmt.Sprintf("every benchmark skipped itself, such as %s: %s", last.Skips[0].Name, last.Skips[0].Text))
	}
	return last.nothingToMeasure(fmt.Sprintf("no benchmark in %s matches -bench %q", strings.Join(last.Patterns, " "), q.Bench))
}

func (s *Side) nothingToMeasure(why string) error {
	for _, note := range s.Notes {
		if note.Kind == results.LeftOut {
			why += "; " + note.Text
		}
	}
	return fmt.Errorf("%w: %s", ErrNothingToMeasure, why)
}

// Benchmark returns the listed benchmark with an ID, or nil.
func (s *Side) Benchmark(id results.ID) *gotest.Benchmark {
	if i := slices.IndexFunc(s.Benchmarks, func(b *gotest.Benchmark) bool { return b.ID() == id }); i >= 0 {
		return s.Benchmarks[i]
	}
	return nil
}

// Test runs the tests of the packages that have a listed benchmark.
func (s *Side) Test(ctx context.Context) error {
	var packages []*gotest.Package
	for _, b := range s.Benchmarks {
		packages = append(packages, b.Package)
	}
	for _, p := range ordered.Distinct(packages) {
		output, _, err := p.Builder.Go(ctx, []string{"test"}, slices.Concat([]string{p.ImportPath, "-args"}, s.TestFlags)...)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			const maxOutput = 4000 // the first failures, and no flood
			return fmt.Errorf("the tests of %s fail, so nothing was measured: %w\n%.*s", p.ImportPath, err, maxOutput, s.Redact(strings.TrimSpace(string(output))))
		}
	}
	return nil
}
