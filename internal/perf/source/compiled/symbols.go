package compiled

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"go/version"
	"maps"
	"slices"
)

// SymbolKind tells code from data.
type SymbolKind int

const (
	Data     SymbolKind = iota // what the compiler names: literals, itabs, dictionaries, the array behind a slice
	Function                   // in Go or assembly
	Variable                   // declared at package level
	Type
)

// Symbol is a piece of code or data in a package's object file.
type Symbol struct {
	Name string
	Kind SymbolKind

	// Hash covers the bytes and relocations, and no positions. It leaves out the digits in the names of
	// References, because one new function renumbers stmp_N, init.N and their like. So two symbols are the same
	// if their hashes are, and their References are the same one by one. A type's Methods are left out too.
	Hash       [sha256.Size]byte
	References []Reference
	Methods    []Method

	// Size is the size of a type's values, or of a function's frame. HasPointers is for a type.
	Size        int
	HasPointers bool

	listing []byte // a function's instructions
	offsets []int  // of the References
}

// Reference is the target of a relocation.
type Reference struct {
	Name        string
	InInterface bool // a value of this type is put in an interface, through which its methods can be called
}

// Method is an entry in a type's method table.
type Method struct {
	Name       string
	References []Reference // its signature and its code
}

// Listing holds the symbols of some packages.
type Listing struct {
	compilation
	goVersion string
	parsed    map[string][]*Symbol
}

// newestKnownGo is the last release that the tests run on. A later compiler may print the same words with another meaning.
const newestKnownGo = "go1.27"

// Symbols compiles the test binaries of tests, and lists the symbols of the chosen packages and their test variants.
func (m *Module) Symbols(ctx context.Context, tests []string, chosen []*Package) (*Listing, error) {
	paths, assembler := map[string]bool{}, map[string]bool{}
	for _, p := range chosen {
		paths[p.Tested()] = true // external tests get the flags of the package under test
		if len(p.AsmFiles) > 0 {
			assembler["-asmflags="+p.Path+"=-S"] = true
		}
	}
	c, err := m.compile(ctx, tests, slices.Sorted(maps.Keys(paths)), "-S=1", slices.Sorted(maps.Keys(assembler))...)
	if err != nil {
		return nil, err
	}
	return &Listing{c, m.GoVersion, map[string][]*Symbol{}}, nil
}

// Failure says why a package of the test binaries, chosen or not, does not compile. It is "" if there was no error in it.
func (l *Listing) Failure(id string) string {
	return l.failures[id]
}

// Of returns the symbols of a chosen package, without debugging information. A name may occur more than once:
// a function and its wrapper for another calling convention share one.
func (l *Listing) Of(p *Package) ([]*Symbol, error) {
	if symbols, done := l.parsed[p.ID]; done {
		return symbols, nil
	}
	if release := version.Lang(l.goVersion); release == "" || version.Compare(release, newestKnownGo) > 0 {
		return nil, fmt.Errorf("this lab cannot read the compiled code of %s; install a newer lab", l.goVersion)
	}
	output := l.output[p.ID]
	if p.ID != p.Path && len(p.AsmFiles) > 0 {
		output = slices.Concat(output, l.output["["+p.Path+"]"]) // the assembler's heading in any test variant
	}
	symbols, err := parseListing(output)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", p.Path, err)
	}
	wrapsAssembly := len(p.AsmFiles) > 0 && bytes.Contains(output, []byte("ABIWRAPPER|ABIInternal"))
	if wrapsAssembly && !bytes.Contains(output, []byte(" asm size=")) {
		return nil, fmt.Errorf("the go command did not list the symbols of %s", p.ID)
	}
	l.parsed[p.ID] = symbols
	return symbols, nil
}
