package side

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// ErrSeveral is wrapped by the error for a query that selects several benchmarks where one is needed.
var ErrSeveral = errors.New("-bench must select one benchmark")

// Only returns the one benchmark that a listed side has for the query. A pattern
// that is a benchmark's whole name selects it, though "n=10" also matches "n=100".
func (q Query) Only(s *Listed) (*gotest.Benchmark, error) {
	if err := q.Check(s); err != nil {
		return nil, err
	}
	isWholeName := func(name string) bool { return name == q.Bench || "Benchmark"+name == q.Bench }
	candidates := slices.DeleteFunc(slices.Clone(s.Benchmarks), func(b *gotest.Benchmark) bool { return !isWholeName(b.Name) })
	if len(candidates) == 0 {
		// What failed may well be the one that was meant.
		if len(s.Failures) > 0 {
			named := slices.IndexFunc(s.Failures, func(f results.Failure) bool { return isWholeName(f.Name) })
			return nil, failed(s.Failures[max(named, 0)])
		}
		candidates = s.Benchmarks
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	const maxListed = 20
	var list strings.Builder
	for _, b := range candidates[:min(len(candidates), maxListed)] {
		fmt.Fprintf(&list, "\n  %s in %s", b.Name, b.Package.ImportPath)
	}
	if len(candidates) > maxListed {
		list.WriteString("\n  …")
	}
	return nil, fmt.Errorf("%w, and it matches %d:%s", ErrSeveral, len(candidates), &list)
}

// Twin returns the listed benchmark that has the same key as one of another side.
func (s *Listed) Twin(of *gotest.Benchmark) (*gotest.Benchmark, error) {
	if twin := s.Benchmark(of.Key()); twin != nil {
		return twin, nil
	}
	if len(s.Failures) > 0 {
		return nil, failed(s.Failures[0])
	}
	return nil, fmt.Errorf("%s has no benchmark %s", of.Package.ImportPath, of.Name)
}

func failed(f results.Failure) error {
	return fmt.Errorf("%s failed: %s", strings.TrimSpace(f.Package+" "+f.Name), f.Reason)
}
