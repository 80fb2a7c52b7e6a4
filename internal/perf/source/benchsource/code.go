package benchsource

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Code returns Go source without its layout and comments, for comparison.
// Directives such as //go:noinline stay, since the compiler reads them.
func Code(source []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	var code strings.Builder
	separator := "" // held back, since it is optional before a closing bracket
	for {
		_, kind, text := s.Scan()
		switch {
		case kind == token.EOF:
			return code.String()
		case kind == token.COMMENT && !strings.HasPrefix(text, "//go:"):
			continue
		case kind == token.COMMA || kind == token.SEMICOLON:
			separator += kind.String()
			continue
		case kind == token.RPAREN || kind == token.RBRACE:
			separator = ""
		}
		if text == "" {
			text = kind.String()
		}
		code.WriteString(separator + text + "\n")
		separator = ""
	}
}

// NodeCode is [Code] for one node of a file, with the directives in its doc comment, which may be nil.
func (f *File) NodeCode(doc *ast.CommentGroup, node ast.Node) string {
	file, source := f.Positions.File(node.Pos()), f.Source
	code := Code(source[file.Offset(node.Pos()):file.Offset(node.End())])
	if doc == nil {
		return code
	}
	return Code(source[file.Offset(doc.Pos()):file.Offset(node.Pos())]) + code
}

// BenchmarkName returns what follows "Benchmark" in the name of a function that go test runs as one.
func BenchmarkName(function *ast.FuncDecl) (name string, ok bool) {
	name, ok = strings.CutPrefix(function.Name.Name, "Benchmark")
	first, _ := utf8.DecodeRuneInString(name)
	return name, ok && function.Recv == nil && !unicode.IsLower(first)
}

// Receiver returns the name of a method's type, without type parameters. It is empty for a function.
func Receiver(function *ast.FuncDecl) (name string, pointer bool) {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return "", false
	}
	for node := range ast.Preorder(function.Recv.List[0].Type) {
		switch node := node.(type) {
		case *ast.StarExpr:
			pointer = true
		case *ast.Ident:
			return node.Name, pointer
		}
	}
	return "", false
}
