package impact

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// compareInputs fills in a binary's packages and benchmarks, and which packages' symbols must be compared.
// It returns a reason if there is a change that symbols would not show.
func (z *analyzer) compareInputs(b *binary) string {
	var oldFailure, newFailure string
	b.packages.Old, oldFailure = z.old.load(b.path)
	b.packages.New, newFailure = z.new.load(b.path)
	b.benchmarks = z.new.findBenchmarks(b.path, b.packages.New)
	if failure := cmp.Or(newFailure, oldFailure); failure != "" {
		return failure
	}
	if reason := z.compareSettings(b.path); reason != "" {
		return reason
	}

	before, after := byPath(b.packages.Old), byPath(b.packages.New)
	// A profile names a call by its line in the function, so even a comment can undo an optimisation.
	ignoresLayout := !z.new.UsesPGO(after[b.path])
	b.listed = map[string]bool{}
	for _, s := range []*side{z.old, z.new} {
		for _, p := range s.Graph.InTest(b.path) {
			if reason := z.opaqueChange(before[p.Path], after[p.Path]); reason != "" {
				return reason
			}
			// An importer's code depends on constants, layouts, inlined bodies and escapes.
			importsListed := slices.ContainsFunc(p.Imports, func(id string) bool {
				imported := s.Graph[id]
				return imported != nil && b.listed[imported.Path]
			})
			if importsListed || !z.sameGo(before[p.Path], after[p.Path], ignoresLayout) {
				b.listed[p.Path] = true
			}
		}
	}
	return ""
}

// load finds the packages of a test binary, and says why it cannot be built, if that is known already.
func (s *side) load(path string) (packages []*compiled.Package, failure string) {
	main := s.Graph.TestMain(path)
	if main == nil {
		return nil, fmt.Sprintf("the %s side has no tests in this package", s.name)
	}
	packages = s.Graph.Dependencies(main)
	for _, p := range append(slices.Clip(packages), main) {
		if p.Error != "" {
			return packages, s.doesNotBuild(p.Error)
		}
	}
	return packages, ""
}

func byPath(packages []*compiled.Package) map[string]*compiled.Package {
	index := map[string]*compiled.Package{}
	for _, p := range packages {
		index[p.Path] = p
	}
	return index
}

// compareSettings looks at what holds for a whole test binary.
func (z *analyzer) compareSettings(pkg string) string {
	before, after := z.old.Graph.TestMain(pkg), z.new.Graph.TestMain(pkg)
	switch {
	case z.old.GoVersion != z.new.GoVersion:
		return fmt.Sprintf("the toolchain changes from %s to %s", z.old.GoVersion, z.new.GoVersion)
	case z.old.Gcflags != z.new.Gcflags:
		return "the sides have different compiler flags"
	case before.GODEBUG != after.GODEBUG && before.Language != after.Language:
		return fmt.Sprintf("go.mod's go line changes from %s to %s, and with it the default GODEBUG", before.Language, after.Language)
	case before.GODEBUG != after.GODEBUG:
		return "the default GODEBUG settings changed"
	}
	if i := slices.IndexFunc(z.changedFiles, func(file string) bool { return path.Ext(file) == ".pgo" }); i >= 0 {
		return z.changedFiles[i] + " changed, and may guide the compiler"
	}
	return ""
}

// opaqueChange looks for a change in a package that is not to its Go code. One of the two may be nil.
func (z *analyzer) opaqueChange(before, after *compiled.Package) string {
	switch {
	case before == nil:
		before = &compiled.Package{Version: after.Version}
	case after == nil:
		after = &compiled.Package{Path: before.Path, Version: before.Version}
	}
	if before.Version != after.Version {
		return "go.mod changes the version of " + after.Module
	}
	// The C of a cgo file is in its comments.
	oldFiles := slices.Concat(before.CgoFiles, before.AsmFiles, before.OtherFiles)
	newFiles := slices.Concat(after.CgoFiles, after.AsmFiles, after.OtherFiles)
	inOld, inNew := setOf(oldFiles), setOf(newFiles)
	for _, name := range slices.Concat(newFiles, oldFiles) {
		if !inOld[name] || !inNew[name] || !z.sameFile(filepath.Join(before.Dir, name), filepath.Join(after.Dir, name), false) {
			return fmt.Sprintf("it is built from %s, which changed", path.Join(after.Path, name))
		}
	}
	if _, inRepository := z.new.fromRoot(after.Dir); inRepository && len(after.CgoFiles)+len(after.AsmFiles) > 0 {
		for _, file := range z.changedFiles {
			if IsData(file) { // C and assembly can include or link any file, unknown to go list
				return fmt.Sprintf("%s changed, and %s may include it", file, after.Path)
			}
		}
	}
	return ""
}

// sameGo reports whether a package has the same Go code on both sides.
func (z *analyzer) sameGo(before, after *compiled.Package, ignoresLayout bool) bool {
	if before == nil || after == nil || before.Language != after.Language || !slices.Equal(before.GoFiles, after.GoFiles) {
		return false
	}
	return before.Dir == after.Dir || slices.EqualFunc(before.Sources(), after.Sources(), func(a, b string) bool {
		return z.sameFile(a, b, ignoresLayout)
	})
}

// sameFile takes a file that cannot be read for a changed one.
func (z *analyzer) sameFile(oldPath, newPath string, onlyGoCode bool) bool {
	if oldPath == newPath {
		return true
	}
	key := filePair{oldPath, newPath, onlyGoCode}
	same, known := z.sameFiles[key]
	if known {
		return same
	}
	before, oldErr := os.ReadFile(oldPath)
	after, newErr := os.ReadFile(newPath)
	if oldErr == nil && newErr == nil {
		same = bytes.Equal(before, after) || onlyGoCode && benchsource.Code(before) == benchsource.Code(after)
	}
	z.sameFiles[key] = same
	return same
}

// filePair keeps onlyGoCode, since a Go file can be embedded as well as compiled.
type filePair struct {
	oldPath, newPath string
	onlyGoCode       bool
}

// fromRoot returns the slash path of a file in the side's copy.
func (s *side) fromRoot(file string) (string, bool) {
	for _, root := range []string{s.Root, s.realRoot} {
		if name, err := filepath.Rel(root, file); err == nil && file != "" && filepath.IsLocal(name) {
			return filepath.ToSlash(name), true
		}
	}
	return "", false
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
