package history

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// maxOpen bounds the temporary disk. It is room for the ends of a span, its middle, and the next middle.
const maxOpen = 4

// An openCommit is one that is on disk.
type openCommit struct {
	*side.Listed
	commit int
	// listed has the import paths of the packages that have been listed since it was opened.
	listed map[string]bool
}

// A listing is what is kept of a commit after it is closed. Its names have no GOMAXPROCS suffix.
type listing struct {
	benchmarks   []results.ID
	fingerprints map[results.ID]fingerprint
	hasFailures  bool
}

func (l *listing) has(id results.ID) bool {
	_, found := l.fingerprints[id]
	return found
}

func idOf(b *gotest.Benchmark) results.ID {
	return results.ID{Package: b.Package.ImportPath, Name: b.Name}
}

// open puts a commit on disk, if need be in place of the one that was used longest ago.
func (s *Search) open(ctx context.Context, commit int) (*openCommit, error) {
	if i := slices.IndexFunc(s.opened, func(c *openCommit) bool { return c.commit == commit }); i >= 0 {
		c := s.opened[i]
		s.opened = append(slices.Delete(s.opened, i, i+1), c)
		return c, nil
	}
	if len(s.opened) == maxOpen {
		if err := s.opened[0].Close(); err != nil {
			return nil, err
		}
		s.opened = slices.Delete(s.opened, 0, 1)
	}
	spec := s.Spec
	spec.Revision = s.Commits[commit]
	// Fingerprints need folders of one length, and the build cache needs the same folder each time.
	opened, err := side.Open(ctx, spec, filepath.Join(s.Scratch, fmt.Sprintf("%07d", commit)))
	if err != nil {
		return nil, err
	}
	c := &openCommit{side.Unlisted(opened), commit, map[string]bool{}}
	s.opened = append(s.opened, c)
	_, err = opened.Digests() // before a benchmark can write to the tree
	return c, err
}

func (s *Search) closeAll() {
	for _, c := range s.opened {
		_ = c.Close() // what is left goes with the scratch folder
	}
	s.opened = nil
}

func (s *Search) listPackage(ctx context.Context, c *openCommit, importPath string) error {
	if c.listed[importPath] {
		return nil
	}
	c.listed[importPath] = true
	return s.Options.ListPackage(ctx, importPath, gotest.EstimateAll, c.Listed)
}

// openListed returns a commit with all its packages listed.
func (s *Search) openListed(ctx context.Context, commit int) (*side.Listed, error) {
	c, err := s.open(ctx, commit)
	if err != nil {
		return nil, err
	}
	for _, p := range c.Packages {
		if err := s.listPackage(ctx, c, p.ImportPath); err != nil {
			return nil, err
		}
	}
	return c.Listed, nil
}

// build returns a commit's build of a benchmark, or nil, and what the commit's results say before any sample.
func (s *Search) build(ctx context.Context, c *openCommit, id results.ID) (*gotest.Benchmark, measure.Preamble, error) {
	err := s.listPackage(ctx, c, id.Package)
	known := measure.Preamble{Notes: c.Notes, UnitLines: c.UnitLines, Machine: c.Machine}
	if i := slices.IndexFunc(c.Benchmarks, func(b *gotest.Benchmark) bool { return idOf(b) == id }); i >= 0 {
		return c.Benchmarks[i], known, err
	}
	known.Failures = []results.Failure{{Package: id.Package, Name: id.Name, Reason: "it ran at first, but not when the commit was built again"}}
	return nil, known, err
}

// planFor compares one benchmark at two commits.
func (s *Search) planFor(ctx context.Context, id results.ID, from, to int) (*measure.Plan, pair.Of[*side.Side], error) {
	old, oldErr := s.open(ctx, from)
	fresh, newErr := s.open(ctx, to)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, pair.Of[*side.Side]{}, err
	}
	e := &measure.Entry{Key: results.Key{Package: id.Package, Name: id.Name}}
	plan := &measure.Plan{Entries: []*measure.Entry{e}}
	e.Builds.Old, plan.Preambles.Old, oldErr = s.build(ctx, old, id)
	e.Builds.New, plan.Preambles.New, newErr = s.build(ctx, fresh, id)
	return plan, pair.Of[*side.Side]{Old: old.Side, New: fresh.Side}, cmp.Or(oldErr, newErr)
}

// list builds a commit and finds its benchmarks, unless that has been done.
func (s *Search) list(ctx context.Context, commit int) (*listing, error) {
	if l := s.listings[commit]; l != nil {
		return l, nil
	}
	defer s.Options.Progress.While("[%s] building %v", s.stage, s.Commits[commit])()
	opened, err := s.openListed(ctx, commit)
	if err != nil {
		return nil, err
	}
	files, err := opened.Digests()
	if err != nil {
		return nil, err
	}
	l := &listing{fingerprints: map[results.ID]fingerprint{}, hasFailures: len(opened.Failures) > 0}
	fingerprints := map[*gotest.Package]fingerprint{}
	for _, b := range opened.Benchmarks {
		if _, known := fingerprints[b.Package]; !known {
			if fingerprints[b.Package], err = fingerprintOf(ctx, opened, files, b.Package); err != nil {
				return nil, err
			}
		}
		l.benchmarks = append(l.benchmarks, idOf(b))
		l.fingerprints[idOf(b)] = fingerprints[b.Package]
	}
	if l.hasFailures {
		s.history.Commits[commit].Skipped = opened.Failures[0].Summary()
	}
	s.warnOfSide(opened.Side)
	s.listings[commit] = l
	return l, nil
}

func (s *Search) warnOfSide(opened *side.Side) {
	for _, note := range opened.Notes {
		if note.Kind.IsWarning() {
			s.warn(note)
		}
	}
	if s.Spec.Prepare == "" && len(opened.IgnoredSources) > 0 {
		s.warn(results.Note{Kind: results.Generated, Text: fmt.Sprintf(
			"every commit was built with today's %s, which git ignores; to generate that for each, give -prepare 'go generate ./...'", opened.IgnoredSources[0])})
	}
}

// reach returns the commit nearest to end that has a benchmark, given another that has it.
func (s *Search) reach(ctx context.Context, id results.ID, having, end int) (int, error) {
	// A commit that fails to build does not tell whether the benchmark exists.
	tells := func(commit int) (bool, error) {
		l, err := s.list(ctx, commit)
		return err == nil && (l.has(id) || !l.hasFailures), err
	}
	for next := end; next >= 0; {
		l, err := s.list(ctx, next)
		if err != nil {
			return 0, err
		}
		if l.has(id) {
			having = next
		} else {
			end = next
		}
		if next, err = nearMiddle(min(having, end), max(having, end), tells); err != nil {
			return 0, err
		}
	}
	return having, nil
}
