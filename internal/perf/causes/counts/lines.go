package counts

import (
	"cmp"
	"go/ast"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Line is a line of source on which statements start.
type Line struct {
	// File is absolute.
	File   string
	Number int
	// Function is the declaration around it, named as in a profile: "example.com/m.(*T).M". It starts on line FunctionLine.
	Function     string
	FunctionLine int
	// Runs is how often an operation runs the line's busiest statement, which may be a closure's. Statements is the sum over all of its statements.
	Runs, Statements float64
}

// lines spreads the difference between a short run and a long one over the source.
func (bin *binary) lines(short, long *gotest.Result) (lines []Line) {
	runs := map[gotest.Block]int64{}
	for sign, result := range map[int64]*gotest.Result{-1: short, 1: long} {
		for _, block := range result.Blocks {
			count := block.Runs
			block.Runs = 0
			runs[block] += sign * count
		}
	}
	type place struct {
		file   string
		number int
	}
	indexes := map[place]int{}
	inOrder := func(a, b gotest.Block) int {
		return cmp.Or(cmp.Compare(a.File, b.File), comparePositions(a.Start, b.Start))
	}
	for _, block := range slices.SortedFunc(maps.Keys(runs), inOrder) {
		s := bin.source(block.File)
		perOp := float64(runs[block]) / float64(long.Iterations-short.Iterations)
		if perOp <= 0 {
			continue
		}
		for _, st := range s.statementsIn(block) {
			if i, found := indexes[place{s.path, st.Line}]; found {
				lines[i].Runs, lines[i].Statements = max(lines[i].Runs, perOp), lines[i].Statements+perOp
			} else {
				indexes[place{s.path, st.Line}] = len(lines)
				lines = append(lines, Line{s.path, st.Line, st.function, st.functionLine, perOp, perOp})
			}
		}
	}
	return lines
}

func comparePositions(a, b gotest.Position) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// A source is a file's statements, in order.
type source struct {
	path, importPath string
	statements       []statement
}

type statement struct {
	gotest.Position
	function     string
	functionLine int
}

// statementsIn returns as many as the block has. Those that the source does not show, as behind a //line comment, are put at its start.
func (s *source) statementsIn(block gotest.Block) []statement {
	first, _ := slices.BinarySearchFunc(s.statements, block.Start, func(st statement, p gotest.Position) int { return comparePositions(st.Position, p) })
	found := make([]statement, block.Statements)
	fallback := statement{Position: block.Start, function: s.importPath}
	for i := range found {
		if first+i < len(s.statements) && comparePositions(s.statements[first+i].Position, block.End) < 0 {
			fallback = s.statements[first+i]
		}
		found[i] = fallback
	}
	return found
}

// source reads a file, which a block names by its package's import path.
func (bin *binary) source(name string) *source {
	if bin.sources[name] != nil {
		return bin.sources[name]
	}
	s := &source{path: name, importPath: path.Dir(name)}
	if dir := bin.dirs[s.importPath]; dir != "" {
		s.path = filepath.Join(dir, path.Base(name))
	}
	bin.sources[name] = s
	file := bin.syntax.File(s.path)
	if file.Err != nil {
		return s
	}
	for _, declaration := range file.Decls {
		function := "init"
		if declared, ok := declaration.(*ast.FuncDecl); ok {
			function = compiled.FunctionName(declared)
		}
		for _, st := range listedStatements(declaration) {
			at := file.Positions.PositionFor(st.Pos(), false)
			s.statements = append(s.statements, statement{
				gotest.Position{Line: at.Line, Column: at.Column}, compiled.SymbolName(s.importPath, function), file.Line(declaration.Pos()),
			})
		}
	}
	slices.SortFunc(s.statements, func(a, b statement) int { return comparePositions(a.Position, b.Position) })
	return s
}

// listedStatements are those that go tool cover counts: the ones in a list, and the if after an else.
func listedStatements(declaration ast.Decl) (statements []ast.Stmt) {
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.BlockStmt:
			statements = append(statements, node.List...)
		case *ast.CaseClause:
			statements = append(statements, node.Body...)
		case *ast.CommClause:
			statements = append(statements, node.Body...)
		case *ast.IfStmt:
			if next, chained := node.Else.(*ast.IfStmt); chained {
				statements = append(statements, next)
			}
		}
	}
	return slices.DeleteFunc(statements, func(st ast.Stmt) bool {
		_, isCase := st.(*ast.CaseClause)
		_, isComm := st.(*ast.CommClause)
		return isCase || isComm
	})
}

// hasCounters reports whether a function, named as in a profile, is in a file that has counters.
func (bin *binary) hasCounters(function, file string) bool {
	importPath, _ := compiled.SplitName(function)
	return strings.HasSuffix(file, ".go") && bin.dirs[importPath] != ""
}
