package profiling

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
)

// A testFunction is a function of a test file that takes a *testing.B.
type testFunction struct {
	path        string
	name        string // its own, or for a literal that of the function around it
	first, last int    // its lines
	loop        int    // the line of its "for b.Loop()", or 0
	untimed     []span
}

// A span is the lines strictly between two others.
type span struct{ after, before int }

func (s span) covers(line int) bool { return s.after < line && line < s.before }

// testFunctionsIn skips a file that cannot be parsed, since comparing two runs finds most set-up too.
func testFunctionsIn(files []*benchsource.File) (functions []testFunction) {
	for _, file := range files {
		if file.Err == nil {
			functions = append(functions, readTestFile(file)...)
		}
	}
	return functions
}

func readTestFile(file *benchsource.File) (functions []testFunction) {
	lineOf := func(at token.Pos) int { return file.Positions.Position(at).Line }
	name := ""
	add := func(signature *ast.FuncType, body *ast.BlockStmt) {
		if b := benchmarkOf(signature); b != "" && body != nil {
			function := testFunction{path: file.Path, name: name, first: lineOf(signature.Pos()), last: lineOf(body.End())}
			function.findUntimed(body, b, lineOf)
			functions = append(functions, function)
		}
	}
	for node := range ast.Preorder(file.File) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			name = node.Name.Name
			add(node.Type, node.Body)
		case *ast.FuncLit:
			add(node.Type, node.Body)
		}
	}
	return functions
}

// findUntimed finds where the timer of the benchmark b is off, whichever branches are taken:
//   - all through a parent of sub-benchmarks
//   - before and after a "for b.Loop()"
//   - before a ResetTimer of the function's own block
//   - from a StopTimer to the next StartTimer within its block
//   - after a last StopTimer of the function's own block, unless a helper may undo it
//
// A function literal in such lines is another function, and timed code may call it.
func (f *testFunction) findUntimed(body *ast.BlockStmt, b string, lineOf func(token.Pos) int) {
	add := func(after, before token.Pos) { f.untimed = append(f.untimed, span{lineOf(after), lineOf(before)}) }
	if isParent(body, b) {
		add(body.Pos(), body.End())
	}
	ast.Inspect(body, func(node ast.Node) bool {
		block, isBlock := node.(*ast.BlockStmt)
		if !isBlock {
			_, isAnotherFunction := node.(*ast.FuncLit)
			return !isAnotherFunction
		}
		for i, statement := range block.List {
			method, rest := timerCall(statement, b), block.List[i+1:]
			switch {
			case isLoop(statement, b):
				f.loop = lineOf(statement.Pos())
				add(block.Pos(), statement.Pos())
				add(statement.End(), block.End())
			case method == "ResetTimer" && block == body:
				add(body.Pos(), statement.Pos())
			case method == "StopTimer" && firstRestart(rest, b).IsValid():
				add(statement.Pos(), firstRestart(rest, b))
			case method == "StopTimer" && block == body && !passesOn(rest, b):
				add(statement.Pos(), body.End())
			}
		}
		return true
	})
}

// timerCall returns "M" for a statement or an expression benchmark.M(), and else "".
func timerCall(node ast.Node, benchmark string) string {
	if statement, ok := node.(*ast.ExprStmt); ok {
		node = statement.X
	}
	if call, ok := node.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && types.ExprString(method.X) == benchmark {
			return method.Sel.Name
		}
	}
	return ""
}

// isParent reports whether a function runs sub-benchmarks, and could not be timing anything itself.
func isParent(body *ast.BlockStmt, benchmark string) bool {
	runs, mayTime := false, false
	ast.Inspect(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return benchmarkOf(node.Type) == ""
		case *ast.SelectorExpr:
			if types.ExprString(node.X) == benchmark {
				runs = runs || node.Sel.Name == "Run"
				mayTime = mayTime || slices.Contains([]string{"N", "Loop", "RunParallel"}, node.Sel.Name)
				return false
			}
		case *ast.Ident: // it is handed on
			mayTime = mayTime || node.Name == benchmark
		}
		return true
	})
	return runs && !mayTime
}

func isLoop(statement ast.Stmt, benchmark string) bool {
	loop, ok := statement.(*ast.ForStmt)
	return ok && timerCall(loop.Cond, benchmark) == "Loop"
}

// benchmarkOf returns the name of a function's *testing.B, or "" if it takes none.
func benchmarkOf(function *ast.FuncType) string {
	for _, parameter := range function.Params.List {
		if types.ExprString(parameter.Type) == "*testing.B" && len(parameter.Names) > 0 {
			return parameter.Names[0].Name
		}
	}
	return ""
}

// firstRestart returns where the timer is first started again, or token.NoPos.
func firstRestart(statements []ast.Stmt, benchmark string) token.Pos {
	for _, statement := range statements {
		for node := range ast.Preorder(statement) {
			if timerCall(node, benchmark) == "StartTimer" {
				return node.Pos()
			}
		}
	}
	return token.NoPos
}

// passesOn reports whether the statements hand the benchmark to any function.
func passesOn(statements []ast.Stmt, benchmark string) bool {
	isBenchmark := func(argument ast.Expr) bool { return types.ExprString(argument) == benchmark }
	for node := range ast.Preorder(&ast.BlockStmt{List: statements}) {
		if call, ok := node.(*ast.CallExpr); ok && slices.ContainsFunc(call.Args, isBenchmark) {
			return true
		}
	}
	return false
}
