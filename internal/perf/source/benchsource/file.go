package benchsource

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"sync"
)

// A File is parsed Go source. Nobody may change it.
type File struct {
	// File holds as much as could be parsed, and is never nil.
	*ast.File
	Path      string
	Source    []byte
	Positions *token.FileSet
	// Err says why the file could not be read or parsed whole.
	Err error
}

// Parse parses source that is not on disk, or is needed only once.
func Parse(path string, source []byte) *File { return parse(token.NewFileSet(), path, source) }

func parse(positions *token.FileSet, path string, source []byte) *File {
	syntax, err := parser.ParseFile(positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
	return &File{syntax, path, source, positions, err}
}

// Line ignores //line comments.
func (f *File) Line(at token.Pos) int { return f.Positions.PositionFor(at, false).Line }

// Functions returns the functions and methods that the file declares.
func (f *File) Functions() (functions []*ast.FuncDecl) {
	for _, declaration := range f.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			functions = append(functions, function)
		}
	}
	return functions
}

// A Cache parses each file of a side once. Its files share their positions, so they can be type-checked together.
// The zero Cache is empty.
type Cache struct {
	mu        sync.Mutex
	positions *token.FileSet
	files     map[string]*File
}

// File returns the file at an absolute path.
func (c *Cache) File(path string) *File {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		c.positions, c.files = token.NewFileSet(), map[string]*File{}
	}
	if c.files[path] == nil {
		source, err := os.ReadFile(path)
		c.files[path] = parse(c.positions, path, source)
		if err != nil {
			c.files[path].Err = err
		}
	}
	return c.files[path]
}

// Files is [Cache.File] for several.
func (c *Cache) Files(paths []string) []*File {
	files := make([]*File, len(paths))
	for i, path := range paths {
		files[i] = c.File(path)
	}
	return files
}
