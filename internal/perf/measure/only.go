package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/results"
)

// ErrSeveral is wrapped by the error for a plan that selects several benchmarks where one is needed.
var ErrSeveral = errors.New("-bench must select one benchmark")

// Only returns the one benchmark that the plan selects in a build. A pattern
// that is a benchmark's whole name selects it, though "n=10" also matches "n=100".
func (p *Plan) Only(ctx context.Context, builder *gotest.Builder) (gotest.Benchmark, error) {
	survey, err := p.Survey(ctx, builder)
	if err != nil {
		return gotest.Benchmark{}, err
	}
	if err := p.Check(survey); err != nil {
		return gotest.Benchmark{}, err
	}
	return survey.only(func(name string) bool { return name == p.Bench || "Benchmark"+name == p.Bench })
}

// Twin returns the benchmark of another build that has the same package and name.
func (p *Plan) Twin(ctx context.Context, builder *gotest.Builder, of gotest.Benchmark) (gotest.Benchmark, error) {
	survey, err := p.Survey(ctx, builder)
	if err != nil {
		return gotest.Benchmark{}, err
	}
	for _, b := range survey.Benchmarks {
		if b.Name == of.Name && b.Package.ImportPath == of.Package.ImportPath {
			return b, nil
		}
	}
	if len(survey.Failures) > 0 {
		return gotest.Benchmark{}, failed(survey.Failures[0])
	}
	return gotest.Benchmark{}, fmt.Errorf("%s has no benchmark %s", of.Package.ImportPath, of.Name)
}

func (s *Survey) only(isWholeName func(string) bool) (gotest.Benchmark, error) {
	candidates := slices.DeleteFunc(slices.Clone(s.Benchmarks), func(b gotest.Benchmark) bool { return !isWholeName(b.Name) })
	if len(candidates) == 0 {
		// What failed may well be the one that was meant.
		if len(s.Failures) > 0 {
			named := slices.IndexFunc(s.Failures, func(f results.Failure) bool { return isWholeName(f.Name) })
			return gotest.Benchmark{}, failed(s.Failures[max(named, 0)])
		}
		candidates = s.Benchmarks
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	const mostListed = 20
	var list strings.Builder
	for _, b := range candidates[:min(len(candidates), mostListed)] {
		fmt.Fprintf(&list, "\n  %s in %s", b.Name, b.Package.ImportPath)
	}
	if len(candidates) > mostListed {
		list.WriteString("\n  …")
	}
	return gotest.Benchmark{}, fmt.Errorf("%w, and it matches %d:%s", ErrSeveral, len(candidates), &list)
}

func failed(f results.Failure) error {
	return fmt.Errorf("%s failed: %s", strings.TrimSpace(f.Package+" "+f.Name), f.Reason)
}
