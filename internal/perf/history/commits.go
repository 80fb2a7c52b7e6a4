package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/measure"
)

// A subject is a benchmark, at whichever commit.
type subject struct{ pkg, name string }

// A build is a commit that has been copied, built and listed.
type build struct {
	survey       *measure.Survey
	benchmarks   map[subject]gotest.Benchmark
	fingerprints map[string]gotest.Fingerprint // by package
}

// folder has one length for every commit, as fingerprints need.
func (s *Search) folder(commit int) string {
	return filepath.Join(s.Scratch, fmt.Sprintf("%07d", commit))
}

func (s *Search) build(ctx context.Context, commit int) (*build, error) {
	if b := s.builds[commit]; b != nil {
		return b, nil
	}
	builder, err := measure.Build{Revision: s.Commits[commit], Flags: s.Flags}.Prepare(ctx, s.Repository, s.folder(commit))
	if err != nil {
		return nil, err
	}
	b := &build{benchmarks: map[subject]gotest.Benchmark{}, fingerprints: map[string]gotest.Fingerprint{}}
	if b.survey, err = s.Plan.Survey(ctx, builder); err != nil {
		return nil, err
	}
	for _, benchmark := range b.survey.Benchmarks {
		pkg := benchmark.Package
		b.benchmarks[subject{pkg.ImportPath, benchmark.Name}] = benchmark
		if _, known := b.fingerprints[pkg.ImportPath]; known {
			continue
		}
		if b.fingerprints[pkg.ImportPath], err = pkg.Fingerprint(ctx); err != nil {
			return nil, err
		}
	}
	if len(b.survey.Failures) > 0 {
		s.found.Commits[commit].Skipped = b.survey.Failures[0].Summary()
	}
	s.builds[commit] = b
	return b, nil
}

// discard frees the disk of a commit that will not be measured again.
func (s *Search) discard(commit int) error {
	delete(s.builds, commit)
	return os.RemoveAll(s.folder(commit))
}

func (b *build) has(what subject) bool { return b.benchmarks[what].Package != nil }

// isTelling reports whether the commit shows if the benchmark exists. One that fails to build does not.
func (b *build) isTelling(what subject) bool { return b.has(what) || len(b.survey.Failures) == 0 }

// subjects returns the commit's benchmarks that are not yet among the known ones, after those.
func (b *build) subjects(known []subject) []subject {
	for _, benchmark := range b.survey.Benchmarks {
		if what := (subject{benchmark.Package.ImportPath, benchmark.Name}); !slices.Contains(known, what) {
			known = append(known, what)
		}
	}
	return known
}

// middle returns a commit that will do, as near as there is to halfway between two others, or -1.
func (s *Search) middle(ctx context.Context, from, to int, willDo func(*build) bool) (int, error) {
	halfway := (from + to) / 2
	for distance := 0; distance < to-from; distance++ {
		for _, commit := range []int{halfway - distance, halfway + distance + 1} {
			if commit <= from || commit >= to {
				continue
			}
			b, err := s.build(ctx, commit)
			if err != nil {
				return -1, err
			}
			if willDo(b) {
				return commit, nil
			}
		}
	}
	return -1, nil
}

// reach returns the commit nearest to end that has a benchmark, given another that has it.
func (s *Search) reach(ctx context.Context, what subject, having, end int) (int, error) {
	for next := end; next >= 0; {
		b, err := s.build(ctx, next)
		if err != nil {
			return 0, err
		}
		if b.has(what) {
			having = next
		} else {
			end = next
		}
		next, err = s.middle(ctx, min(having, end), max(having, end), func(b *build) bool { return b.isTelling(what) })
		if err != nil {
			return 0, err
		}
	}
	return having, nil
}
