package impact

import (
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// A reach is all that some symbols lead to, in unlisted packages too.
type reach struct {
	program    *program
	references map[compiled.Reference]bool
	// These are worked out when they are first needed.
	declared  map[string]bool
	positions map[compiled.Position]bool
}

func (p *program) reach(roots ...string) *reach {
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
	return &reach{program: p, references: seen}
}

// holdsCodeOf reports whether an instruction comes from a function's lines, inlined or not.
func (r *reach) holdsCodeOf(e *edit) bool {
	if r.positions == nil {
		r.positions = map[compiled.Position]bool{}
		for reference := range r.references {
			for _, symbol := range r.program.symbols[reference.Name] {
				for position := range symbol.Positions() {
					r.positions[position] = true
				}
			}
		}
	}
	for line := e.Line; line <= e.EndLine; line++ {
		if r.positions[compiled.Position{File: e.compiledFrom, Line: line}] {
			return true
		}
	}
	return false
}

// declarations returns the symbols' declarations, and the functions that their source names, directly or not.
// The symbols alone lack what was inlined, and what lies inside an unlisted package.
func (r *reach) declarations() map[string]bool {
	if r.declared != nil {
		return r.declared
	}
	r.declared = map[string]bool{}
	mentioned := r.program.mentions()
	var visit func(declaration string)
	visit = func(declaration string) {
		if !r.declared[declaration] {
			r.declared[declaration] = true
			for _, named := range mentioned.names[declaration] {
				visit(named)
			}
		}
	}
	for reference := range r.references {
		// The symbols already say which methods of a listed type can be called.
		isType := strings.HasPrefix(reference.Name, "type:")
		if !isType || reference.InInterface && r.program.symbols[reference.Name] == nil {
			visit(declarationOf(reference.Name))
		}
	}
	return r.declared
}
