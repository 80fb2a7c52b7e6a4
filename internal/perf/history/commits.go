package history

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/side"
)

// A subject is a benchmark, at whichever commit.
type subject struct{ pkg, name string }

// A build is a commit that has been copied, built and listed.
type build struct {
	survey       *side.Side
	benchmarks   map[subject]*gotest.Benchmark
	fingerprints map[subject]side.Fingerprint
}

// folder has one length for every commit, as fingerprints need.
func (s *Search) folder(commit int) string {
	return filepath.Join(s.Scratch, fmt.Sprintf("%07d", commit))
}

func (s *Search) build(ctx context.Context, commit int) (*build, error) {
	if b := s.builds[commit]; b != nil {
		return b, nil
	}
	spec := s.Spec
	spec.Revision = s.Commits[commit]
	opened, err := side.Open(ctx, spec, s.folder(commit))
	if err != nil {
		return nil, err
	}
	b := &build{survey: opened, benchmarks: map[subject]*gotest.Benchmark{}}
	s.builds[commit] = b
	if err := s.Plan.List(ctx, opened); err != nil {
		return nil, err
	}
	b.fingerprints = map[subject]side.Fingerprint{}
	for _, benchmark := range opened.Benchmarks {
		what := subject{benchmark.Package.ImportPath, benchmark.Name}
		b.benchmarks[what] = benchmark
		if b.fingerprints[what], err = opened.FingerprintOf(ctx, benchmark); err != nil {
			return nil, err
		}
	}
	if len(b.survey.Failures) > 0 {
		s.found.Commits[commit].Skipped = b.survey.Failures[0].Summary()
	}
	return b, nil
}

// discard frees the disk of a commit that will not be measured again.
func (s *Search) discard(commit int) error {
	defer delete(s.builds, commit)
	return s.builds[commit].survey.Close()
}

func (b *build) has(what subject) bool { return b.benchmarks[what] != nil }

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
