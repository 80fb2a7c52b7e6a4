package side

import (
	"bytes"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/algolab/algolab/internal/perf/source/checkout"
)

// A Scope is the packages to measure.
type Scope struct {
	// Patterns are as for go test, but may name packages in any module of the tree.
	Patterns []string
	// CrossesModules makes "..." match in the modules below too, where go test leaves them out.
	CrossesModules bool
}

// A lookup is a pattern, and where the go command must run to understand it.
type lookup struct{ dir, pattern string }

// lookups returns where to look for the packages of a pattern, and the folders of modules below it that it leaves out.
func (s *Side) lookups(pattern string) (lookups []lookup, leftOut []string) {
	if !build.IsLocalImport(filepath.ToSlash(pattern)) && !filepath.IsAbs(pattern) {
		return []lookup{{s.dirFor(moduleOfImport(s.Tree, pattern)), pattern}}, nil
	}
	absolute := filepath.Join(s.Tree.Dir, pattern)
	if filepath.IsAbs(pattern) {
		absolute = s.Tree.Translate(pattern)
		pattern = absolute
	}
	folder := absolute
	before, _, isWild := strings.Cut(absolute, "...")
	if isWild {
		folder = filepath.Dir(before + "x")
	}
	module := moduleOf(folder)
	if dir := s.dirFor(module); dir == s.Tree.Dir {
		lookups = []lookup{{dir, pattern}}
	} else {
		lookups = []lookup{{dir, "." + absolute[len(dir):]}}
	}
	if !isWild {
		return lookups, nil
	}
	below := slices.DeleteFunc(modulesIn(s.Tree, folder), func(dir string) bool { return dir == module || !strings.HasPrefix(dir, before) })
	if !s.CrossesModules {
		return lookups, below
	}
	if module == "" && len(below) > 0 {
		lookups = nil
	}
	for _, dir := range below {
		lookups = append(lookups, lookup{dir, "./..."})
	}
	return lookups, nil
}

// dirFor returns where the go command runs for a module. For the user's own, or one that is not the tree's, that is where the user is.
func (s *Side) dirFor(module string) string {
	_, inside := s.Tree.Relative(module)
	if module == "" || module == moduleOf(s.Tree.Dir) || !inside && s.Repository != nil {
		return s.Tree.Dir
	}
	return module
}

// moduleOf returns the folder of the module that holds another, or "".
func moduleOf(folder string) string {
	for ; filepath.Dir(folder) != folder; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	return ""
}

// moduleOfImport returns the folder of the tree's module with the longest path that starts an import path, or "".
func moduleOfImport(tree *checkout.Tree, importPath string) (folder string) {
	longest := 0
	for _, dir := range modulesIn(tree, tree.Root) {
		contents, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // the go command reports one that cannot be read
		if path := modfile.ModulePath(contents); len(path) > longest && strings.HasPrefix(importPath+"/", path+"/") {
			folder, longest = dir, len(path)
		}
	}
	return folder
}

// modulesIn passes over the folders that the go command or git does.
func modulesIn(tree *checkout.Tree, folder string) (modules []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // what cannot be read cannot be built either
		}
		name := entry.Name()
		relative, _ := tree.Relative(path)
		isPassedOver := name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || slices.Contains(tree.Ignored, relative)
		switch {
		case entry.IsDir() && isPassedOver && path != folder:
			return filepath.SkipDir
		case name == "go.mod":
			modules = append(modules, filepath.Dir(path))
		}
		return nil
	})
	return modules
}

// mentionsBenchmarks reports whether a test file below a folder does, or cannot be read to tell.
func mentionsBenchmarks(folder string) (found bool) {
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || found || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		found = bytes.Contains(source, []byte("Benchmark"))
		return err
	})
	return found || err != nil
}

// usesModule reports whether a go.work file lists a module, or cannot be read to tell.
func usesModule(workspace, module string) bool {
	contents, err := os.ReadFile(workspace)
	if err != nil {
		return true
	}
	work, err := modfile.ParseWork(workspace, contents, nil)
	return err != nil || slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		return filepath.IsAbs(use.Path) || filepath.Join(filepath.Dir(workspace), use.Path) == module
	})
}
