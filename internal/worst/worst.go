// Package worst finds the input on which a rival of package bench/rivals executes the most statements.
// That package does the search, inside a test binary with counters. This one runs it on every core, and confirms what it finds.
package worst

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A Search says what to look for.
type Search struct {
	Spec side.Spec
	// Selection must match the benchmarks of one problem that has the Rival.
	gotest.Selection
	Rival string
	// N is 0, and Shape empty, to leave the choice to the problem.
	N     int
	Shape string
	Time  time.Duration
	Seed  uint64

	// Scratch is a folder for the search's own files.
	Scratch  string
	Progress *race.Progress

	side   *side.Side
	counts *counts.Cache
}

// A Result is what a search found.
type Result struct {
	// Problem starts the names of the problem's benchmarks.
	Problem string
	// Trials counts the inputs that were tried, and Checked those whose answer was checked.
	Trials, Checked int
	// Typical is the median input of the first shape, and Start the slowest of any shape. They are nil if a Finding came first.
	Typical, Start *Input
	// Worst is the input of the Finding, if there is one.
	Worst *Input
	// Finding says how the rival failed, or is empty.
	Finding string

	// Clock is nil, and Lines is empty, if the search was interrupted or has a Finding.
	Clock *Clock
	// Lines are those that run most on the worst input.
	Lines []Line
}

// An Input is one that a search reports.
type Input struct {
	Statements int64
	// File is as package bench/rivals reads it, and Text is for people.
	File json.RawMessage
	Text string
}

// Recipe returns the shape that the input comes from, and its size.
func (in *Input) Recipe() (shape string, n int) {
	var recipe struct {
		Shape string
		N     int
	}
	_ = json.Unmarshal(in.File, &recipe) // it was a part of a report that could be read
	return recipe.Shape, recipe.N
}

// ErrUsage is wrapped by the error for a rival, a shape or a size that the problem does not have.
var ErrUsage = errors.New("cannot search")

// timeout is how long a benchmark may take beyond what it is asked. A rival's own hang is found far sooner.
const timeout = 10 * time.Minute

// Run returns what was found so far even with an error, as after Ctrl-C. Then that may be nil.
func (s *Search) Run(ctx context.Context) (*Result, error) {
	if err := os.Mkdir(s.inputs(), 0o777); err != nil {
		return nil, err
	}
	spec := s.Spec
	spec.Env = append(slices.Clone(spec.Env), InputVariable+"="+s.inputs())
	s.Progress.Printf("building")
	var err error
	if s.side, err = side.Open(ctx, spec, filepath.Join(s.Scratch, "side")); err != nil {
		return nil, err
	}
	defer s.side.Close()
	s.counts = counts.NewCache(s.Progress)
	entry, err := s.findProblem(ctx)
	if err != nil {
		return nil, err
	}
	result, err := s.runWorkers(ctx, entry)
	if err != nil || result.Finding != "" {
		return result, err
	}
	return result, s.confirm(ctx, entry, result)
}

func (s *Search) inputs() string { return filepath.Join(s.Scratch, "inputs") }

// findProblem returns the rival's first benchmark, in whose place the search will run.
func (s *Search) findProblem(ctx context.Context) (*gotest.Benchmark, error) {
	query := side.Query{Selection: s.Selection, Timeout: timeout}
	query.Iterations, query.Rivals = 1, "list"
	var previous string
	query.Omits = func(name string) bool {
		_, rival := CutRival(name)
		if rival != s.Rival || problemOf(name) == "" {
			return rival != ""
		}
		isRepeat := problemOf(name) == previous
		previous = problemOf(name)
		return isRepeat
	}
	listed, err := query.List(ctx, s.side)
	if err == nil {
		err = side.CheckPatterns(s.side)
	}
	if err != nil {
		return nil, err
	}
	var entries []gotest.Visit
	var problems []string
	for _, v := range listed[0].Visits {
		if v.IsRival {
			entries, problems = append(entries, v), append(problems, problemOf(v.Name))
		}
	}
	switch {
	case len(entries) > 1:
		return nil, fmt.Errorf("%w: several problems have a rival %s, so choose one with -bench: %s", ErrUsage, s.Rival, strings.Join(problems, ", "))
	case len(entries) == 1 && entries[0].Status == gotest.Passed:
		return entries[0].Benchmark, nil
	case len(listed[0].Failures) > 0:
		return nil, errors.New(listed[0].Failures[0].Summary())
	}
	return nil, fmt.Errorf("%w: no benchmark calls Bench of package bench/rivals with a rival %q; names after impl=: %s", ErrUsage, s.Rival, KnownRivals(listed[0].Visits))
}
