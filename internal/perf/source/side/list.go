package side

import (
	"cmp"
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
	// Omits, if not nil, says which benchmarks [Query.List] is not to run, though they match.
	Omits func(name string) bool
}

func (q Query) partOf(name string) gotest.Part {
	if q.Omits != nil && q.Omits(name) {
		return gotest.Omit
	}
	return gotest.Estimate
}

// AllProcs returns the values of GOMAXPROCS that benchmarks run at.
func (q Query) AllProcs() []int {
	if len(q.Procs) == 0 {
		return []int{runtime.GOMAXPROCS(0)}
	}
	return q.Procs
}

// Listed is a side with what a short run of its benchmarks showed.
type Listed struct {
	*Side
	gotest.Listing
}

// Unlisted returns a side of which nothing has run yet.
func Unlisted(s *Side) *Listed { return &Listed{s, gotest.Listing{Failures: slices.Clone(s.Broken)}} }

// List lists every benchmark that matches, on each side.
func (q Query) List(ctx context.Context, sides ...*Side) (listed []*Listed, err error) {
	var paths []string
	for _, s := range sides {
		listed = append(listed, Unlisted(s))
		for _, p := range s.Packages {
			paths = append(paths, p.ImportPath)
		}
	}
	for _, path := range ordered.Distinct(paths) {
		if err := q.ListPackage(ctx, path, q.partOf, listed...); err != nil {
			return nil, err
		}
	}
	return listed, nil
}

// ListPackage adds one package to the listings. The sides build at once, but run one after the other, as they may need the same port.
func (q Query) ListPackage(ctx context.Context, importPath string, partOf func(name string) gotest.Part, sides ...*Listed) error {
	sides = slices.DeleteFunc(slices.Clone(sides), func(s *Listed) bool { return s.Package(importPath) == nil })
	failures := make([]error, len(sides))
	var builds sync.WaitGroup
	for i, s := range sides {
		builds.Go(func() { _, failures[i] = s.Package(importPath).Binary(ctx, gotest.Layout{}) })
	}
	builds.Wait()
	for i, s := range sides {
		if failures[i] == nil {
			failures[i] = q.run(ctx, s, s.Package(importPath), partOf)
		}
		if err := addBuildFailure(&s.Failures, importPath, failures[i]); err != nil {
			return err
		}
	}
	return nil
}

// run lists a package at each GOMAXPROCS, since a benchmark may skip itself at some.
func (q Query) run(ctx context.Context, s *Listed, p *gotest.Package, partOf func(name string) gotest.Part) error {
	for _, procs := range q.AllProcs() {
		listing, err := p.List(ctx, gotest.Launch{Selection: q.Selection, Procs: procs, ForceProcs: len(q.Procs) > 0, Timeout: q.Timeout}, partOf)
		if err := cmp.Or(err, s.checkPointers(listing.Reads[p.ImportPath])); err != nil {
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
func (q Query) Check(sides ...*Listed) error {
	var opened []*Side
	for _, s := range sides {
		opened = append(opened, s.Side)
	}
	if err := CheckPatterns(opened...); err != nil {
		return err
	}
	last := sides[len(sides)-1]
	switch {
	case slices.ContainsFunc(sides, func(s *Listed) bool { return len(s.Benchmarks)+len(s.Failures) > 0 }):
		return nil
	case len(last.Skips()) > 0:
		return last.nothingToMeasure(fmt.Sprintf("every benchmark skipped itself, such as %s: %s", last.Skips()[0].Name, last.Skips()[0].Text))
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

// Test runs the tests of the packages of some benchmarks.
func Test(ctx context.Context, benchmarks []*gotest.Benchmark) error {
	var packages []*gotest.Package
	for _, b := range benchmarks {
		packages = append(packages, b.Package)
	}
	for _, p := range ordered.Distinct(packages) {
		output, _, err := p.Builder.Go(ctx, []string{"test"}, slices.Concat([]string{p.ImportPath, "-args"}, p.Builder.TestFlags)...)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			const maxOutput = 4000 // the first failures, and no flood
			return fmt.Errorf("the tests of %s fail, so nothing was measured: %w\n%.*s", p.ImportPath, err, maxOutput, p.Builder.Redact(strings.TrimSpace(string(output))))
		}
	}
	return nil
}
