package impact

import (
	"bytes"
	"go/ast"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// indirectUses holds the ways in which code can reach a symbol without a relocation that we see.
// They come from source, because most packages of a binary are not listed.
type indirectUses struct {
	methods    []string // that some interface has, sorted
	reflection bool     // which can call any exported method
	linknames  []string // symbols that a package can use without importing them
}

// canCall reports whether a method of a value in an interface can be called.
func (u *indirectUses) canCall(method string) bool {
	_, inInterface := slices.BinarySearch(u.methods, method)
	return inInterface || u.reflection && token.IsExported(method)
}

func (z *analyzer) indirectUsesOf(b *binary) (*indirectUses, error) {
	all := &indirectUses{}
	for _, p := range slices.Concat(b.packages.Both()...) {
		for _, file := range p.Sources() {
			if z.indirect[file] == nil {
				uses, err := readIndirectUses(p, file)
				if err != nil {
					return nil, err
				}
				z.indirect[file] = uses
			}
			uses := z.indirect[file]
			all.methods = append(all.methods, uses.methods...)
			all.linknames = append(all.linknames, uses.linknames...)
			all.reflection = all.reflection || uses.reflection
		}
	}
	slices.Sort(all.methods)
	return all, nil
}

// interfaceWithMethods spares us parsing most files of the standard library.
var interfaceWithMethods = regexp.MustCompile(`interface\s*(/|\{[^}])`)

func readIndirectUses(p *compiled.Package, name string) (*indirectUses, error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	// These implement reflection, and call no method by it unless they are asked to.
	mayReflect := !p.Standard || p.Path != "reflect" && p.Path != "runtime" && !strings.HasPrefix(p.Path, "internal/")
	mayReflect = mayReflect && bytes.Contains(source, []byte("Method"))
	mayLink := !p.Standard && bytes.Contains(source, []byte("//go:linkname"))
	uses := &indirectUses{}
	if !mayReflect && !mayLink && !interfaceWithMethods.Match(source) {
		return uses, nil
	}
	parsed := benchsource.Parse(name, source) // most are the standard library's, and not worth keeping
	if parsed.Err != nil {
		return nil, parsed.Err
	}
	file := parsed.File
	uses.methods = interfaceMethods(file)
	if p.Standard { // its unexported methods are not the user's
		uses.methods = slices.DeleteFunc(uses.methods, func(name string) bool { return !token.IsExported(name) })
	}
	uses.reflection = mayReflect && reflectsOnMethods(file)
	if mayLink {
		uses.linknames = linknames(p.Path, file)
	}
	return uses, nil
}

func interfaceMethods(file *ast.File) []string {
	var methods []string
	for node := range ast.Preorder(file) {
		if declared, ok := node.(*ast.InterfaceType); ok {
			for _, field := range declared.Methods.List {
				for _, name := range field.Names {
					methods = append(methods, name.Name)
				}
			}
		}
	}
	return methods
}

// reflectsOnMethods goes by names. Where reflect is not imported it wants a call, since many structs have a field Method.
func reflectsOnMethods(file *ast.File) bool {
	importsReflect := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"reflect"` })
	for node := range ast.Preorder(file) {
		call, isCall := node.(*ast.CallExpr)
		if isCall {
			node = call.Fun
		}
		selector, ok := node.(*ast.SelectorExpr)
		if ok && (isCall || importsReflect) && slices.Contains([]string{"Method", "MethodByName", "Methods"}, selector.Sel.Name) {
			return true
		}
	}
	return false
}

func linknames(path string, file *ast.File) []string {
	var symbols []string
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if words := strings.Fields(comment.Text); words[0] == "//go:linkname" && len(words) > 1 {
				symbols = append(symbols, compiled.SymbolName(path, words[1]))
				symbols = append(symbols, words[2:]...)
			}
		}
	}
	return symbols
}
