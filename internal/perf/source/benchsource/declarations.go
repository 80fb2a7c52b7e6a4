package benchsource

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
)

// testFiles holds the declarations of a package's test files by name: "helper", or "T.Method".
// The package and its external tests share the names, so one name may have several declarations.
type testFiles struct {
	code       map[string][]string
	refers     map[string]map[string]bool // ".Name" stands for what a selector may mean
	benchmarks map[string]bool
	variables  map[string]bool
}

// sourceFile is a parsed file.
type sourceFile struct {
	*ast.File
	positions *token.FileSet
	source    []byte
	info      *types.Info
}

func readTestFiles(paths []string) (*testFiles, error) {
	positions := token.NewFileSet()
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	var files []sourceFile
	packages := map[string][]*ast.File{}
	for _, name := range paths {
		source, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(positions, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, sourceFile{file, positions, source, info})
		packages[file.Name.Name] = append(packages[file.Name.Name], file)
	}
	for name, syntax := range packages {
		// Test files alone never check, but the checker still tells which names are local.
		config := types.Config{Error: func(error) {}}
		_, _ = config.Check(name, positions, syntax, info)
	}

	t := &testFiles{code: map[string][]string{}, refers: map[string]map[string]bool{}, benchmarks: map[string]bool{}, variables: map[string]bool{}}
	for _, file := range files {
		for _, declaration := range file.Decls {
			switch declaration := declaration.(type) {
			case *ast.FuncDecl:
				t.addFunction(file, declaration)
			case *ast.GenDecl:
				t.addGroup(file, declaration)
			}
		}
	}
	for _, code := range t.code {
		slices.Sort(code) // a declaration may move to another file
	}
	return t, nil
}

func (t *testFiles) addFunction(file sourceFile, function *ast.FuncDecl) {
	name := function.Name.Name
	if benchmark, ok := BenchmarkName(function); ok {
		t.benchmarks[benchmark] = true
	}
	if receiver, _ := Receiver(function); receiver != "" {
		name = receiver + "." + name
		t.refer(receiver, name) // an interface may call any method of a type
		if !file.declaresReceiver(function) {
			t.refer("."+function.Name.Name, name)
		}
	}
	t.add(file, name, "", function.Doc, function)
}

// declaresReceiver reports whether a method's type is from a test file, where no value of it can be had without naming it.
func (f sourceFile) declaresReceiver(method *ast.FuncDecl) bool {
	receiver, _ := Receiver(method)
	object := f.info.Defs[method.Name]
	return object != nil && object.Pkg().Scope().Lookup(receiver) != nil
}

func (t *testFiles) addGroup(file sourceFile, group *ast.GenDecl) {
	var repeated *ast.ValueSpec // what a constant without a value repeats
	for index, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			t.add(file, spec.Name.Name, "", nil, spec)
		case *ast.ValueSpec:
			if len(spec.Values) > 0 || group.Tok == token.VAR || repeated == nil {
				repeated = spec
			}
			for _, name := range spec.Names {
				t.variables[name.Name] = group.Tok == token.VAR && name.Name != "_"
			}
			prefix := group.Tok.String()
			if usesIota(repeated) {
				prefix += strconv.Itoa(index)
			}
			doc := spec.Doc
			if !group.Lparen.IsValid() {
				doc = group.Doc
			}
			if repeated != spec {
				doc = nil
			}
			for _, name := range spec.Names {
				if name.Name != "_" {
					t.add(file, name.Name, prefix, doc, repeated)
				} else if group.Tok == token.VAR && spec.Type == nil {
					t.add(file, "init", prefix, doc, spec) // it is there for its side effect
				}
			}
		}
	}
}

func usesIota(spec *ast.ValueSpec) bool {
	for node := range ast.Preorder(spec) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "iota" {
			return true
		}
	}
	return false
}

// add records one declaration and what it refers to.
func (t *testFiles) add(file sourceFile, name, prefix string, doc *ast.CommentGroup, declaration ast.Node) {
	code := prefix + NodeCode(file.positions, file.source, doc, declaration)
	selected := map[*ast.Ident]bool{}
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selected[node.Sel] = true
			t.refer(name, "."+node.Sel.Name)
			if imported := file.importOf(node.X); imported != "" {
				code += fmt.Sprintln(imported)
				t.refer(name, node.Sel.Name) // as declared in export_test.go
			}
		case *ast.Ident:
			if !selected[node] && !file.isLocal(node) {
				t.refer(name, node.Name)
			}
		}
	}
	t.code[name] = append(t.code[name], code)
}

func (t *testFiles) refer(from, to string) {
	if t.refers[from] == nil {
		t.refers[from] = map[string]bool{}
	}
	t.refers[from][to] = true
}

// isLocal reports whether a name is known to mean something other than a declaration of the package.
func (f sourceFile) isLocal(name *ast.Ident) bool {
	object := f.info.Uses[name]
	if object == nil {
		object = f.info.Defs[name]
	}
	return object != nil && object.Pkg() != nil && object.Parent() != object.Pkg().Scope()
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// importOf returns the path of the import that a qualifier names, or "".
// One that names nothing known is taken for an import whose name is not that of its folder.
func (f sourceFile) importOf(qualifier ast.Expr) string {
	name, ok := qualifier.(*ast.Ident)
	if !ok {
		return ""
	}
	switch object := f.info.Uses[name].(type) {
	case *types.PkgName:
		return object.Imported().Path()
	case nil:
		for _, spec := range f.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if path.Base(majorVersion.ReplaceAllString(imported, "")) == name.Name {
				return imported
			}
		}
		return name.Name
	}
	return ""
}
