package review

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// sides are the revisions that a review compares. Their paths are slash paths from the repository's root.
type sides struct {
	// own is the old revision as it is, and old the same with the new side's tests and testdata. They are one if those are the same.
	own, old, new *side.Side
	// changed are the files that differ between old and new, and testdata those that old was given.
	changed, testdata []string
}

func (s *sides) revisions() pair.Of[*side.Side] { return pair.Of[*side.Side]{Old: s.own, New: s.new} }

func (r *review) openSides(ctx context.Context, w *diff.Workspace) (*sides, error) {
	opened, err := w.OpenBoth(ctx, r.Sides)
	if err != nil {
		return nil, err
	}
	s := &sides{own: opened.Old, new: opened.New}
	// The branch's command may need files that the old side lacks.
	if spec := s.own.Spec; len(s.own.Broken) > 0 && s.own.Broken[0].Package == side.PrepareFailure && spec.Prepare != r.Policy.Prepare {
		spec.Prepare = r.Policy.Prepare
		if s.own, err = w.Open(ctx, spec, "own"); err != nil {
			return nil, err
		}
	}
	before, oldErr := s.own.Digests()
	after, newErr := s.new.Digests()
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	var shared []string
	product := s.productFiles()
	for _, file := range before.Differing(after) {
		switch {
		case impact.IsTestdata(file) && !product[file]:
			shared, s.testdata = append(shared, file), append(s.testdata, file)
		case s.isSharedTest(file):
			shared = append(shared, file)
		default:
			s.changed = append(s.changed, file)
		}
	}
	if s.old = s.own; len(shared) > 0 {
		spec := s.own.Spec
		spec.Tests = &side.Tests{From: s.new, Files: shared}
		s.old, err = w.Open(ctx, spec, "mix")
	}
	return s, err
}

// productFiles are those that packages are built from without their tests. They are the product, even in a folder named testdata.
func (s *sides) productFiles() map[string]bool {
	files := map[string]bool{}
	for _, revision := range s.revisions().Both() {
		for _, module := range revision.Modules {
			for _, p := range module.Graph {
				if p.Standard || p.ID != p.Path || !strings.Contains(strings.Join(p.Inputs(), ""), "testdata") {
					continue
				}
				for _, file := range p.Inputs() {
					files[revision.Relative(file)] = true
				}
			}
		}
	}
	return files
}

// isSharedTest reports whether a file is a test of a package whose benchmarks could run on the old side.
func (s *sides) isSharedTest(file string) bool {
	if !strings.HasSuffix(file, "_test.go") {
		return false
	}
	return slices.ContainsFunc(s.new.Packages, func(p *gotest.Package) bool {
		if p.Dir != s.new.Path(path.Dir(file)) {
			return false
		}
		_, err := os.Stat(s.own.Path(path.Dir(file)))
		return err == nil || len(p.Module.Graph[p.ImportPath].Sources()) == 0 // a new package of benchmarks alone tests old code
	})
}
