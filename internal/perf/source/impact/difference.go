package impact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// comparison walks two programs in step. It pairs symbols by the relocations that lead to them, not by name,
// so that it does not matter how the compiler numbered them.
type comparison struct {
	old, new *program
	same     map[symbolPair]bool // those from which no difference can be reached
}

type symbolPair struct {
	old, new    string
	inInterface bool
}

// difference is where two programs part.
type difference struct {
	owner string             // the last symbol on the way there that has a name from the source
	code  []*compiled.Symbol // the new side's definitions of it
}

func newComparison(old, new *program) *comparison {
	return &comparison{old, new, map[symbolPair]bool{}}
}

// firstDifference returns the difference nearest to the roots, or nil.
func (c *comparison) firstDifference(roots []string) *difference {
	seen, d := c.walk(roots, func(p symbolPair) bool { return !c.same[p] })
	if d == nil {
		maps.Copy(c.same, seen)
	}
	return d
}

// walk goes breadth first through the pairs that enter allows.
func (c *comparison) walk(roots []string, enter func(symbolPair) bool) (map[symbolPair]bool, *difference) {
	type step struct {
		symbolPair
		owner string
	}
	var queue []step
	for _, root := range roots {
		queue = append(queue, step{symbolPair{old: root, new: root}, root})
	}
	seen := map[symbolPair]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at.symbolPair] || !enter(at.symbolPair) {
			continue
		}
		seen[at.symbolPair] = true
		if at.old == at.new && c.new.isDeclared(at.new) {
			at.owner = at.new
		}
		next, same := c.compare(at.symbolPair)
		if !same {
			return seen, &difference{at.owner, c.new.symbols[at.owner]}
		}
		for _, p := range next {
			queue = append(queue, step{p, at.owner})
		}
	}
	return seen, nil
}

// compare reports whether two symbols are alike in themselves, and pairs what they refer to.
func (c *comparison) compare(p symbolPair) (next []symbolPair, same bool) {
	before, after := c.old.symbols[p.old], c.new.symbols[p.new]
	if len(before) != len(after) {
		return nil, false
	}
	// Only the name says what an unlisted symbol holds, or what a variable will hold.
	if p.old != p.new && (len(after) == 0 || after[0].Kind == compiled.Variable) {
		return nil, false
	}
	for i := range after {
		from, to := c.old.references(before[i], p.inInterface), c.new.references(after[i], p.inInterface)
		if before[i].Hash != after[i].Hash || len(from) != len(to) {
			return nil, false
		}
		if p.inInterface && !slices.Equal(c.old.callableMethods(before[i]), c.new.callableMethods(after[i])) {
			return nil, false
		}
		for j := range to {
			next = append(next, symbolPair{from[j].Name, to[j].Name, to[j].InInterface})
		}
	}
	return next, true
}

func (p *program) callableMethods(symbol *compiled.Symbol) []string {
	var names []string
	for _, method := range symbol.Methods {
		if p.uses.canCall(method.Name) {
			names = append(names, method.Name)
		}
	}
	return names
}

// isDeclared reports whether a symbol is worth naming to the user.
func (p *program) isDeclared(name string) bool {
	symbols := p.symbols[name]
	if len(symbols) == 0 || symbols[0].Kind == compiled.Data {
		return false
	}
	path, rest := compiled.SplitName(name)
	return rest != "" && !strings.ContainsAny(path, "[( ") && path != "" && !strings.HasPrefix(rest, "map.init.")
}

// culprit names what changed. If an edited function was inlined there, that is the better name.
func (d *difference) culprit(b *binary, edits []*edit) string {
	for _, symbol := range d.code {
		for position := range symbol.Positions() {
			for _, e := range edits {
				if !e.compilesAlike && e.holds(position) {
					return e.Name
				}
			}
		}
	}
	name := b.shortName(d.owner)
	wrapped := withoutPointer.Replace(name) // the compiler makes (*T).M from T.M
	if slices.ContainsFunc(edits, func(e *edit) bool { return e.Name == wrapped }) {
		return wrapped
	}
	return name
}

// generatedSuffix matches what the compiler adds to the name of a function for its closures, or to tell inits apart.
var generatedSuffix = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm|·f|·\d+)+$`)

// shortName returns a symbol's name as the source has it, such as "p.(*T).M".
func (b *binary) shortName(symbol string) string {
	path, name := compiled.SplitName(symbol)
	if p := findPackage(slices.Concat(b.packages.Both()...), path); p != nil {
		path = p.Name
	}
	if name == ".inittask" {
		name = "init"
	}
	name = compiled.WithoutTypeArguments(name)
	return path + "." + generatedSuffix.ReplaceAllString(name, "")
}
