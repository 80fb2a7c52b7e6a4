package impact

import (
	"errors"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// program is the part of one side's test binary that was listed. The other packages are the same on both sides
// and import none of these, so they can call into it only through what it hands them, or by linkname.
type program struct {
	symbols map[string][]*compiled.Symbol // the distinct definitions of each name
	uses    *indirectUses
}

// program fails with an error that can stand as a reason.
func (s *side) program(packages []*compiled.Package, listed map[string]bool, uses *indirectUses) (*program, error) {
	if s.err != nil {
		return nil, errors.New(s.doesNotBuild(s.err.Error()))
	}
	result := &program{symbols: map[string][]*compiled.Symbol{}, uses: uses}
	for _, p := range packages {
		if failure := s.listing.Failure(p.ID); failure != "" {
			return nil, errors.New(s.doesNotBuild(failure))
		}
		if !listed[p.Path] {
			continue
		}
		symbols, err := s.listing.Of(p)
		if err != nil {
			return nil, err
		}
		for _, symbol := range symbols {
			result.add(symbol)
		}
	}
	return result, nil
}

// add drops repeats: every package that uses a generic function or an unnamed type has a copy of it.
func (p *program) add(symbol *compiled.Symbol) {
	known := p.symbols[symbol.Name]
	repeats := func(s *compiled.Symbol) bool {
		return s.Hash == symbol.Hash && slices.Equal(s.References, symbol.References)
	}
	if !slices.ContainsFunc(known, repeats) {
		p.symbols[symbol.Name] = append(known, symbol)
	}
}

// references returns what a symbol leads to. As in the linker, a type's methods count only once it is in an interface,
// and so then do the types that reflection can get from it.
func (p *program) references(symbol *compiled.Symbol, inInterface bool) []compiled.Reference {
	if symbol.Kind != compiled.Type || !inInterface {
		return symbol.References
	}
	var references []compiled.Reference
	for _, r := range symbol.References {
		references = append(references, compiled.Reference{Name: r.Name, InInterface: strings.HasPrefix(r.Name, "type:")})
	}
	for _, method := range symbol.Methods {
		if p.uses.canCall(method.Name) {
			references = append(references, method.References...)
		}
	}
	return references
}

// reach returns all that the roots lead to, in unlisted packages too.
func (p *program) reach(roots ...string) map[compiled.Reference]bool {
	seen := map[compiled.Reference]bool{}
	var pending []compiled.Reference
	for _, root := range roots {
		pending = append(pending, compiled.Reference{Name: root})
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[next] {
			continue
		}
		seen[next] = true
		for _, symbol := range p.symbols[next.Name] {
			pending = append(pending, p.references(symbol, next.InInterface)...)
		}
	}
	return seen
}

// startUpSymbols returns the roots of what runs before every benchmark, and of what C or a linkname can call at any time.
func startUpSymbols(b *binary, programs [2]*program, uses *indirectUses) []string {
	roots := []string{compiled.SymbolName(b.path, "TestMain"), compiled.SymbolName(b.path+"_test", "TestMain")}
	roots = append(roots, uses.linknames...)
	for _, p := range programs {
		for name := range p.symbols {
			if strings.HasSuffix(name, "..inittask") || strings.HasPrefix(name, "_cgoexp_") {
				roots = append(roots, name)
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
