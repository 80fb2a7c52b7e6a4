package side

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// Tests are the benchmarks of another side, for one that is to run the same.
type Tests struct {
	From *Side
	// Files are the test files and testdata that differ, as slash paths from the root.
	Files []string
}

// testFiles are the contents of a package's _test.go files, by name.
type testFiles map[string][]byte

// maxTrims bounds the builds, each of which shows ten errors.
const maxTrims = 30

// takeTests leaves out the declarations that do not build here, such as a test of a new function.
func (s *Side) takeTests(ctx context.Context) error {
	edited := map[string]bool{}
	for _, file := range s.Tests.Files {
		if err := s.Tree.Take(s.Tests.From.Tree, file); err != nil {
			return err
		}
		edited[path.Dir(file)] = true
	}
	notes := s.Notes // the side is found again once it is whole
	defer func() { s.Notes = notes }()
	if err := s.find(ctx); err != nil {
		return err
	}
	for _, p := range s.Packages {
		if edited[s.Relative(p.Dir)] {
			if err := s.trimUntilItBuilds(ctx, p); err != nil {
				return err
			}
		}
	}
	return nil
}

// trimUntilItBuilds may give up, and leaves the failure for a listing to report.
func (s *Side) trimUntilItBuilds(ctx context.Context, p *gotest.Package) error {
	files := testFiles{}
	for _, file := range p.TestFiles {
		files[filepath.Base(file.Path)] = file.Source
	}
	for range maxTrims {
		_, err := p.Binary(ctx, gotest.Layout{})
		failure, failed := errors.AsType[*gotest.BuildError](err)
		if !failed {
			return err
		}
		if !files.trim(failure.Output) {
			return nil
		}
		for name, contents := range files {
			if err := s.Tree.WriteFile(path.Join(s.Relative(p.Dir), name), contents); err != nil {
				return err
			}
		}
	}
	return nil
}

var errorInTestFile = regexp.MustCompile(`(?m)([^\s/\\]+_test\.go):(\d+):\d+: `)

// trim blanks each declaration or import that a build has faulted, and reports whether another build is worth trying.
func (files testFiles) trim(complaints string) bool {
	before := maps.Clone(files)
	for _, match := range errorInTestFile.FindAllStringSubmatch(complaints, -1) {
		line, _ := strconv.Atoi(match[2])
		file := benchsource.Parse(match[1], before[match[1]])
		if file.Err != nil {
			return false
		}
		start, end := declarationAt(file, line)
		if start == end {
			return false
		}
		// Lines keep their numbers, so that they match those of the other side.
		blanked := slices.Clone(files[match[1]])
		for i := file.Positions.Position(start).Offset; i < file.Positions.Position(end).Offset; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
		files[match[1]] = blanked
	}
	return !maps.EqualFunc(before, files, slices.Equal)
}

// declarationAt returns the extent of what to leave out for an error on a line. It is empty for what every benchmark depends on.
func declarationAt(file *benchsource.File, line int) (start, end token.Pos) {
	covers := func(node ast.Node) bool {
		return file.Line(node.Pos()) <= line && line <= file.Line(node.End())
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
