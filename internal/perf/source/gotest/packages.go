package gotest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// A Package is one that may have benchmarks.
type Package struct {
	ImportPath, Dir string
	Builder         *Builder
	Module          *compiled.Module
	// Name is that in its package clause.
	Name      string
	TestFiles []*benchsource.File
	// IsBroken is true if one of its files cannot be parsed.
	IsBroken bool

	folder string // for its binaries
}

// Functions returns the names of its benchmarks' functions, without "Benchmark", in the order in which they run.
func (p *Package) Functions() []string { return benchsource.Functions(p.TestFiles) }

// Dependencies returns the packages of its test binary.
func (p *Package) Dependencies() []*compiled.Package { return p.Module.Graph.InTest(p.ImportPath) }

// Found is the packages that some patterns name in a tree.
type Found struct {
	Module *compiled.Module
	// Packages are those whose tests mention a benchmark, and those that cannot be read to tell.
	Packages []*Package
	// Missing says, for each pattern that names no package, why not.
	Missing map[string]string
}

// Find looks up patterns as go test does.
func (b *Builder) Find(ctx context.Context, patterns []string) (Found, error) {
	module := &compiled.Module{Go: b.Go, Root: b.Tree.Root, Dir: b.Dir, GoVersion: b.release(), Gcflags: b.Flag("gcflags"), PGO: b.Flag("pgo")}
	found := Found{Module: module, Missing: map[string]string{}}
	all, err := module.Load(ctx, patterns)
	whyMissing := "it matches no package"
	if failure, ok := errors.AsType[*BuildError](err); ok && lacksAModule(failure.Output) {
		whyMissing, err = failure.Output, nil
	}
	if err != nil {
		return found, err
	}
	for _, pattern := range patterns {
		found.Missing[pattern] = whyMissing
	}
	for _, p := range all {
		if err := b.checkPlace(p); err != nil {
			return found, err
		}
		b.updateMissing(found.Missing, p)
		if len(p.Patterns) == 0 || !mayHaveBenchmarks(p) {
			continue
		}
		folder, err := b.store.newFolder()
		if err != nil {
			return found, err
		}
		found.Packages = append(found.Packages, &Package{
			ImportPath: p.Path, Dir: p.Dir, Builder: b, Module: module, Name: p.Name,
			TestFiles: module.Syntax.Files(p.Tests()), IsBroken: len(p.InvalidFiles) > 0, folder: folder,
		})
	}
	return found, nil
}

// updateMissing takes out the patterns that name a package, or gives them its error if it has no files.
func (b *Builder) updateMissing(missing map[string]string, p *compiled.Package) {
	for pattern := range missing {
		switch {
		case !slices.ContainsFunc(p.Patterns, func(match string) bool { return filepath.Clean(pattern) == filepath.Clean(match) }):
		case len(p.GoFiles)+len(p.CgoFiles)+len(p.InvalidFiles)+len(p.TestFiles) > 0:
			delete(missing, pattern)
		case p.Error != "":
			missing[pattern] = b.relative(p.Error)
		}
	}
}

func lacksAModule(complaint string) bool {
	return strings.Contains(complaint, "go.mod file not found") || strings.Contains(complaint, "cannot find main module")
}

// checkPlace refuses a build that would quietly use the same files for every revision.
func (b *Builder) checkPlace(p *compiled.Package) error {
	switch {
	case p.Dir == "":
	case b.Tree.Escapes(p.Dir) && !isDownloaded(p.Dir):
		return fmt.Errorf("the build takes %s from the working tree at every revision; make the path in go.mod or go.work relative", p.Path)
	case len(p.Patterns) > 0 && b.Tree.Surrounds(p.Dir):
		return fmt.Errorf("%s is outside this repository; run the command in its own", p.Patterns[0])
	}
	return nil
}

// isDownloaded reports whether a folder is in a module cache or a toolchain, which some projects keep in an ignored folder.
func isDownloaded(dir string) bool { return strings.Contains(dir, "@v") }

// mayHaveBenchmarks saves parsing and building the tests of the many packages that have none.
func mayHaveBenchmarks(p *compiled.Package) bool {
	return len(p.InvalidFiles) > 0 || slices.ContainsFunc(p.Tests(), func(file string) bool {
		source, err := os.ReadFile(file)
		return err != nil || bytes.Contains(source, []byte(prefix))
	})
}
