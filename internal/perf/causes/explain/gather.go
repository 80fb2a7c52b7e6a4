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
	symbols   []*compiled.Symbol
	versions  map[string]string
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
				edited := editedPackages(g.packages[old], g.packages[fresh])
				g.packages[old].readSymbols(ctx, old, edited)
				g.packages[fresh].readSymbols(ctx, fresh, edited)
			}
		}
	})
	steps := map[*gotest.Benchmark]int{}
	for _, builds := range benchmarks {
		step := counts.Step(builds.Both()...)
		steps[builds.Old], steps[builds.New] = step, step
	}
	return g.counts.Take(ctx, steps)
}

// programs returns what is known of a counted benchmark's sides, and why any facts are missing.
func (g *gatherer) programs(ctx context.Context, old, fresh *gotest.Benchmark) (programs pair.Of[*program], missing []error) {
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
		known[i] = facts{shared.filesFor(count), count, shared.decisions, shared.symbols, shared.versions, allocs}
	}
	programs.Old, programs.New = newPrograms(known[0], known[1])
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
	shared := &packageFacts{files: map[string]*file{}, versions: map[string]string{}}
	own := map[string]bool{p.ImportPath: true}
	for _, imported := range p.Dependencies() {
		if shared.versions[imported.Module] = imported.Version; imported.Path == p.ImportPath {
			shared.versions[goLine] = imported.Language
		}
		for _, absolute := range imported.Sources() {
			f := &file{absolute: absolute, importPath: imported.Tested(), module: imported.Module}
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

// goLine is the key of go.mod's go line among the versions.
const goLine = "go"

// editedPackages returns the import paths of the repository's packages that have a file which the sides do not share.
func editedPackages(sides ...*packageFacts) map[string]bool {
	type contents struct{ importPath, text string }
	sidesWith := map[contents]int{}
	for _, side := range sides {
		for _, f := range side.files {
			if f.inRepository {
				text, _ := os.ReadFile(f.absolute) // one that only an overlay has goes unexplained
				sidesWith[contents{f.importPath, string(text)}]++
			}
		}
	}
	edited := map[string]bool{}
	for file, count := range sidesWith {
		edited[file.importPath] = edited[file.importPath] || count < len(sides)
	}
	return edited
}

// readSymbols leaves them out where the compiler's output is not understood. The causes that need them are then not found.
func (f *packageFacts) readSymbols(ctx context.Context, p *gotest.Package, edited map[string]bool) {
	chosen := slices.DeleteFunc(p.Dependencies(), func(imported *compiled.Package) bool {
		return !edited[imported.Tested()] && imported.Tested() != p.ImportPath
	})
	listing, err := p.Module.Symbols(ctx, []string{p.ImportPath}, chosen)
	for i := 0; i < len(chosen) && err == nil; i++ {
		symbols, _ := listing.Of(chosen[i])
		f.symbols = append(f.symbols, symbols...)
	}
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
