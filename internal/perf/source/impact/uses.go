package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// use is one mention of a variable.
type use struct {
	variable *types.Var
	access   access
	copiedTo *types.Var // the parameter or local that gets pointers from it
}

// classify says what one use does. The stack holds the nodes around it, the outermost first.
func (u *usage) classify(variable *types.Var, name *ast.Ident, stack []ast.Node) use {
	var operand ast.Expr = name
	if qualified, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && qualified.Sel == name {
		operand, stack = qualified, stack[:len(stack)-1]
	}
	whole := operand
	for u.selectsPart(stack[len(stack)-1], operand) {
		operand, stack = stack[len(stack)-1].(ast.Expr), stack[:len(stack)-1]
	}

	result := use{variable: variable, access: read}
	if holdsPointers(variable.Type()) && !u.stateless[variable] {
		result.access |= aliased
	}
	isGlobal := variable.Kind() == types.PackageVar
	switch parent := stack[len(stack)-1]; {
	case assigns(parent, operand) && isGlobal && inInit(stack):
		result.access &^= read
	case assigns(parent, operand) && operand != whole:
		result.access |= written
	case assigns(parent, operand) && isGlobal:
		result.access = written
	case assigns(parent, operand): // a local now points elsewhere
	case takesAddress(parent, operand):
		result.access = unknown
	case result.access&aliased != 0 && holdsPointers(u.typeHandedOn(parent, operand)):
		if result.copiedTo = u.destination(parent, operand); result.copiedTo == nil {
			result.access = unknown
		}
	}
	return result
}

// selectsPart reports whether parent is an element, field or subslice of operand, or what it points to.
func (u *usage) selectsPart(parent ast.Node, operand ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.ParenExpr, *ast.StarExpr:
		return true
	case *ast.IndexExpr:
		return parent.X == operand
	case *ast.SliceExpr:
		_, ofArray := u.underlying(operand).(*types.Array)
		return parent.X == operand && !ofArray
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

// takesAddress includes slicing an array and calling a method, which may do so.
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

// underlying returns the invalid type for an expression that was not checked.
func (u *usage) underlying(expression ast.Expr) types.Type {
	if t := u.TypeOf(expression); t != nil {
		return t.Underlying()
	}
	return types.Typ[types.Invalid]
}

// typeHandedOn returns the type of what parent gets from operand and can keep.
func (u *usage) typeHandedOn(parent ast.Node, operand ast.Expr) types.Type {
	takesElements := false
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return types.Typ[types.Bool]
	case *ast.RangeStmt:
		takesElements = true
	case *ast.CallExpr:
		callee := u.Types[parent.Fun]
		name := types.ExprString(parent.Fun)
		if callee.IsType() || callee.IsBuiltin() && (name == "len" || name == "cap") {
			return u.TypeOf(parent)
		}
		copies := callee.IsBuiltin() && (name == "copy" || name == "append" && parent.Ellipsis.IsValid())
		takesElements = copies && operand != parent.Args[0]
	}
	if slice, ok := u.underlying(operand).(*types.Slice); ok && takesElements {
		return slice.Elem()
	}
	return u.TypeOf(operand)
}

// destination returns the local or parameter to which parent copies operand, or nil if it may go anywhere.
func (u *usage) destination(parent ast.Node, operand ast.Expr) *types.Var {
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return u.local(parent.Lhs[slices.Index(parent.Rhs, operand)])
	case *ast.RangeStmt:
		if _, ofSlice := u.underlying(operand).(*types.Slice); ofSlice {
			return u.local(parent.Value)
		}
	case *ast.CallExpr:
		callee, index := typeutil.StaticCallee(u.Info, parent), slices.Index(parent.Args, operand)
		if callee == nil || index < 0 {
			return nil
		}
		parameters := callee.Origin().Signature().Params()
		if called, ok := u.underlying(parent.Fun).(*types.Signature); ok && parameters.Len() > 0 && called.Params().Len() == parameters.Len() { // T.M(x) has one more
			return parameters.At(min(index, parameters.Len()-1))
		}
	}
	return nil
}

func (u *usage) local(expression ast.Expr) *types.Var {
	if name, ok := expression.(*ast.Ident); ok {
		if variable, ok := u.ObjectOf(name).(*types.Var); ok && variable.Kind() != types.PackageVar {
			return variable
		}
	}
	return nil
}

// holdsPointers reports whether memory can be written through a copy of a value. An unknown type may allow that.
func holdsPointers(t types.Type) bool {
	if t == nil {
		return true
	}
	if parameter, ok := t.(*types.TypeParam); ok {
		return admitsPointers(parameter)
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

// admitsPointers is false only for a type parameter that is limited to a list of types without pointers.
func admitsPointers(parameter *types.TypeParam) bool {
	constraint := parameter.Underlying().(*types.Interface)
	if constraint.NumEmbeddeds() != 1 {
		return true
	}
	union, ok := constraint.EmbeddedType(0).(*types.Union)
	return !ok || slices.ContainsFunc(slices.Collect(union.Terms()), func(term *types.Term) bool { return holdsPointers(term.Type()) })
}
