package benchsource

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// declarations holds the declarations of some files by name: "helper", or "T.Method".
// All the files' packages share the names, so one name may have several declarations.
type declarations struct {
	code       map[string][]string
	refers     map[string]map[string]bool // ".Name" stands for what a selector may mean
	benchmarks map[string]bool
}

// sourceFile is a file with what its names mean.
type sourceFile struct {
	*File
	info *types.Info
}

// declarationsIn leaves out the files that do not parse, which the build reports.
func declarationsIn(files []*File) *declarations {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Err != nil })
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	packages := map[string][]*ast.File{}
	for _, file := range files {
		key := filepath.Join(filepath.Dir(file.Path), file.Name.Name)
		packages[key] = append(packages[key], file.File)
	}
	for key, syntax := range packages {
		// Without their imports the files never check, but the checker still tells which names are local.
		config := types.Config{Error: func(error) {}}
		_, _ = config.Check(key, files[0].Positions, syntax, info)
	}

	d := &declarations{code: map[string][]string{}, refers: map[string]map[string]bool{}, benchmarks: map[string]bool{}}
	for _, parsed := range files {
		file := sourceFile{parsed, info}
		for _, declaration := range file.Decls {
			switch declaration := declaration.(type) {
			case *ast.FuncDecl:
				d.addFunction(file, declaration)
			case *ast.GenDecl:
				d.addGroup(file, declaration)
			}
		}
	}
	for _, code := range d.code {
		slices.Sort(code) // a declaration may move to another file
	}
	return d
}

func (d *declarations) addFunction(file sourceFile, function *ast.FuncDecl) {
	name := function.Name.Name
	if benchmark, ok := BenchmarkName(function); ok {
		d.benchmarks[benchmark] = true
	}
	if receiver, _ := Receiver(function); receiver != "" {
		name = receiver + "." + name
		d.refer(receiver, name) // an interface may call any method of a type
		if !file.declaresReceiver(function) {
			d.refer("."+function.Name.Name, name)
		}
	}
	d.add(file, name, "", function.Doc, function)
}

// declaresReceiver reports whether a method's type is from the files that were read, where no value of it can be had without naming it.
func (f sourceFile) declaresReceiver(method *ast.FuncDecl) bool {
	receiver, _ := Receiver(method)
	object := f.info.Defs[method.Name]
	return object != nil && object.Pkg().Scope().Lookup(receiver) != nil
}

func (d *declarations) addGroup(file sourceFile, group *ast.GenDecl) {
	var repeated *ast.ValueSpec // what a constant without a value repeats
	for index, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			d.add(file, spec.Name.Name, "", nil, spec)
		case *ast.ValueSpec:
			if len(spec.Values) > 0 || group.Tok == token.VAR || repeated == nil {
				repeated = spec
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
				if group.Tok == token.VAR && RunsCode(spec) {
					d.refer(computedVariables, name.Name)
				}
				if name.Name != "_" {
					d.add(file, name.Name, prefix, doc, repeated)
				} else if group.Tok == token.VAR && spec.Type == nil {
					d.add(file, "init", prefix, doc, spec) // it is there for its side effect
				}
			}
		}
	}
}

// computedVariables is no name of Go's. It refers to the variables whose values run code at start-up.
const computedVariables = "var init"

// RunsCode reports whether working out a variable's value may call anything. A conversion looks like a call, and counts as one.
func RunsCode(spec *ast.ValueSpec) (calls bool) {
	ast.Inspect(spec, func(node ast.Node) bool {
		_, isCall := node.(*ast.CallExpr)
		_, isFunction := node.(*ast.FuncLit)
		calls = calls || isCall
		return !isFunction
	})
	return calls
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
func (d *declarations) add(file sourceFile, name, prefix string, doc *ast.CommentGroup, declaration ast.Node) {
	code := prefix + file.NodeCode(doc, declaration)
	selected := map[*ast.Ident]bool{}
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selected[node.Sel] = true
			d.refer(name, "."+node.Sel.Name)
			if imported := file.importOf(node.X); imported != "" {
				code += fmt.Sprintln(imported)
				d.refer(name, node.Sel.Name) // as declared in export_test.go
			}
		case *ast.Ident:
			if !selected[node] && !file.isLocal(node) {
				d.refer(name, node.Name)
			}
		}
	}
	d.code[name] = append(d.code[name], code)
}

func (d *declarations) refer(from, to string) {
	if d.refers[from] == nil {
		d.refers[from] = map[string]bool{}
	}
	d.refers[from][to] = true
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
