package contest

import (
	"fmt"
	"go/parser"
	"go/token"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/algolab/algolab/internal/process"
)

// A source is a contestant's file.
type source struct {
	path string
	text []byte
	// dir is an empty folder for whatever is built.
	dir      string
	limits   process.Limits
	language language
	// sanitize asks for a build with the sanitizers.
	sanitize bool
}

// A recipe is how to build and run a source.
type recipe struct {
	compile, run process.Program
	// copyPath is set if a copy is compiled in the source's place.
	copyPath string
}

type language struct {
	name          string
	recipe        func(source) (recipe, error)
	hasSanitizers bool
}

var cPlusPlus = language{name: "C++", recipe: cPlusPlusRecipe, hasSanitizers: true}

// languages are found by the ending of a file's name.
var languages = map[string]language{
	".c":    {name: "C", recipe: cRecipe, hasSanitizers: true},
	".cc":   cPlusPlus,
	".cpp":  cPlusPlus,
	".cxx":  cPlusPlus,
	".go":   {name: "Go", recipe: goRecipe},
	".java": {name: "Java", recipe: javaRecipe},
	".py":   {name: "Python", recipe: pythonRecipe},
	".rs":   {name: "Rust", recipe: rustRecipe},
}

// executable is where a compiler is to put the program.
func (s source) executable() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(s.dir, "solution.exe")
	}
	return filepath.Join(s.dir, "solution")
}

func (s source) compiledBy(command ...string) (recipe, error) {
	return recipe{compile: command, run: process.Program{s.executable()}}, nil
}

func cRecipe(s source) (recipe, error) { return s.compiledByGCC("gcc", "-std=gnu17", "-lm") }

func cPlusPlusRecipe(s source) (recipe, error) { return s.compiledByGCC("g++", "-std=gnu++20") }

func (s source) compiledByGCC(compiler, standard string, libraries ...string) (recipe, error) {
	flags := []string{"-O2"}
	if s.sanitize {
		flags = sanitizerFlags
	}
	// Judges define ONLINE_JUDGE, and contestants rely on it to turn off reading from local files.
	rest := []string{standard, "-DONLINE_JUDGE", "-o", s.executable(), s.path}
	return s.compiledBy(slices.Concat([]string{compiler}, flags, rest, libraries)...)
}

func goRecipe(s source) (recipe, error) {
	// For any other package, go build would succeed and write an archive.
	file, err := parser.ParseFile(token.NewFileSet(), s.path, s.text, parser.PackageClauseOnly)
	if err == nil && file.Name.Name != "main" {
		return recipe{}, fmt.Errorf("%s is in package %s, and a program must be in package main", s.path, file.Name.Name)
	}
	return s.compiledBy("go", "build", "-o", s.executable(), s.path)
}

// The crate is named, as rustc cannot make a name from a file such as "a.v2.rs".
func rustRecipe(s source) (recipe, error) {
	return s.compiledBy("rustc", "-O", "--edition", "2021", "--crate-name", "solution", "-o", s.executable(), s.path)
}

// pythonRecipe compiles only so that a syntax error is no crash. With -B, Python
// leaves no __pycache__ beside the source.
func pythonRecipe(s source) (recipe, error) {
	const checkSyntax = "import sys, py_compile; sys.exit(not py_compile.compile(*sys.argv[1:]))"
	return recipe{
		compile: process.Program{"python3", "-I", "-c", checkSyntax, s.path, filepath.Join(s.dir, "solution.pyc")},
		run:     process.Program{"python3", "-B", s.path},
	}, nil
}
