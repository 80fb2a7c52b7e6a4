package compiled

import (
	"go/ast"
	"net/url"
	"regexp"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
)

// SymbolName returns the linker's name for a declaration of the package with this import path.
func SymbolName(path, name string) string {
	last := strings.LastIndexByte(path, '/') + 1
	return path[:last] + strings.ReplaceAll(path[last:], ".", "%2e") + "." + name
}

// SplitName undoes [SymbolName]. For a named type's symbol, or its pointer's, it gives the type's package and name.
func SplitName(symbol string) (path, name string) {
	symbol = strings.TrimLeft(strings.TrimPrefix(symbol, "type:"), "*")
	plain, _, _ := strings.Cut(symbol, "[") // type arguments hold paths too
	last := strings.LastIndexByte(plain, '/') + 1
	element, name, _ := strings.Cut(symbol[last:], ".")
	if unescaped, err := url.PathUnescape(element); err == nil {
		element = unescaped
	}
	return symbol[:last] + element, name
}

// FunctionName returns "F", "T.M" or "(*T).M", without type parameters.
func FunctionName(function *ast.FuncDecl) string {
	switch receiver, pointer := benchsource.Receiver(function); {
	case pointer:
		return "(*" + receiver + ")." + function.Name.Name
	case receiver != "":
		return receiver + "." + function.Name.Name
	}
	return function.Name.Name
}

var typeArguments = regexp.MustCompile(`\[.*\]`)

// WithoutTypeArguments gives an instance of a generic function the name of its declaration.
func WithoutTypeArguments(name string) string { return typeArguments.ReplaceAllString(name, "") }
