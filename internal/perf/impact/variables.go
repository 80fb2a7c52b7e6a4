package impact

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/algolab/algolab/internal/perf/compiled"
)

// access is what source may do with a package variable, or with the memory that it points to.
// It keeps tables that are only read, and sinks that are only written, from linking benchmarks.
type access uint8

const (
	read    access = 1 << iota
	written        // after initialisation
	aliased        // other variables may lead to the same memory

	unknown = read | written | aliased
)

// accesses is keyed by the variables' symbols.
type accesses map[string]access

func (a accesses) merge(other accesses) {
	for variable, how := range other {
		a[variable] |= how
	}
}

type checkedPackage struct {
	types    *types.Package
	accesses accesses
}

// check type-checks a package whose imports are checked already. The standard library is left out for speed,
// so its types are invalid here, and count as holding pointers.
func (s *side) check(p *compiled.Package) *checkedPackage {
	if checked := s.checked[p.ID]; checked != nil {
		return checked
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range p.Sources() {
		if file, _ := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution); file != nil { // it compiled
			files = append(files, file)
		}
	}
	imports := checkedImports{}
	for _, id := range p.Imports {
		if checked := s.checked[id]; checked != nil {
			imports[checked.types.Path()] = checked.types
		}
	}
	u := &usage{Info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}, stateless: s.stateless}
	config := types.Config{Importer: imports, FakeImportC: true, Error: func(error) {}}
	u.pkg, _ = config.Check(p.Path, positions, files, u.Info)
	s.checked[p.ID] = &checkedPackage{u.pkg, u.accessesIn(files)}
	return s.checked[p.ID]
}

type checkedImports map[string]*types.Package

func (c checkedImports) Import(path string) (*types.Package, error) {
	if c[path] == nil {
		return nil, errors.New("not checked")
	}
	return c[path], nil
}

// usage classifies the uses of variables in one package.
type usage struct {
	*types.Info
	pkg       *types.Package
	stateless map[types.Object]bool // variables whose first value cannot be written through
}

func (u *usage) accessesIn(files []*ast.File) accesses {
	for _, file := range files {
		u.findStateless(file)
	}
	found := accesses{}
	for _, file := range files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				if variable := u.packageVariable(name); variable != nil {
					found[compiled.SymbolName(variable.Pkg().Path(), variable.Name())] |= u.classify(variable, name, stack)
				}
			}
			return true
		})
	}
	return found
}

// findStateless notes the variables that are declared as a function literal or a sentinel error.
func (u *usage) findStateless(file *ast.File) {
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Names) != len(spec.Values) {
			continue
		}
		for i, value := range spec.Values {
			switch value := value.(type) {
			case *ast.FuncLit:
				u.stateless[u.Defs[spec.Names[i]]] = true
			case *ast.CallExpr:
				if callee := types.ExprString(value.Fun); callee == "errors.New" || callee == "fmt.Errorf" {
					u.stateless[u.Defs[spec.Names[i]]] = true
				}
			}
		}
	}
}

// packageVariable returns the package variable that a name uses, or nil.
func (u *usage) packageVariable(name *ast.Ident) types.Object {
	object := u.Uses[name]
	if _, declares := u.Defs[name]; object == nil && !declares {
		object = u.pkg.Scope().Lookup(name.Name) // the checker gave up on the expression
	}
	if variable, ok := object.(*types.Var); ok && variable.Pkg() != nil && variable.Parent() == variable.Pkg().Scope() {
		return variable
	}
	return nil
}

// classify says what one use does. The stack holds the nodes around it, the outermost first.
func (u *usage) classify(variable types.Object, name *ast.Ident, stack []ast.Node) access {
	var operand ast.Expr = name
	if qualified, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && qualified.Sel == name {
		operand, stack = qualified, stack[:len(stack)-1]
	}
	whole := operand
	for u.selectsPart(stack[len(stack)-1], operand) {
		operand, stack = stack[len(stack)-1].(ast.Expr), stack[:len(stack)-1]
	}

	reading := read
	if holdsPointers(variable.Type()) && !u.stateless[variable] {
		reading |= aliased
	}
	switch parent := stack[len(stack)-1]; {
	case assigns(parent, operand) && inInit(stack):
		return reading &^ read
	case assigns(parent, operand) && operand == whole:
		return written
	case assigns(parent, operand):
		return reading | written
	case takesAddress(parent, operand):
		return unknown
	case reading&aliased != 0 && holdsPointers(u.typeHandedOn(parent, operand)):
		return unknown
	}
	return reading
}

// selectsPart reports whether parent is an element or field of operand, or what it points to.
func (u *usage) selectsPart(parent ast.Node, operand ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.ParenExpr, *ast.StarExpr:
		return true
	case *ast.IndexExpr:
		return parent.X == operand
	case *ast.SelectorExpr:
		selection := u.Selections[parent]
		return selection != nil && selection.Kind() == types.FieldVal
	}
	return false
}

func assigns(parent ast.Node, operand ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, operand)
	case *ast.RangeStmt:
		return parent.X != operand
	case *ast.IncDecStmt:
		return true
	}
	return false
}

// takesAddress includes slicing and calling a method, which may do so.
func takesAddress(parent ast.Node, operand ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND || parent.Op == token.ARROW
	case *ast.SliceExpr:
		return parent.X == operand
	case *ast.SelectorExpr:
		return true
	}
	return false
}

// inInit reports whether the code runs only during initialisation.
func inInit(stack []ast.Node) bool {
	function, ok := stack[1].(*ast.FuncDecl)
	inClosure := slices.ContainsFunc(stack, func(node ast.Node) bool {
		_, ok := node.(*ast.FuncLit)
		return ok
	})
	return ok && function.Recv == nil && function.Name.Name == "init" && !inClosure
}

// typeHandedOn returns the type of what parent gets from operand and can keep.
func (u *usage) typeHandedOn(parent ast.Node, operand ast.Expr) types.Type {
	operandType := u.TypeOf(operand)
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return types.Typ[types.Bool]
	case *ast.CallExpr:
		if callee, ok := parent.Fun.(*ast.Ident); ok && u.Types[callee].IsBuiltin() && (callee.Name == "len" || callee.Name == "cap") {
			return types.Typ[types.Int]
		}
	case *ast.RangeStmt:
		if slice, ok := operandType.(*types.Slice); ok {
			return slice.Elem()
		}
	}
	return operandType
}

// holdsPointers reports whether memory can be written through a copy of a value. An unknown type may allow that.
func holdsPointers(t types.Type) bool {
	if t == nil {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid || t.Kind() == types.UnsafePointer
	case *types.Array:
		return holdsPointers(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if holdsPointers(field.Type()) {
				return true
			}
		}
		return false
	}
	return true
}
