// Package impact works out which benchmarks a change can affect, and why.
//
// [Analyze] goes by what the compiler made of two sides. It takes four steps for each test binary:
//   - inputs.go compares the files and settings of its packages;
//   - program.go and difference.go compare the symbols of those that differ and of their importers, following
//     relocations from each benchmark;
//   - startup.go does the same from the initialisers and TestMain, which can affect every benchmark;
//   - state.go adds the benchmarks that may meet what an affected one leaves behind.
//
// files.go has the rule for the files that a benchmark may read as it runs.
package impact

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"sync"

	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// Analysis says what a change does to the benchmarks of one module.
type Analysis struct {
	// Changed lists the functions outside test files whose own source and compiled code both differ, or are new.
	// It covers the packages that the module has loaded from the repository.
	Changed []Function
	// Reached has the edited functions that a benchmark, or the code that runs at start-up, may run.
	// It includes those that compile as before, since a module that does not list their symbols takes them for changed.
	Reached map[Function]bool

	binaries map[string]*binary
}

// Reason says why a benchmark must run. It is "" if its compiled code is unaffected.
func (a *Analysis) Reason(pkg, function string) string {
	const unknown = "it was not found in the source"
	b := a.binaries[pkg]
	switch {
	case b == nil:
		return unknown
	case !slices.ContainsFunc(b.benchmarks, func(known benchmark) bool { return known.name == function }):
		return cmp.Or(b.reasonForAll, unknown)
	}
	return cmp.Or(b.reasons[function], b.reasonForAll)
}

// side is the old or the new side, with what is known of it so far.
type side struct {
	*compiled.Module
	name     string
	realRoot string // Root without symbolic links, which the go command may report instead
	listing  *compiled.Listing
	err      error // of the listing

	checked                  map[string]*checkedPackage // by ID
	stateless, writesThrough map[*types.Var]bool        // see usage
}

func newSide(name string, module *compiled.Module) *side {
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
	packages   pair.Of[[]*compiled.Package] // each after its imports
	listed     map[string]bool              // the import paths whose code may differ

	// reasonForAll holds for the benchmarks that have none of their own.
	reasonForAll string
	reasons      map[string]string
	// reach is all that its benchmarks and its start-up lead to on the new side. It is nil if the symbols were not compared.
	reach *reach
}

// analyzer holds what the binaries share.
type analyzer struct {
	old, new     *side
	changedFiles []string
	sameFiles    map[filePair]bool
	indirect     map[string]*indirectUses // by file
}

// Analyze compares the test binaries of packages, which are import paths, in a module that both sides have loaded.
// The changedFiles are slash paths from the root. A side that does not build is no error: it affects its benchmarks.
func Analyze(ctx context.Context, modules pair.Of[*compiled.Module], packages, changedFiles []string) (*Analysis, error) {
	z := &analyzer{
		old:          newSide("old", modules.Old),
		new:          newSide("new", modules.New),
		changedFiles: slices.Sorted(slices.Values(changedFiles)),
		sameFiles:    map[filePair]bool{},
		indirect:     map[string]*indirectUses{},
	}
	a := &Analysis{Reached: map[Function]bool{}, binaries: map[string]*binary{}}
	var open []*binary // those that their inputs do not settle
	for _, path := range packages {
		b := &binary{path: path, reasons: map[string]string{}}
		a.binaries[path] = b
		if b.reasonForAll = z.compareInputs(b); b.reasonForAll == "" && len(b.listed) > 0 {
			open = append(open, b)
		}
	}

	edits := z.editedFunctions()
	var listings sync.WaitGroup
	listings.Go(func() { z.old.listSymbols(ctx, open) })
	listings.Go(func() { z.new.listSymbols(ctx, open) })
	listings.Wait()
	for _, b := range open {
		b.reasonForAll = z.compareSymbols(b, edits)
	}
	for _, e := range edits {
		if !e.compilesAlike && !e.reachedAlike {
			a.Changed = append(a.Changed, e.Function)
		}
		a.Reached[e.Function] = slices.ContainsFunc(packages, func(path string) bool { return a.binaries[path].mayRun(e) })
	}
	return a, ctx.Err()
}

func (s *side) doesNotBuild(why string) string {
	return fmt.Sprintf("the %s side does not build: %s", s.name, why)
}

// listSymbols runs one go command for all the binaries.
func (s *side) listSymbols(ctx context.Context, binaries []*binary) {
	var tests []string
	var chosen []*compiled.Package
	for _, b := range binaries {
		tests = append(tests, b.path)
		for _, p := range s.Graph.InTest(b.path) {
			if b.listed[p.Path] {
				chosen = append(chosen, p)
			}
		}
	}
	if len(tests) > 0 {
		s.listing, s.err = s.Symbols(ctx, tests, chosen)
	}
}

// compareSymbols gives each benchmark its own reason, and returns one that holds for all.
func (z *analyzer) compareSymbols(b *binary, edits []*edit) string {
	uses, err := z.indirectUsesOf(b)
	if err != nil {
		return "its source cannot be read: " + err.Error()
	}
	before, oldErr := z.old.program(b.packages.Old, b.listed, uses)
	after, newErr := z.new.program(b.packages.New, b.listed, uses)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return err.Error()
	}
	c := newComparison(before, after)
	for _, e := range edits {
		e.compareCode(c)
	}
	startUp := startUpSymbols(b, c, uses)
	roots := slices.Clone(startUp)
	for _, benchmark := range b.benchmarks {
		b.reasons[benchmark.name] = b.reasonInCode(c, benchmark, edits)
		roots = append(roots, benchmark.symbol)
	}
	b.reach = after.reach(roots...)
	reason := z.compareStartUp(b, c, startUp, edits)
	markReachedAlike(c, edits)
	if reason == "" {
		b.addLaterReaders(c, startUp)
	}
	return reason
}

func (b *binary) reasonInCode(c *comparison, of benchmark, edits []*edit) string {
	switch {
	case !b.listed[of.path]: // neither its package nor any import of that has changed
		return ""
	case c.new.symbols[of.symbol] == nil:
		return "its compiled code was not found"
	case c.old.symbols[of.symbol] == nil:
		return "it is new"
	}
	d := c.firstDifference([]string{of.symbol})
	if d == nil {
		return ""
	}
	if culprit := d.culprit(b, edits); culprit != b.shortName(of.symbol) {
		return fmt.Sprintf("it reaches %s, which changed", culprit)
	}
	// A call that was folded into a constant leaves no trace of its position.
	named := c.new.mentions().names[declarationOf(of.symbol)]
	for _, e := range edits {
		if !e.compilesAlike && slices.Contains(named, declarationOf(e.symbol)) {
			return fmt.Sprintf("it reaches %s, which changed", e.Name)
		}
	}
	return "its own compiled code changed"
}
