package benchsource

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// Functions returns the benchmarks that test files declare, named without "Benchmark". It passes over what cannot be parsed.
func Functions(files []string) (names []string) {
	for _, function := range benchmarksIn(files) {
		name, _ := BenchmarkName(function)
		names = append(names, name)
	}
	return names
}

// IgnoreN returns the benchmarks that cannot know how many iterations to run:
// they use their *testing.B for nothing that tells them, and hand it to no one.
func IgnoreN(files []string) map[string]bool {
	ignoring := map[string]bool{}
	for _, function := range benchmarksIn(files) {
		name, _ := BenchmarkName(function)
		ignoring[name] = !mayUseN(function)
	}
	return ignoring
}

func benchmarksIn(files []string) (functions []*ast.FuncDecl) {
	for _, path := range files {
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution) // the build reports the error
		if file == nil {
			continue
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				if _, isBenchmark := BenchmarkName(function); isBenchmark {
					functions = append(functions, function)
				}
			}
		}
	}
	return functions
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
