package impact

import (
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// declarationOf returns "path.F", "path.T.M" or "path.T" for a symbol, and for any that the compiler makes from that.
func declarationOf(symbol string) string {
	path, name := compiled.SplitName(symbol)
	return path + "." + withoutPointer.Replace(generatedSuffix.ReplaceAllString(compiled.WithoutTypeArguments(name), ""))
}

var withoutPointer = strings.NewReplacer("(*", "", ")", "")

// mentions is what the source of each declaration names. Both maps are keyed as [declarationOf] gives.
type mentions struct {
	// names has the functions and methods. A type names its methods.
	names map[string][]string
	// leaves says what the declaration may do to the state that the standard library keeps, as in "calls os.Setenv".
	leaves map[string]string
}

// stateSetter matches the standard library's names for what outlasts a call: settings, registries, timers and files.
var stateSetter = regexp.MustCompile(`^(Set.*|Register.*|Default(Client|Resolver|ServeMux|Transport)|CommandLine|Seed|Handle|HandleFunc|Publish|` +
	`AddExtensionType|Notify|Ignore|Start|StartCPUProfile|AfterFunc|Chdir|Umask|Unsetenv|Clearenv|Create|OpenFile|WriteFile|Remove|RemoveAll|Rename|Mkdir|MkdirAll)$`)

func (u *usage) addMentions(to mentions, declaration string, source ast.Node) {
	for node := range ast.Preorder(source) {
		switch node := node.(type) {
		case *ast.Ident:
			if function, ok := u.Uses[node].(*types.Func); ok && function.Pkg() != nil {
				to.names[declaration] = append(to.names[declaration], declarationOfFunction(function))
			}
		case *ast.GoStmt:
			to.leaves[declaration] = "starts a goroutine"
		case *ast.SelectorExpr:
			if u.isOfStandardLibrary(node) && stateSetter.MatchString(node.Sel.Name) {
				to.leaves[declaration] = "uses " + types.ExprString(node)
			}
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				if selector, ok := target.(*ast.SelectorExpr); ok && u.isOfStandardLibrary(selector) {
					to.leaves[declaration] = "sets " + types.ExprString(selector)
				}
			}
		}
	}
}

// isOfStandardLibrary relies on its packages not being checked, which leaves them empty.
func (u *usage) isOfStandardLibrary(selector *ast.SelectorExpr) bool {
	qualifier, _ := selector.X.(*ast.Ident)
	imported, ok := u.Uses[qualifier].(*types.PkgName)
	return ok && imported.Imported().Scope().Len() == 0
}

func declarationOfFunction(function *types.Func) string {
	name := function.Name()
	if receiver := function.Signature().Recv(); receiver != nil {
		owner := receiver.Type()
		if pointer, ok := owner.(*types.Pointer); ok {
			owner = pointer.Elem()
		}
		if named, ok := types.Unalias(owner).(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	return function.Pkg().Path() + "." + name
}

func (u *usage) mentionsIn(files []*benchsource.File) mentions {
	m := mentions{map[string][]string{}, map[string]string{}}
	prefix := u.pkg.Path() + "."
	for _, file := range files {
		for _, function := range file.Functions() {
			declaration := prefix + withoutPointer.Replace(compiled.FunctionName(function))
			u.addMentions(m, declaration, function)
			if receiver, _ := benchsource.Receiver(function); receiver != "" {
				m.names[prefix+receiver] = append(m.names[prefix+receiver], declaration)
			}
		}
		for _, spec := range variablesOf(file) {
			u.addMentions(m, prefix+spec.Names[0].Name, spec)
		}
	}
	return m
}

// mentions returns the mentions in all the program's packages outside the standard library.
func (p *program) mentions() mentions {
	if p.mentioned.names == nil {
		p.mentioned = mentions{map[string][]string{}, map[string]string{}}
		for _, imported := range p.packages {
			if !imported.Standard {
				maps.Copy(p.mentioned.names, p.side.check(imported).names)
				maps.Copy(p.mentioned.leaves, p.side.check(imported).leaves)
			}
		}
	}
	return p.mentioned
}
