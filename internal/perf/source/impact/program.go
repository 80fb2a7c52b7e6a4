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
	// stored has what start-up merely puts in each variable.
	stored map[string][]compiled.Reference

	side      *side
	packages  []*compiled.Package
	listed    map[string]bool
	mentioned mentions // once they are needed
}

// program fails with an error that can stand as a reason.
func (s *side) program(packages []*compiled.Package, listed map[string]bool, uses *indirectUses) (*program, error) {
	if s.err != nil {
		return nil, errors.New(s.doesNotBuild(s.err.Error()))
	}
	result := &program{symbols: map[string][]*compiled.Symbol{}, uses: uses, stored: map[string][]compiled.Reference{}, side: s, packages: packages, listed: listed}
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
			if symbol.Name == compiled.SymbolName(p.Path, "init") {
				symbol = result.withoutStores(symbol, s.Syntax.Files(p.Sources()), p.Path)
			}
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
	if stored := p.stored[symbol.Name]; stored != nil {
		return slices.Concat(symbol.References, stored)
	}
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
