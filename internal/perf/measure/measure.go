// Package measure races the ordinary benchmarks of any package: two builds of
// each against one another, or one build's against each other.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/results"
)

// A Plan says what to measure, and for how long.
type Plan struct {
	// Patterns name packages, and Bench their benchmarks, as for go test.
	Patterns []string
	Bench    string
	// Procs is the list of go test -cpu. Empty means the default GOMAXPROCS.
	Procs []int

	// Time is the most that one comparison may take.
	Time time.Duration
	// LeastRounds raises the least number of samples, and Rounds, if not 0, fixes it.
	LeastRounds, Rounds int
	// SampleTime, if not 0, fixes the length of a sample.
	SampleTime time.Duration
	// Timeout is how long one run of a benchmark may take.
	Timeout time.Duration
	// Portable takes samples as on macOS and Windows.
	Portable bool

	Progress *race.Progress
}

// leastRounds is one more than a verdict needs, which gives its interval a useful width.
const leastRounds = 5

func (p *Plan) procs() []int {
	if len(p.Procs) == 0 {
		return []int{runtime.GOMAXPROCS(0)}
	}
	return p.Procs
}

func (p *Plan) race(heats []*race.Heat, inDoubt func(*race.Heat) []bool) *race.Race {
	return &race.Race{
		Heats: heats, InDoubt: inDoubt, Progress: p.Progress,
		Time: p.Time, Rounds: p.Rounds, LeastRounds: max(p.LeastRounds, leastRounds),
	}
}

func (p *Plan) trackOptions(unitLines []string) gotest.Options {
	return gotest.Options{Time: p.Time, SampleTime: p.SampleTime, Timeout: p.Timeout, Portable: p.Portable, UnitLines: unitLines}
}

// A Survey is what one build has to measure, and what is broken in it.
type Survey struct {
	gotest.Listing
	Builder *gotest.Builder
	// Missing says, for each pattern that names no package, why not.
	Missing map[string]string
}

// Survey builds a tree's packages and lists their benchmarks. A build that fails is among the Failures.
func (p *Plan) Survey(ctx context.Context, builder *gotest.Builder) (*Survey, error) {
	s := &Survey{Builder: builder}
	found, err := builder.Find(ctx, p.Patterns)
	s.Missing = found.Missing
	if err != nil {
		s.Missing = nil
		return s, s.addBuildFailure(strings.Join(p.Patterns, ","), err)
	}
	for _, pkg := range found.Packages {
		listing, err := pkg.List(ctx, p.Bench, p.procs()[0], p.Timeout)
		if err := s.addBuildFailure(pkg.ImportPath, err); err != nil {
			return nil, err
		}
		s.add(listing)
	}
	return s, nil
}

// addBuildFailure returns any error that is not the build's own.
func (s *Survey) addBuildFailure(pkg string, err error) error {
	failure, failed := errors.AsType[*gotest.BuildError](err)
	if !failed {
		return err
	}
	const mostLines = 5
	lines := slices.DeleteFunc(strings.Split(failure.Output, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "FAIL")
	})
	reason := "[build failed] " + strings.Join(lines[:min(len(lines), mostLines)], "\n")
	s.Failures = append(s.Failures, results.Failure{Package: pkg, Reason: reason})
	return nil
}

func (s *Survey) add(l gotest.Listing) {
	s.Benchmarks = append(s.Benchmarks, l.Benchmarks...)
	s.Failures = append(s.Failures, l.Failures...)
	s.Skipped = append(s.Skipped, l.Skipped...)
	if s.Machine == nil {
		s.Machine = l.Machine
	}
	for _, line := range l.UnitLines {
		if !slices.Contains(s.UnitLines, line) {
			s.UnitLines = append(s.UnitLines, line)
		}
	}
}

// ErrNothingToMeasure is wrapped by the error for patterns that select no package or no benchmark.
var ErrNothingToMeasure = errors.New("nothing to measure")

// Check makes sure that each pattern names a package in some survey, and that there is something to report.
func (p *Plan) Check(surveys ...*Survey) error {
	for _, pattern := range p.Patterns {
		if !slices.ContainsFunc(surveys, func(s *Survey) bool { return s.Missing[pattern] == "" }) {
			return fmt.Errorf("%w: %s: %s", ErrNothingToMeasure, pattern, surveys[len(surveys)-1].Missing[pattern])
		}
	}
	last := surveys[len(surveys)-1]
	if len(last.Skipped) > 0 {
		p.Progress.Printf("%d skipped by b.Skip, such as %q", len(last.Skipped), last.Skipped[0])
	}
	if !slices.ContainsFunc(surveys, func(s *Survey) bool { return len(s.Benchmarks)+len(s.Failures) > 0 }) {
		return fmt.Errorf("%w: no benchmark in %s matches -bench %q", ErrNothingToMeasure, strings.Join(p.Patterns, " "), p.Bench)
	}
	return nil
}

// settings returns the header of a results file: go test's own, and how many builds took turns.
func settings(surveys ...*Survey) []results.Setting {
	var machine results.Config
	for _, s := range surveys {
		machine = cmp.Or(machine, results.NewConfig(s.Machine...))
	}
	return []results.Setting{
		{Key: "goos", Value: machine.Get("goos")}, {Key: "goarch", Value: machine.Get("goarch")},
		{Key: "pkg", Value: "none"}, {Key: "cpu", Value: machine.Get("cpu")},
		{Key: results.LayoutsKey, Value: strconv.Itoa(gotest.Layouts)},
	}
}

// writeFindings records what the survey found before any sample was taken.
func (p *Plan) writeFindings(w *results.Writer, s *Survey) error {
	err := w.Procs(p.procs())
	for _, line := range s.UnitLines {
		err = errors.Join(err, w.Line(line))
	}
	for _, f := range s.Failures {
		err = errors.Join(err, w.Failure(f.Package, f.Name, f.Reason))
	}
	return err
}

func contender(b gotest.Benchmark, procs int, w *results.Writer) *race.Contender {
	return &race.Contender{Package: b.Package.ImportPath, Name: gotest.FullName(b.Name, procs), Results: w}
}
