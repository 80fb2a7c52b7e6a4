package impact

import (
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// Function is a function or method on the new side.
type Function struct {
	Package       string // import path
	Name          string // "p.F", "p.T.M" or "p.(*T).M"
	File          string // slash path from the root
	Line, EndLine int
}

// edit is a function whose source is new or differs.
type edit struct {
	Function
	symbol        string
	compiledFrom  string // the file as the compiler names it
	compilesAlike bool   // known only if some binary lists its symbol
	reachedAlike  bool   // if something reaches its code and compiles as before, as after a renaming
}

// editedFunctions compares the functions of the changed files, so one that moves between them is no edit.
func (z *analyzer) editedFunctions() []*edit {
	files := slices.DeleteFunc(slices.Clone(z.changedFiles), func(file string) bool {
		return path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go")
	})
	type folderCode struct{ folder, code string }
	existed := map[folderCode]bool{}
	for _, file := range files {
		for _, function := range z.old.readFunctions(file) {
			existed[folderCode{path.Dir(file), function.code}] = true
		}
	}

	owners := z.new.packagesByFile()
	unknown := func(file string) bool { return owners[file] == nil }
	var edits []*edit
	for _, file := range slices.DeleteFunc(files, unknown) {
		p := owners[file]
		for _, function := range z.new.readFunctions(file) {
			if existed[folderCode{path.Dir(file), function.code}] {
				continue
			}
			edits = append(edits, &edit{
				Function:     Function{p.Path, p.Name + "." + function.name, file, function.line, function.endLine},
				symbol:       compiled.SymbolName(p.Path, function.name),
				compiledFrom: filepath.ToSlash(filepath.Join(p.Dir, path.Base(file))),
			})
		}
	}
	return edits
}

// packagesByFile indexes the repository's own Go files. A vendored package has a version.
func (s *side) packagesByFile() map[string]*compiled.Package {
	owners := map[string]*compiled.Package{}
	for _, p := range s.Graph {
		if p.Standard || p.Version != "" {
			continue
		}
		for _, source := range p.Sources() {
			if file, ok := s.fromRoot(source); ok {
				owners[file] = p
			}
		}
	}
	return owners
}

type functionSource struct {
	name, code    string
	line, endLine int
}

// readFunctions returns none for a file that is not on this side, or is not valid Go.
func (s *side) readFunctions(slashPath string) (functions []functionSource) {
	file := s.Syntax.File(filepath.Join(s.Root, filepath.FromSlash(slashPath)))
	if file.Err != nil {
		return nil
	}
	for _, function := range slices.DeleteFunc(file.Functions(), neverRuns) {
		functions = append(functions, functionSource{
			compiled.FunctionName(function), file.NodeCode(function.Doc, function), file.Line(function.Pos()), file.Line(function.End()),
		})
	}
	return functions
}

// neverRuns reports whether a declaration has no statements that anything could execute.
func neverRuns(function *ast.FuncDecl) bool {
	return function.Body == nil || function.Name.Name == "_"
}

// compareCode compares the function with its closures and literals, but not with the functions and variables that it uses.
func (e *edit) compareCode(c *comparison) {
	if c.new.symbols[e.symbol] == nil || strings.HasSuffix(e.symbol, ".init") { // init functions go by numbers
		return
	}
	_, d := c.walk([]string{e.symbol}, func(p symbolPair) bool {
		own := p.new == e.symbol || strings.HasPrefix(p.new, e.symbol+".") || strings.HasPrefix(p.new, e.symbol+"-")
		return own || p.old != p.new || !c.new.isDeclared(p.new)
	})
	e.compilesAlike = d == nil
}

// markReachedAlike follows the walks of a comparison.
func markReachedAlike(c *comparison, edits []*edit) {
	byFile := map[string][]*edit{}
	for _, e := range edits {
		if !e.reachedAlike {
			byFile[e.compiledFrom] = append(byFile[e.compiledFrom], e)
		}
	}
	if len(byFile) == 0 {
		return
	}
	for p := range c.same {
		for _, symbol := range c.new.symbols[p.new] {
			for position := range symbol.Positions() {
				for _, e := range byFile[position.File] {
					e.reachedAlike = e.reachedAlike || e.holds(position)
				}
			}
		}
	}
}

func (e *edit) holds(position compiled.Position) bool {
	return position.File == e.compiledFrom && e.Line <= position.Line && position.Line <= e.EndLine
}

// mayRun reports whether a benchmark of the binary, or its start-up, leads to a function. Without symbols, any that it links may run.
func (b *binary) mayRun(e *edit) bool {
	if b.reach == nil {
		return b.reasonForAll != "" && findPackage(b.packages.New, e.Package) != nil
	}
	return b.listed[e.Package] && (b.reach.holdsCodeOf(e) || b.reach.declarations()[declarationOf(e.symbol)])
}
