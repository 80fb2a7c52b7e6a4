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
	Patterns []string // those given to [Module.Load] that name it

	// The input files, relative to Dir.
	GoFiles      []string // with the test files, in a test variant
	CgoFiles     []string
	AsmFiles     []string
	OtherFiles   []string // C and its kin, headers, objects and embedded files
	TestFiles    []string // its own and its external tests, in the order in which their benchmarks run
	InvalidFiles []string // Go files that cannot be parsed

	Module   string // empty in the standard library
	Version  string // of the module, or "path@version" of its replacement; empty for a folder
	GoMod    string // absolute
	Language string // the module's go line
	GODEBUG  string // the default settings, in a test binary's main package
}

// Graph holds packages by ID.
type Graph map[string]*Package

const packageFields = "ImportPath,Name,Dir,DefaultGODEBUG,Standard,Module,Imports,Error,Match,DepOnly,TestGoFiles,XTestGoFiles,InvalidGoFiles," +
	"GoFiles,CgoFiles,SFiles,EmbedFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SwigFiles,SwigCXXFiles,SysoFiles"

// Load lists the packages that some patterns name, with all that goes into their test binaries. It returns them in the go command's order.
func (m *Module) Load(ctx context.Context, patterns []string) (all []*Package, err error) {
	packages, _, err := m.list(ctx, packageFields, append([]string{"-deps", "-test", "--"}, patterns...)...)
	m.Graph = Graph{}
	for _, p := range packages {
		m.Graph[p.ImportPath] = newPackage(p)
		all = append(all, m.Graph[p.ImportPath])
	}
	return all, err
}

func newPackage(p listed) *Package {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	result := &Package{
		ID: p.ImportPath, Path: path, Name: p.Name, Dir: p.Dir, Standard: p.Standard,
		Imports: p.Imports, Error: p.failure(), GODEBUG: p.DefaultGODEBUG,
		GoFiles: p.GoFiles, CgoFiles: p.CgoFiles, AsmFiles: p.SFiles,
		OtherFiles: slices.Concat(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles,
			p.SwigFiles, p.SwigCXXFiles, p.SysoFiles, p.EmbedFiles),
		TestFiles: slices.Concat(p.TestGoFiles, p.XTestGoFiles), InvalidFiles: p.InvalidGoFiles,
	}
	if !p.DepOnly && path == p.ImportPath {
		result.Patterns = p.Match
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
func (g Graph) TestMain(path string) *Package {
	return g[path+".test"]
}

// InTest returns the packages of a package's test binary, each after its imports, without the generated main package.
func (g Graph) InTest(path string) []*Package { return g.Dependencies(g.TestMain(path)) }

// Dependencies returns what a package imports, directly or not, each after its own imports. A nil package has none.
func (g Graph) Dependencies(root *Package) []*Package {
	if root == nil {
		return nil
	}
	var order []*Package
	seen := map[string]bool{root.ID: true}
	var visit func(*Package)
	visit = func(p *Package) {
		for _, id := range p.Imports {
			if imported := g[id]; imported != nil && !seen[id] { // "C" is no package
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

// Tests returns the absolute paths of the package's TestFiles.
func (p *Package) Tests() []string { return p.paths(p.TestFiles) }

// Tested returns the import path of the package itself or, for external tests, of the package under test.
func (p *Package) Tested() string {
	if tested, ok := strings.CutSuffix(p.Path, "_test"); ok && strings.HasSuffix(p.ID, " ["+tested+".test]") {
		return tested
	}
	return p.Path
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
