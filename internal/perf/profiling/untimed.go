package profiling

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/flame"
)

// dropUntimed removes the samples that the benchmark's timer plainly did not cover: those of
// the test harness, and those under lines where the source has the timer stopped. The latter
// may grow with the operations, so comparing two runs would not find them.
func dropUntimed(ctx context.Context, dir string, profiles ...*profile.Profile) {
	var files []string
	for _, p := range profiles {
		for _, function := range p.Function {
			if strings.HasSuffix(function.Filename, "_test.go") {
				files = append(files, function.Filename)
			}
		}
	}
	spans := map[string][]span{}
	for file, path := range flame.Locate(ctx, files, dir) {
		spans[file] = untimedSpans(path)
	}
	isUntimed := func(line profile.Line) bool {
		return slices.ContainsFunc(spans[line.Function.Filename], func(s span) bool { return s.covers(line) })
	}
	for _, p := range profiles {
		p.Sample = slices.DeleteFunc(p.Sample, func(sample *profile.Sample) bool {
			return isHarness(flame.Stack(sample)) || slices.ContainsFunc(sample.Location, func(l *profile.Location) bool {
				return slices.ContainsFunc(l.Line, isUntimed)
			})
		})
	}
}

// harnessFunctions never have timed code under them: each benchmark runs on a goroutine of its own.
var harnessFunctions = []string{
	"runtime.main", "testing.(*B).Run", "testing.(*B).RunParallel",
	"testing.(*B).StartTimer", "testing.(*B).StopTimer", "testing.(*B).ResetTimer",
}

func isHarness(stack []string) bool {
	// Package testing collects garbage before each run.
	caller := slices.Index(stack, "runtime.GC") + 1
	if caller > 0 && caller < len(stack) && stack[caller] == "testing.(*B).runN" {
		return true
	}
	return IsProfiler(stack) || slices.ContainsFunc(stack, func(function string) bool { return slices.Contains(harnessFunctions, function) })
}

// A span is the lines strictly between two of a function.
type span struct{ functionLine, after, before int }

// covers leaves out a function that is declared within the span, since timed code may call it.
func (s span) covers(line profile.Line) bool {
	return int(line.Function.StartLine) == s.functionLine && s.after < int(line.Line) && int(line.Line) < s.before
}

// untimedSpans returns none for a file that cannot be read.
func untimedSpans(path string) (spans []span) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for node := range ast.Preorder(syntax) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				spans = append(spans, spansOf(positions, node.Type, node.Body)...)
			}
		case *ast.FuncLit:
			spans = append(spans, spansOf(positions, node.Type, node.Body)...)
		}
	}
	return spans
}

// spansOf finds where the timer is off, whichever branches are taken:
//   - before and after a "for b.Loop()"
//   - before a ResetTimer of the function's own block
//   - from a StopTimer to the next StartTimer within its block
//   - after a last StopTimer of the function's own block, unless a helper may undo it
func spansOf(positions *token.FileSet, function *ast.FuncType, body *ast.BlockStmt) (spans []span) {
	b := benchmarkOf(function)
	lineOf := func(at token.Pos) int { return positions.Position(at).Line }
	add := func(after, before token.Pos) {
		spans = append(spans, span{lineOf(function.Pos()), lineOf(after), lineOf(before)})
	}
	ast.Inspect(body, func(node ast.Node) bool {
		if block, ok := node.(*ast.BlockStmt); ok {
			for i, statement := range block.List {
				switch method := timerCall(statement, b); {
				case method == "ResetTimer" && block == body:
					add(function.Pos(), statement.Pos())
				case isLoop(statement, b):
					add(function.Pos(), statement.Pos())
					add(statement.End(), block.End())
				case method == "StopTimer":
					if restart := firstRestart(block.List[i+1:], b); restart.IsValid() {
						add(statement.Pos(), restart)
					} else if block == body && !passesOn(block.List[i+1:], b) {
						add(statement.Pos(), body.End())
					}
				}
			}
		}
		_, isAnotherFunction := node.(*ast.FuncLit)
		return !isAnotherFunction
	})
	return spans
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
