package impact

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

type benchmark struct {
	name   string // without "Benchmark"
	symbol string
}

// findBenchmarks returns the benchmarks of a test binary in the order in which they run: external tests come last.
func findBenchmarks(path string, packages []*compiled.Package) ([]benchmark, error) {
	var benchmarks []benchmark
	for _, wanted := range []string{path, path + "_test"} {
		p := findPackage(packages, wanted)
		if p == nil {
			continue
		}
		for _, name := range p.Sources() {
			if !strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				return benchmarks, err
			}
			for _, function := range functionsOf(file) {
				if short, ok := benchsource.BenchmarkName(function); ok {
					benchmarks = append(benchmarks, benchmark{short, compiled.SymbolName(p.Path, function.Name.Name)})
				}
			}
		}
	}
	return benchmarks, nil
}

func findPackage(packages []*compiled.Package, path string) *compiled.Package {
	for _, p := range packages {
		if p.Path == path {
			return p
		}
	}
	return nil
}

func functionsOf(file *ast.File) []*ast.FuncDecl {
	var functions []*ast.FuncDecl
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			functions = append(functions, function)
		}
	}
	return functions
}
