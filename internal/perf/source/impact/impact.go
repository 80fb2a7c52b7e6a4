// Package impact works out, from what the compiler made of two sides, which benchmarks a change can affect, and why.
//
// It takes four steps for each test binary, and stops as soon as all its benchmarks are settled:
//   - inputs.go compares the files and settings of its packages;
//   - program.go and difference.go compare the symbols of those that differ and of their importers, following
//     relocations from the initialisers and TestMain, which can affect every benchmark;
//   - they do the same from each benchmark;
//   - state.go adds the benchmarks that read what an affected one may leave in a package variable.
//
// Files that a benchmark reads and programs that it starts are for the caller to find.
package impact

import (
	"context"
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"sync"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// Analysis says what a change does to the benchmarks of one module.
type Analysis struct {
	// Functions holds each package's benchmarks in the order in which they run, without the prefix "Benchmark".
	// A package that the new side cannot load may have none here, and still has a Reason.
	Functions map[string][]string

	// Changed lists the functions outside test files whose own source and compiled code both differ, or are new.
	// It covers the module, and what its benchmarks import from other modules of the repository.
	Changed []Function

	binaries map[string]*binary
	inputs   map[string]bool
}

// Reason says why a benchmark must run. It is "" if its compiled code is unaffected.
func (a *Analysis) Reason(pkg, function string) string {
	b := a.binaries[pkg]
	switch {
	case b != nil && b.reasonForAll != "":
		return b.reasonForAll
	case b == nil || !slices.Contains(a.Functions[pkg], function):
		return "it was not found in the source"
	}
	return b.reasons[function]
}

// BuildsFrom reports whether a file, named from the repository's root, is an input of a test binary on either side.
func (a *Analysis) BuildsFrom(slashPath string) bool {
	return a.inputs[slashPath]
}

// side is the old or the new side, with what is known of it so far.
type side struct {
	compiled.Module
	name     string
	realRoot string // Root without symbolic links, which the go command may report instead
	graph    *compiled.Graph
	listing  *compiled.Listing
	err      error // of the last go command

	checked                  map[string]*checkedPackage // by ID
	stateless, writesThrough map[*types.Var]bool        // see usage
}

func newSide(name string, module compiled.Module) *side {
	realRoot, _ := filepath.EvalSymlinks(module.Root) // if it fails, so does the go command
	return &side{
		Module: module, name: name, realRoot: realRoot,
		checked: map[string]*checkedPackage{}, stateless: map[*types.Var]bool{}, writesThrough: map[*types.Var]bool{},
	}
}

// binary is the test binary of one package.
type binary struct {
	path       string
	benchmarks []benchmark
	packages   [2][]*compiled.Package // on the old and the new side, each after its imports
	listed     map[string]bool        // the import paths whose code may differ

	reasonForAll string
	reasons      map[string]string
}

// analyzer holds what the binaries share.
type analyzer struct {
	old, new     *side
	changedFiles []string
	sameFiles    map[filePair]bool
	indirect     map[string]*indirectUses // by file
}

// Analyze compares the test binaries of packages, which are import paths, on two sides.
// The changedFiles are slash paths from the root. A side that does not build is no error: it affects its benchmarks.
func Analyze(ctx context.Context, old, new compiled.Module, packages, changedFiles []string) (*Analysis, error) {
	z := &analyzer{
		old:          newSide("old", old),
		new:          newSide("new", new),
		changedFiles: slices.Sorted(slices.Values(changedFiles)),
		sameFiles:    map[filePair]bool{},
		indirect:     map[string]*indirectUses{},
	}
	z.onBothSides(func(_ int, s *side) {
		if s.graph, s.err = s.Graph(ctx, packages); s.err != nil {
			s.graph = &compiled.Graph{}
		}
	})
	a := &Analysis{Functions: map[string][]string{}, binaries: map[string]*binary{}, inputs: map[string]bool{}}
	var open []*binary // those that their inputs do not settle
	for _, path := range packages {
		b := &binary{path: path, reasons: map[string]string{}}
		a.binaries[path] = b
		b.reasonForAll = z.compareInputs(b)
		for _, benchmark := range b.benchmarks {
			a.Functions[path] = append(a.Functions[path], benchmark.name)
		}
		z.old.addInputs(a.inputs, b.packages[0])
		z.new.addInputs(a.inputs, b.packages[1])
		if b.reasonForAll == "" && len(b.listed) > 0 {
			open = append(open, b)
		}
	}

	edits := z.editedFunctions(ctx)
	z.listSymbols(ctx, open)
	for _, b := range open {
		b.reasonForAll = z.compareSymbols(b, edits)
	}
	for _, e := range edits {
		if !e.compilesAlike && !e.reachedAlike {
			a.Changed = append(a.Changed, e.Function)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

func (z *analyzer) sides() [2]*side {
	return [2]*side{z.old, z.new}
}

func (z *analyzer) onBothSides(do func(index int, s *side)) {
	var group sync.WaitGroup
	for i, s := range z.sides() {
		group.Go(func() { do(i, s) })
	}
	group.Wait()
}

func (s *side) doesNotBuild(why string) string {
	return fmt.Sprintf("the %s side does not build: %s", s.name, why)
}

// listSymbols runs one go command on each side for all the binaries.
func (z *analyzer) listSymbols(ctx context.Context, binaries []*binary) {
	if len(binaries) == 0 {
		return
	}
	z.onBothSides(func(i int, s *side) {
		var tests []string
		var chosen []*compiled.Package
		for _, b := range binaries {
			tests = append(tests, b.path)
			for _, p := range b.packages[i] {
				if b.listed[p.Path] {
					chosen = append(chosen, p)
				}
			}
		}
		s.listing, s.err = s.Symbols(ctx, tests, chosen)
	})
}

// compareSymbols gives each benchmark its reason, or returns one that holds for all.
func (z *analyzer) compareSymbols(b *binary, edits []*edit) string {
	uses, err := z.indirectUsesOf(b)
	if err != nil {
		return "its source cannot be read: " + err.Error()
	}
	var programs [2]*program
	for i, s := range z.sides() {
		if programs[i], err = s.program(b.packages[i], b.listed, uses); err != nil {
			return err.Error()
		}
	}
	c := newComparison(programs[0], programs[1])
	for _, e := range edits {
		e.compareCode(c)
	}

	startUp := startUpSymbols(b, programs, uses)
	if d := c.firstDifference(startUp); d != nil {
		return fmt.Sprintf("the code that runs at start-up reaches %s, which changed", d.culprit(b, edits))
	}
	for _, benchmark := range b.benchmarks {
		b.reasons[benchmark.name] = b.reasonInCode(c, benchmark.symbol, edits)
	}
	markReachedAlike(c, edits)
	z.addLaterReaders(b, programs, startUp)
	return ""
}

func (b *binary) reasonInCode(c *comparison, symbol string, edits []*edit) string {
	switch {
	case c.new.symbols[symbol] == nil:
		return "its compiled code was not found"
	case c.old.symbols[symbol] == nil:
		return "it is new"
	}
	d := c.firstDifference([]string{symbol})
	if d == nil {
		return ""
	}
	if culprit := d.culprit(b, edits); culprit != b.shortName(symbol) {
		return fmt.Sprintf("it reaches %s, which changed", culprit)
	}
	return "its own compiled code changed"
}
