package impact

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/algolab/algolab/internal/perf/source/compiled"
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
	mentions
}

// check type-checks a package whose imports are checked already. The standard library is left out for speed,
// so its types are invalid here, and count as holding pointers.
func (s *side) check(p *compiled.Package) *checkedPackage {
	if checked := s.checked[p.ID]; checked != nil {
		return checked
	}
	parsed := s.Syntax.Files(p.Sources())
	positions := token.NewFileSet()
	var files []*ast.File
	for _, file := range parsed {
		positions, files = file.Positions, append(files, file.File)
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
		Instances:  map[*ast.Ident]types.Instance{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}, stateless: s.stateless, writesThrough: s.writesThrough}
	config := types.Config{Importer: imports, FakeImportC: true, Error: func(error) {}}
	u.pkg, _ = config.Check(p.Path, positions, files, u.Info)
	s.checked[p.ID] = &checkedPackage{u.pkg, u.accessesIn(files), u.mentionsIn(parsed)}
	return s.checked[p.ID]
}

type checkedImports map[string]*types.Package

func (c checkedImports) Import(path string) (*types.Package, error) {
	if c[path] == nil {
		return nil, errors.New("not checked")
	}
	return c[path], nil
}

// usage classifies the uses of variables in one package. Its maps are shared with the packages checked before it.
type usage struct {
	*types.Info
	pkg           *types.Package
	stateless     map[*types.Var]bool // nothing can be written through their first value
	writesThrough map[*types.Var]bool // parameters and locals through which what they point to may be written
}

func (u *usage) accessesIn(files []*ast.File) accesses {
	for _, file := range files {
		u.readDeclarations(file)
	}
	var global, local []use
	for _, file := range files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			switch variable := u.usedVariable(node); {
			case variable == nil || variable.IsField():
			case variable.Kind() == types.PackageVar:
				global = append(global, u.classify(variable, node.(*ast.Ident), stack))
			default:
				local = append(local, u.classify(variable, node.(*ast.Ident), stack))
			}
			return true
		})
	}
	for grew := true; grew; {
		grew = false
		for _, use := range local {
			if !u.writesThrough[use.variable] && u.outcome(use)&written != 0 {
				u.writesThrough[use.variable], grew = true, true
			}
		}
	}
	found := accesses{}
	for _, use := range global {
		found[compiled.SymbolName(use.variable.Pkg().Path(), use.variable.Name())] |= u.outcome(use)
	}
	return found
}

// outcome adds to a use what is done with the copy that it makes.
func (u *usage) outcome(use use) access {
	if use.copiedTo != nil && (u.writesThrough[use.copiedTo] || use.copiedTo.Kind() == types.ResultVar) {
		return unknown
	}
	return use.access
}

// readDeclarations notes the variables that are declared as a function literal or a sentinel error,
// and the parameters of functions that are written elsewhere.
func (u *usage) readDeclarations(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if function, ok := u.Defs[node.Name].(*types.Func); ok && node.Body == nil {
				for parameter := range function.Signature().Params().Variables() {
					u.writesThrough[parameter] = true
				}
			}
		case *ast.ValueSpec:
			if variable, ok := u.Defs[node.Names[0]].(*types.Var); ok && len(node.Values) > 0 {
				u.stateless[variable] = variable.Kind() == types.PackageVar && isStateless(node.Values[0])
			}
		}
	}
}

func isStateless(value ast.Expr) bool {
	if call, ok := value.(*ast.CallExpr); ok {
		callee := types.ExprString(call.Fun)
		return callee == "errors.New" || callee == "fmt.Errorf"
	}
	_, isFunction := value.(*ast.FuncLit)
	return isFunction
}

// usedVariable returns the variable that a node names, unless it declares it.
func (u *usage) usedVariable(node ast.Node) *types.Var {
	name, ok := node.(*ast.Ident)
	if !ok {
		return nil
	}
	object := u.Uses[name]
	if _, declares := u.Defs[name]; object == nil && !declares { // the checker gave up on the expression
		if scope := u.pkg.Scope().Innermost(name.Pos()); scope != nil {
			_, object = scope.LookupParent(name.Name, name.Pos())
		}
	}
	variable, _ := object.(*types.Var)
	return variable
}
