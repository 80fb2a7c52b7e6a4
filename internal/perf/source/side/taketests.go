package side

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// testFiles are the contents of a package's _test.go files, by name.
type testFiles map[string][]byte

// maxTrims bounds the builds, each of which shows ten errors.
const maxTrims = 12

// TakeTests replaces the side's test files of a package by those of another side, and adds any testdata that it lacks.
// Declarations that do not build here, such as a test of a new function, are left out.
// If that would lose one of the benchmarks that are needed, the side keeps its own files, and the result is false.
func (s *Side) TakeTests(ctx context.Context, from *gotest.Package, needed []string) (taken bool, err error) {
	dir, inside := from.Builder.Tree.Relative(from.Dir)
	if _, err := os.Stat(s.Path(dir)); err != nil || !inside {
		return false, nil // the package is new
	}
	builder, err := s.BuilderLike(ctx, from.Builder)
	if err != nil {
		return false, err
	}
	own, ownErr := readTestFiles(s.Path(dir))
	files, err := readTestFiles(from.Dir)
	if err := errors.Join(ownErr, err, s.addTestdata(dir, from.Dir)); err != nil {
		return false, err
	}
	needed = slices.DeleteFunc(benchsource.Functions(from.TestFiles), func(name string) bool { return !slices.Contains(needed, name) })
	for range maxTrims {
		p, err := s.buildWith(ctx, builder, from.ImportPath, dir, files)
		failure, failed := errors.AsType[*gotest.BuildError](err)
		if err != nil && !failed {
			return false, err
		}
		if !failed && p != nil && hasAll(benchsource.Functions(p.TestFiles), needed) {
			s.Packages = append(slices.DeleteFunc(s.Packages, func(old *gotest.Package) bool { return old.ImportPath == p.ImportPath }), p)
			return true, nil
		}
		if !failed || !files.trim(failure.Output) {
			break
		}
	}
	return false, s.writeTestFiles(dir, own)
}

func hasAll(have, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(have, name) })
}

// buildWith returns a nil package if the files have no benchmark.
func (s *Side) buildWith(ctx context.Context, builder *gotest.Builder, importPath, dir string, files testFiles) (*gotest.Package, error) {
	if err := s.writeTestFiles(dir, files); err != nil {
		return nil, err
	}
	found, err := builder.Find(ctx, []string{importPath})
	if err != nil || len(found.Packages) == 0 {
		return nil, err
	}
	_, err = found.Packages[0].Binary(ctx, 0)
	return found.Packages[0], err
}

func readTestFiles(dir string) (testFiles, error) {
	names, err := fs.Glob(os.DirFS(dir), "*_test.go")
	files := testFiles{}
	for _, name := range names {
		if files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	return files, err
}

func (s *Side) writeTestFiles(dir string, files testFiles) error {
	present, err := fs.Glob(os.DirFS(s.Path(dir)), "*_test.go")
	for _, name := range present {
		err = errors.Join(err, s.Tree.Remove(path.Join(dir, name)))
	}
	for name, contents := range files {
		err = errors.Join(err, s.Tree.WriteFile(path.Join(dir, name), contents))
	}
	return err
}

// addTestdata copies the files that a new benchmark may need. Those that the side has stay its own.
func (s *Side) addTestdata(dir, from string) error {
	return fs.WalkDir(os.DirFS(from), "testdata", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil // most packages have none
		}
		if _, err := os.Lstat(s.Path(path.Join(dir, name))); err == nil {
			return nil
		}
		contents, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return s.Tree.WriteFile(path.Join(dir, name), contents)
	})
}

var errorInTestFile = regexp.MustCompile(`(?m)([^\s/\\]+_test\.go):(\d+):\d+: `)

// trim blanks each declaration or import that a build has faulted, and reports whether another build is worth trying.
func (files testFiles) trim(complaints string) bool {
	before := maps.Clone(files)
	for _, match := range errorInTestFile.FindAllStringSubmatch(complaints, -1) {
		line, _ := strconv.Atoi(match[2])
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, match[1], before[match[1]], parser.ParseComments|parser.SkipObjectResolution)
		if before[match[1]] == nil || err != nil {
			return false
		}
		start, end := declarationAt(file, positions, line)
		if start == end {
			return false
		}
		// Lines keep their numbers, so that they match those of the other side.
		blanked := slices.Clone(files[match[1]])
		for i := positions.Position(start).Offset; i < positions.Position(end).Offset; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
		files[match[1]] = blanked
	}
	return !maps.EqualFunc(before, files, slices.Equal)
}

// declarationAt returns the extent of what to leave out for an error on a line. It is empty for what every benchmark depends on.
func declarationAt(file *ast.File, positions *token.FileSet, line int) (start, end token.Pos) {
	covers := func(node ast.Node) bool {
		return positions.PositionFor(node.Pos(), false).Line <= line && line <= positions.PositionFor(node.End(), false).Line
	}
	for _, declaration := range file.Decls {
		if !covers(declaration) {
			continue
		}
		var doc *ast.CommentGroup
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil && (d.Name.Name == "init" || d.Name.Name == "TestMain") {
				return 0, 0
			}
			doc = d.Doc
		case *ast.GenDecl:
			if i := slices.IndexFunc(d.Specs, func(spec ast.Spec) bool { return covers(spec) }); i >= 0 && d.Lparen.IsValid() && d.Tok != token.CONST {
				return d.Specs[i].Pos(), d.Specs[i].End()
			}
			doc = d.Doc
		}
		if doc != nil { // it may hold a directive
			return doc.Pos(), declaration.End()
		}
		return declaration.Pos(), declaration.End()
	}
	return 0, 0
}
