package impact

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// startUpSymbols returns the roots of what runs before every benchmark, and of what C or a linkname can call at any time.
func startUpSymbols(b *binary, c *comparison, uses *indirectUses) []string {
	roots := []string{compiled.SymbolName(b.path, "TestMain"), compiled.SymbolName(b.path+"_test", "TestMain")}
	roots = append(roots, uses.linknames...)
	for _, p := range []*program{c.old, c.new} {
		for name := range p.symbols {
			if strings.HasSuffix(name, "..inittask") || strings.HasPrefix(name, "_cgoexp_") {
				roots = append(roots, name)
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// compareStartUp returns a reason for all of a binary's benchmarks, or "".
func (z *analyzer) compareStartUp(b *binary, c *comparison, roots []string, edits []*edit) string {
	if d := c.firstDifference(roots); d != nil {
		return fmt.Sprintf("the code that runs at start-up reaches %s, which changed", d.culprit(b, edits))
	}
	before, after := c.old.initOrder(), c.new.initOrder()
	before = slices.DeleteFunc(before, func(path string) bool { return !slices.Contains(after, path) })
	after = slices.DeleteFunc(after, func(path string) bool { return !slices.Contains(before, path) })
	for i := range after {
		if before[i] != after[i] {
			return fmt.Sprintf("%s is now initialised before %s", after[i], before[i])
		}
	}
	return ""
}

// initOrder returns the import paths of the packages outside the standard library that run code at start-up.
// As the language has it, the next one is always the first by path whose imports are done.
func (p *program) initOrder() (order []string) {
	waiting := slices.SortedFunc(slices.Values(p.packages), func(a, b *compiled.Package) int { return strings.Compare(a.Path, b.Path) })
	done := map[string]bool{}
	isWaiting := func(id string) bool { return !done[id] && p.side.Graph[id] != nil }
	for len(waiting) > 0 {
		i := max(0, slices.IndexFunc(waiting, func(next *compiled.Package) bool { return !slices.ContainsFunc(next.Imports, isWaiting) }))
		next := waiting[i]
		done[next.ID], waiting = true, slices.Delete(waiting, i, i+1)
		if !next.Standard && slices.ContainsFunc(p.side.Syntax.Files(next.Sources()), runsAtStartUp) {
			order = append(order, next.Path)
		}
	}
	return order
}

func runsAtStartUp(file *benchsource.File) bool {
	isInit := func(function *ast.FuncDecl) bool { return function.Name.Name == "init" }
	isComputed := func(spec *ast.ValueSpec) bool { return benchsource.RunsCode(spec) && !isStateless(spec.Values[0]) }
	return slices.ContainsFunc(file.Functions(), isInit) || slices.ContainsFunc(variablesOf(file), isComputed)
}

// variablesOf returns the declarations of package variables that have a value.
func variablesOf(file *benchsource.File) (specs []*ast.ValueSpec) {
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR {
			for _, spec := range group.Specs {
				if spec := spec.(*ast.ValueSpec); len(spec.Values) > 0 {
					specs = append(specs, spec)
				}
			}
		}
	}
	return specs
}

// withoutStores returns the function that sets a package's variables, less the functions that it merely puts in a table.
// Those do not run at start-up, so they are reached only through the table's variable.
func (p *program) withoutStores(initialiser *compiled.Symbol, files []*benchsource.File, path string) *compiled.Symbol {
	// tables has, for each line of a declaration, the variable that it fills. That is "" where anything else may happen.
	tables := map[compiled.Position]string{}
	used := namedByVariables(files)
	for _, file := range files {
		for _, spec := range variablesOf(file) {
			isTable := len(spec.Names) == 1 && !benchsource.RunsCode(spec) && !used[spec.Names[0].Name]
			for line := file.Line(spec.Pos()); line <= file.Line(spec.End()); line++ {
				at := compiled.Position{File: filepath.ToSlash(file.Path), Line: line}
				if _, isShared := tables[at]; isTable && !isShared {
					tables[at] = compiled.SymbolName(path, spec.Names[0].Name)
				} else {
					tables[at] = ""
				}
			}
		}
	}
	rest := *initialiser
	rest.References = nil
	for i, at := range initialiser.ReferencePositions() {
		reference, table := initialiser.References[i], tables[at]
		if table != "" && (reference.Name == table || strings.HasSuffix(reference.Name, "·f") || strings.Contains(reference.Name, "..stmp_")) {
			p.stored[table] = append(p.stored[table], reference)
		} else {
			rest.References = append(rest.References, reference)
		}
	}
	return &rest
}

// namedByVariables returns the names that variables' values mention, directly or through functions.
// The compiler may hand such a variable's value on in a register, which leaves no reference to it.
func namedByVariables(files []*benchsource.File) map[string]bool {
	functions := map[string][]ast.Node{}
	var pending []ast.Node
	for _, file := range files {
		for _, function := range file.Functions() {
			functions[function.Name.Name] = append(functions[function.Name.Name], function)
		}
		for _, spec := range variablesOf(file) {
			for _, value := range spec.Values {
				pending = append(pending, value)
			}
		}
	}
	named := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		for node := range ast.Preorder(pending[0]) {
			if name, ok := node.(*ast.Ident); ok && !named[name.Name] {
				named[name.Name], pending = true, append(pending, functions[name.Name]...)
			}
		}
	}
	return named
}
