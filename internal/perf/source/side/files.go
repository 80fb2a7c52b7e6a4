package side

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/impact"
)

// FileAccess says how a package's test binary can come by the side's files.
func (s *Side) FileAccess(p *gotest.Package) impact.FileAccess {
	return impact.FileAccessOf(p.Module.Graph, p.ImportPath, s.Relative(p.Dir))
}

// Trace returns which of the side's own files some reads were of. A link counts both as itself and as its target.
func (s *Side) Trace(reads []gotest.Read) (trace impact.Trace) {
	paths, seen := map[string]bool{}, map[gotest.Read]bool{}
	for _, read := range reads {
		if seen[read] {
			continue
		}
		seen[read] = true
		if read.Program {
			trace.Program = max(trace.Program, filepath.Base(read.Path))
		}
		resolved, _ := filepath.EvalSymlinks(read.Path) // what is missing has only its own name
		for _, absolute := range []string{read.Path, resolved} {
			if file, inside := s.Tree.Relative(absolute); inside {
				paths[file] = true
			}
		}
	}
	trace.Paths = slices.Sorted(maps.Keys(paths))
	return trace
}

// checkPointers refuses a run that read something other than what the revision really has.
func (s *Side) checkPointers(reads []gotest.Read) error {
	for _, file := range s.Trace(reads).Paths {
		if s.Tree.IsPointer(file) {
			return s.PointerError(file)
		}
	}
	return nil
}

// PointerError says that a file is a Git LFS pointer, and how to get its contents.
func (s *Side) PointerError(file string) error {
	cure := "git lfs pull"
	if !s.Revision.IsWorkingTree() {
		cure = fmt.Sprintf("git lfs fetch origin %s && git lfs pull", s.Revision.Hash)
	}
	return fmt.Errorf("a benchmark may read %s, which in %v is only a Git LFS pointer: run `%s`", file, s.Revision, cure)
}

// defeatStaleIncludes keeps the build cache from reusing assembly or C whose headers have changed.
// The cache sees only the headers in a package's own folder, so each such package gets one that sums up all the data files.
func (s *Side) defeatStaleIncludes() error {
	if s.Repository == nil {
		return nil // the user's own files are built as go test builds them
	}
	folders := map[string]bool{}
	for _, module := range s.Modules {
		for _, p := range module.Graph {
			if len(p.AsmFiles)+len(p.CgoFiles) > 0 && !p.Standard && p.Version == "" && s.Relative(p.Dir) != "" {
				folders[s.Relative(p.Dir)] = true
			}
		}
	}
	if len(folders) == 0 {
		return nil
	}
	digests, err := s.Digests()
	if err != nil {
		return err
	}
	sum := sha256.New()
	for _, file := range slices.Sorted(maps.Keys(digests)) {
		if impact.IsData(file) {
			fmt.Fprintln(sum, file, digests[file])
		}
	}
	for folder := range folders {
		if err := s.Tree.WriteFile(path.Join(folder, "algolab_includes.h"), fmt.Appendf(nil, "// %x\n", sum.Sum(nil))); err != nil {
			return err
		}
	}
	return nil
}
