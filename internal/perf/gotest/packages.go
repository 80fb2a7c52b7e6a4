package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// layoutSeed is new for each run, so that two runs do not share their luck.
// Both sides of one run use it, so that they share as much as they can.
var layoutSeed = 1 + rand.IntN(1<<30)

// A Package is one that may have benchmarks.
type Package struct {
	ImportPath, Dir string
	Builder         *Builder

	folder string // for its binaries
	linked [Layouts]bool
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir           string
	Match                     []string
	DepOnly                   bool
	ForTest                   string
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
}

// Find looks up patterns as go test does.
func (b *Builder) Find(ctx context.Context, patterns []string) (Found, error) {
	found := Found{Missing: map[string]string{}}
	translated := slices.Clone(patterns)
	for i, pattern := range patterns {
		found.Missing[pattern] = "it matches no package"
		if filepath.IsAbs(pattern) {
			translated[i] = b.Tree.Translate(pattern)
		}
	}
	all, err := b.list(ctx, translated)
	if failure, ok := errors.AsType[*BuildError](err); ok && lacksAModule(failure.Output) {
		for pattern := range found.Missing {
			found.Missing[pattern] = failure.Output
		}
		return found, nil
	}
	if err != nil {
		return found, err
	}
	for _, l := range all {
		if err := b.checkPlace(l); err != nil {
			return found, err
		}
		if l.DepOnly || l.ForTest != "" {
			continue
		}
		for _, match := range l.Match {
			i := slices.IndexFunc(translated, func(pattern string) bool { return filepath.Clean(pattern) == filepath.Clean(match) })
			if i >= 0 && l.exists() {
				delete(found.Missing, patterns[i])
			} else if i >= 0 && l.Error != nil && found.Missing[patterns[i]] != "" {
				found.Missing[patterns[i]] = b.relative(l.Error.Err)
			}
		}
		if l.mayHaveBenchmarks() {
			b.packages++
			folder := filepath.Join(b.scratch, fmt.Sprint("bin", b.packages))
			found.Packages = append(found.Packages, &Package{ImportPath: l.ImportPath, Dir: l.Dir, Builder: b, folder: folder})
		}
	}
	return found, nil
}

func lacksAModule(complaint string) bool {
	return strings.Contains(complaint, "go.mod file not found") || strings.Contains(complaint, "cannot find main module")
}

func (b *Builder) list(ctx context.Context, patterns []string) (all []listed, err error) {
	const fields = "-json=ImportPath,Dir,Match,DepOnly,ForTest,GoFiles,InvalidGoFiles,TestGoFiles,XTestGoFiles,Error"
	output, err := b.Go(ctx, slices.Concat([]string{"list", "-e", "-deps", "-test", fields}, b.flags, []string{"--"}, patterns)...)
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

// mayHaveBenchmarks saves building the tests of the many packages that have none.
func (l listed) mayHaveBenchmarks() bool {
	if len(l.Match) == 0 {
		return false
	}
	return len(l.InvalidGoFiles) > 0 || slices.ContainsFunc(slices.Concat(l.TestGoFiles, l.XTestGoFiles), func(file string) bool {
		source, err := os.ReadFile(filepath.Join(l.Dir, file))
		return err != nil || bytes.Contains(source, []byte("Benchmark"))
	})
}
