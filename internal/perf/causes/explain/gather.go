package explain

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A gatherer collects facts, and asks about each package once.
type gatherer struct {
	progress *race.Progress
	counts   *counts.Cache
	packages map[*gotest.Package]*packageFacts
}

// packageFacts are those that the benchmarks of a package share.
type packageFacts struct {
	// files has every Go file of the test binary, by absolute path.
	files     map[string]*file
	decisions []compiled.Decision
	// err says why there are no decisions.
	err error
}

func newGatherer(progress *race.Progress, known *counts.Cache) *gatherer {
	return &gatherer{progress, known, map[*gotest.Package]*packageFacts{}}
}

// gather takes the counts of all at once, which shares the processes. It reads the compiler's decisions meanwhile.
func (g *gatherer) gather(ctx context.Context, benchmarks ...pair.Of[*gotest.Benchmark]) error {
	var reading sync.WaitGroup
	defer reading.Wait()
	reading.Go(func() {
		for _, builds := range benchmarks {
			old, fresh := builds.Old.Package, builds.New.Package
			if g.packages[old] == nil || g.packages[fresh] == nil {
				g.packages[old] = readPackage(ctx, old, old.Builder.Tree)
				g.packages[fresh] = readPackage(ctx, fresh, wholeTree(fresh.Builder.Tree, old.Builder.Tree))
			}
		}
	})
	steps := map[*gotest.Benchmark]int{}
	for _, builds := range benchmarks {
		steps[builds.Old], steps[builds.New] = counts.Step(builds.Both()...), counts.Step(builds.Both()...)
	}
	return g.counts.Take(ctx, steps)
}

// programs returns what is known of a counted benchmark's sides, the old one first, and why any facts are missing.
func (g *gatherer) programs(ctx context.Context, old, fresh *gotest.Benchmark) (programs [2]*program, missing []error) {
	defer g.progress.While("looking for causes in %q", fresh.ID().Name)()
	var known [2]facts
	for i, b := range []*gotest.Benchmark{old, fresh} {
		count := g.counts.Of(b)
		if count.Err != nil {
			count, missing = nil, append(missing, fmt.Errorf("its statements were not counted: %w", count.Err))
		}
		shared := g.packages[b.Package]
		if shared.err != nil {
			missing = append(missing, fmt.Errorf("the compiler's decisions were not read: %w", shared.err))
		}
		allocs, _ := b.Listed.Sample(b.Listed.Elapsed).Value(results.Allocs)
		known[i] = facts{shared.filesFor(count), count, shared.decisions, allocs}
	}
	programs[0], programs[1] = newPrograms(known[0], known[1])
	return programs, missing
}

// wholeTree gives files that are used in place the root of their repository, which a copy of it knows.
func wholeTree(tree, copied *checkout.Tree) *checkout.Tree {
	up, err := filepath.Rel(copied.Dir, copied.Root)
	if err != nil || tree.Root != tree.Dir || up == "." {
		return tree
	}
	return checkout.InPlace(filepath.Join(tree.Dir, up))
}

func readPackage(ctx context.Context, p *gotest.Package, tree *checkout.Tree) *packageFacts {
	shared := &packageFacts{files: map[string]*file{}}
	own := map[string]bool{p.ImportPath: true}
	for _, imported := range p.Dependencies() {
		for _, absolute := range imported.Sources() {
			f := &file{absolute: absolute, importPath: imported.Tested()}
			if f.path, f.inRepository = tree.Relative(absolute); f.inRepository {
				own[f.importPath] = true
			} else {
				f.path = path.Join(f.importPath, filepath.Base(absolute))
			}
			shared.files[absolute] = f
		}
	}
	shared.decisions, shared.err = p.Module.DecisionsInTest(ctx, p.ImportPath, slices.Sorted(maps.Keys(own)))
	return shared
}

// filesFor reads the repository's files, and the others that run. The count may be nil.
func (p *packageFacts) filesFor(count *counts.Count) (files []*file) {
	runs := map[string]bool{}
	if count != nil {
		for _, l := range count.Lines {
			runs[l.File] = true
		}
	}
	for _, absolute := range slices.Sorted(maps.Keys(p.files)) {
		f := *p.files[absolute]
		if !f.inRepository && !runs[absolute] {
			continue
		}
		if text, err := os.ReadFile(absolute); err == nil { // one that only an overlay has goes unexplained
			f.text = strings.ReplaceAll(string(text), "\r\n", "\n")
			files = append(files, &f)
		}
	}
	return files
}
