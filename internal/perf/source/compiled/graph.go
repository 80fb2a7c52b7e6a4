package compiled

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Package is a package as it is built into a test binary.
type Package struct {
	ID       string // the import path, followed by " [p.test]" if it is compiled anew for the tests of p
	Path     string
	Name     string
	Dir      string // absolute
	Standard bool
	Imports  []string // by ID
	Error    string   // why it cannot be loaded

	// The input files, relative to Dir.
	GoFiles    []string // with the test files, in a test variant
	CgoFiles   []string
	AsmFiles   []string
	OtherFiles []string // C and its kin, headers, objects and embedded files

	Module   string // empty in the standard library
	Version  string // of the module, or "path@version" of its replacement; empty for a folder
	GoMod    string // absolute
	Language string // the module's go line
	GODEBUG  string // the default settings, in a test binary's main package
}

// Graph holds packages by ID.
type Graph struct {
	Packages map[string]*Package
}

const packageFields = "ImportPath,Name,Dir,DefaultGODEBUG,Standard,Module,Imports,Error," +
	"GoFiles,CgoFiles,SFiles,EmbedFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SwigFiles,SwigCXXFiles,SysoFiles"

// Graph lists all that goes into the test binaries of the packages with these import paths.
func (m Module) Graph(ctx context.Context, packages []string) (*Graph, error) {
	if len(packages) == 0 {
		return &Graph{}, nil
	}
	return m.graph(ctx, append([]string{"-deps", "-test"}, packages...)...)
}

// OwnPackages lists the packages of the module, without their tests and imports.
func (m Module) OwnPackages(ctx context.Context) (*Graph, error) {
	return m.graph(ctx, "-find", "./...")
}

func (m Module) graph(ctx context.Context, args ...string) (*Graph, error) {
	packages, _, err := m.list(ctx, packageFields, args...)
	if err != nil {
		return nil, err
	}
	g := &Graph{Packages: map[string]*Package{}}
	for _, p := range packages {
		g.Packages[p.ImportPath] = newPackage(p)
	}
	return g, nil
}

func newPackage(p listed) *Package {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	result := &Package{
		ID: p.ImportPath, Path: path, Name: p.Name, Dir: p.Dir, Standard: p.Standard,
		Imports: p.Imports, Error: p.failure(), GODEBUG: p.DefaultGODEBUG,
		GoFiles: p.GoFiles, CgoFiles: p.CgoFiles, AsmFiles: p.SFiles,
		OtherFiles: slices.Concat(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles,
			p.SwigFiles, p.SwigCXXFiles, p.SysoFiles, p.EmbedFiles),
	}
	if module := p.Module; module != nil {
		result.Module, result.GoMod, result.Language = module.Path, module.GoMod, module.GoVersion
		switch {
		case module.Replace == nil:
			result.Version = module.Version
		case module.Replace.Version != "":
			result.Version = module.Replace.Path + "@" + module.Replace.Version
		}
	}
	return result
}

// TestMain returns the generated main package of a package's test binary, or nil if it has no tests.
func (g *Graph) TestMain(path string) *Package {
	return g.Packages[path+".test"]
}

// Dependencies returns what a package imports, directly or not, each after its own imports.
func (g *Graph) Dependencies(root *Package) []*Package {
	var order []*Package
	seen := map[string]bool{root.ID: true}
	var visit func(*Package)
	visit = func(p *Package) {
		for _, id := range p.Imports {
			if imported := g.Packages[id]; imported != nil && !seen[id] { // "C" is no package
				seen[id] = true
				visit(imported)
				order = append(order, imported)
			}
		}
	}
	visit(root)
	return order
}

// Sources returns the absolute paths of the package's Go files, those for cgo included.
func (p *Package) Sources() []string {
	return p.paths(p.GoFiles, p.CgoFiles)
}

// Inputs returns the absolute paths of all the package's input files.
func (p *Package) Inputs() []string {
	return p.paths(p.GoFiles, p.CgoFiles, p.AsmFiles, p.OtherFiles)
}

func (p *Package) paths(lists ...[]string) []string {
	paths := slices.Concat(lists...)
	for i, name := range paths {
		paths[i] = filepath.Join(p.Dir, name)
	}
	return paths
}
