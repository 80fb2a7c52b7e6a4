package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Package is one that may have benchmarks.
type Package struct {
	ImportPath, Dir string
	Builder         *Builder
	// Name is that in its package clause.
	Name string
	// TestFiles are the absolute paths of its _test.go files.
	TestFiles []string
	// IsBroken is true if one of its files cannot be parsed.
	IsBroken bool
	// UsesCgo is true if its tests link C code from outside the standard library.
	UsesCgo bool
	// MayReadSource is true if its tests can start a program or load Go source, or name a Go file.
	MayReadSource bool

	folder string // for its binaries
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir, Name     string
	Match                     []string
	DepOnly                   bool
	ForTest                   string
	Standard                  bool
	Imports, Deps, CgoFiles   []string
	GoFiles, InvalidGoFiles   []string
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }
}

// Found is the packages that some patterns name in a tree.
type Found struct {
	// Packages are those whose tests mention a benchmark, and those that cannot be read to tell.
	Packages []*Package
	// Missing says, for each pattern that names no package, why not.
	Missing map[string]string
	// Sources are the absolute paths of the Go files in the tree that they are built from.
	Sources []string
}

// Find looks up patterns as go test does.
func (b *Builder) Find(ctx context.Context, patterns []string) (Found, error) {
	found := Found{Missing: map[string]string{}}
	for _, pattern := range patterns {
		found.Missing[pattern] = "it matches no package"
	}
	all, err := b.list(ctx, patterns)
	if failure, ok := errors.AsType[*BuildError](err); ok && lacksAModule(failure.Output) {
		for pattern := range found.Missing {
			found.Missing[pattern] = failure.Output
		}
		return found, nil
	}
	if err != nil {
		return found, err
	}
	byPath := map[string]listed{}
	for _, l := range all {
		byPath[l.ImportPath] = l
	}
	for _, l := range all {
		if err := b.checkPlace(l); err != nil {
			return found, err
		}
		if _, inside := b.Tree.Relative(l.Dir); inside {
			for _, file := range l.GoFiles {
				found.Sources = append(found.Sources, filepath.Join(l.Dir, file))
			}
		}
		if l.DepOnly || l.ForTest != "" {
			continue
		}
		for _, match := range l.Match {
			i := slices.IndexFunc(patterns, func(pattern string) bool { return filepath.Clean(pattern) == filepath.Clean(match) })
			if i >= 0 && l.exists() {
				delete(found.Missing, patterns[i])
			} else if i >= 0 && l.Error != nil && found.Missing[patterns[i]] != "" {
				found.Missing[patterns[i]] = b.relative(l.Error.Err)
			}
		}
		if l.mayHaveBenchmarks() {
			folder, err := b.store.newFolder()
			if err != nil {
				return found, err
			}
			p := &Package{ImportPath: l.ImportPath, Dir: l.Dir, Builder: b, Name: l.Name, TestFiles: l.testFiles(), folder: folder}
			p.IsBroken = len(l.InvalidGoFiles) > 0
			p.noteDependencies(byPath)
			found.Packages = append(found.Packages, p)
		}
	}
	return found, nil
}

func (p *Package) noteDependencies(all map[string]listed) {
	sourceReaders := []string{"os/exec", "go/parser", "go/build", "go/importer", "plugin"}
	for _, path := range all[p.ImportPath+".test"].Deps {
		if l := all[path]; !l.Standard {
			p.UsesCgo = p.UsesCgo || len(l.CgoFiles) > 0
			p.MayReadSource = p.MayReadSource || slices.ContainsFunc(l.Imports, func(imported string) bool { return slices.Contains(sourceReaders, imported) })
		}
	}
	p.MayReadSource = p.MayReadSource || mention(p.TestFiles, `.go"`, "os.StartProcess")
}

// mention reports whether any of some files has one of some words, or cannot be read to tell.
func mention(files []string, words ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		source, err := os.ReadFile(file)
		return err != nil || slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(source, []byte(word)) })
	})
}

func lacksAModule(complaint string) bool {
	return strings.Contains(complaint, "go.mod file not found") || strings.Contains(complaint, "cannot find main module")
}

func (b *Builder) list(ctx context.Context, patterns []string) (all []listed, err error) {
	const fields = "-json=ImportPath,Dir,Name,Match,DepOnly,ForTest,Standard,Imports,Deps,CgoFiles,GoFiles,InvalidGoFiles,TestGoFiles,XTestGoFiles,Error"
	output, _, err := b.Go(ctx, []string{"list", "-e", "-deps", "-test", fields}, append([]string{"--"}, patterns...)...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var l listed
		err = decoder.Decode(&l)
		all = append(all, l)
	}
	return all, err
}

// checkPlace refuses a build that would quietly use the same files for every revision.
func (b *Builder) checkPlace(l listed) error {
	switch {
	case l.Dir == "":
	case b.Tree.Escapes(l.Dir) && !isDownloaded(l.Dir):
		return fmt.Errorf("the build takes %s from the working tree at every revision; make the path in go.mod or go.work relative", l.ImportPath)
	case len(l.Match) > 0 && b.Tree.Surrounds(l.Dir):
		return fmt.Errorf("%s is outside this repository; run the command in its own", l.Match[0])
	}
	return nil
}

// isDownloaded reports whether a folder is in a module cache or a toolchain, which some projects keep in an ignored folder.
func isDownloaded(dir string) bool { return strings.Contains(dir, "@v") }

func (l listed) exists() bool {
	return len(l.GoFiles)+len(l.InvalidGoFiles)+len(l.TestGoFiles)+len(l.XTestGoFiles) > 0
}

func (l listed) testFiles() (paths []string) {
	for _, file := range slices.Concat(l.TestGoFiles, l.XTestGoFiles) {
		paths = append(paths, filepath.Join(l.Dir, file))
	}
	return paths
}

// mayHaveBenchmarks saves building the tests of the many packages that have none.
func (l listed) mayHaveBenchmarks() bool {
	if len(l.Match) == 0 {
		return false
	}
	return len(l.InvalidGoFiles) > 0 || mention(l.testFiles(), prefix)
}
