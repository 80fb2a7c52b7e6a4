package benchsource

import (
	"go/ast"
	"slices"
)

// Functions returns the benchmarks that test files declare, named without "Benchmark". It passes over what cannot be parsed.
func Functions(files []*File) (names []string) {
	for _, function := range benchmarksIn(files) {
		name, _ := BenchmarkName(function)
		names = append(names, name)
	}
	return names
}

// IgnoreN returns the benchmarks that cannot know how many iterations to run:
// they use their *testing.B for nothing that tells them, and hand it to no one.
func IgnoreN(files []*File) map[string]bool {
	ignoring := map[string]bool{}
	for _, function := range benchmarksIn(files) {
		name, _ := BenchmarkName(function)
		ignoring[name] = !mayUseN(function)
	}
	return ignoring
}

func benchmarksIn(files []*File) (benchmarks []*ast.FuncDecl) {
	for _, file := range files {
		for _, function := range file.Functions() {
			if _, isBenchmark := BenchmarkName(function); isBenchmark {
				benchmarks = append(benchmarks, function)
			}
		}
	}
	return benchmarks
}

func mayUseN(function *ast.FuncDecl) (may bool) {
	parameters := function.Type.Params.List
	if function.Body == nil || len(parameters) != 1 {
		return true
	}
	isB := func(node ast.Node) bool {
		identifier, ok := node.(*ast.Ident)
		return ok && len(parameters[0].Names) == 1 && identifier.Name == parameters[0].Names[0].Name
	}
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok && isB(selector.X) {
			may = may || slices.Contains([]string{"N", "Loop", "Run", "RunParallel"}, selector.Sel.Name)
			return false
		}
		may = may || isB(node)
		return true
	})
	return may
}
