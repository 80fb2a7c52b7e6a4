package impact

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// startUpMemory stands for all that initialisers allocate, since two variables that they set may point to the same thing.
const startUpMemory = "~" // sorts after the names of variables, which make better reasons

// addLaterReaders selects the benchmarks that read a package variable which an earlier, selected one may have written.
// The standard library can read its own state anywhere, so all that follow a change to that are selected.
func (b *binary) addLaterReaders(c *comparison, startUp []string) {
	selected := func(benchmark benchmark) bool { return b.reasons[benchmark.name] != "" }
	first := slices.IndexFunc(b.benchmarks, selected)
	if first < 0 || !slices.ContainsFunc(b.benchmarks[first:], func(next benchmark) bool { return !selected(next) }) {
		return
	}
	states := []*state{c.old.state(startUp), c.new.state(startUp)}

	leftBehind := ""
	writers := map[string]string{}
	for _, benchmark := range b.benchmarks[first:] {
		used := accesses{}
		for _, s := range states {
			used.merge(s.accessesFrom(benchmark.symbol))
		}
		for _, variable := range slices.Sorted(maps.Keys(used)) {
			if writer, ok := writers[variable]; ok && used[variable]&read != 0 && !selected(benchmark) {
				b.reasons[benchmark.name] = fmt.Sprintf("it uses %s, which Benchmark%s may have written", b.stateName(variable), writer)
			}
		}
		if !selected(benchmark) {
			b.reasons[benchmark.name] = leftBehind
		} else if leftBehind == "" {
			leftBehind = cmp.Or(b.whatItLeaves(c.new, benchmark), b.whatItLeaves(c.old, benchmark))
		}
		for variable, how := range used {
			if _, known := writers[variable]; !known && how&written != 0 && selected(benchmark) {
				writers[variable] = benchmark.name
			}
		}
	}
}

// whatItLeaves returns a reason for the benchmarks after one that may change the standard library's state, or "".
func (b *binary) whatItLeaves(p *program, of benchmark) string {
	for _, declaration := range slices.Sorted(maps.Keys(p.reach(of.symbol).declarations())) {
		if effect := p.mentions().leaves[declaration]; effect != "" {
			return fmt.Sprintf("it runs after Benchmark%s, which is affected, and in which %s %s", of.name, path.Base(declaration), effect)
		}
	}
	return ""
}

func (b *binary) stateName(variable string) string {
	if variable == startUpMemory {
		return "data from start-up"
	}
	return b.shortName(variable)
}

// state knows how one side's code uses package variables.
type state struct {
	*program
	anywhere     accesses            // by all the packages
	unlisted     map[string]accesses // by each unlisted package and its imports
	setAtStartUp accesses
}

func (p *program) state(startUp []string) *state {
	s := p.side
	result := &state{program: p, anywhere: accesses{}, unlisted: map[string]accesses{}}
	for _, pkg := range p.packages {
		if pkg.Standard {
			continue
		}
		own := s.check(pkg).accesses
		result.anywhere.merge(own)
		if p.listed[pkg.Path] {
			continue
		}
		withImports := maps.Clone(own)
		for _, id := range pkg.Imports {
			if imported := s.Graph[id]; imported != nil {
				withImports.merge(result.unlisted[imported.Path])
			}
		}
		result.unlisted[pkg.Path] = withImports
	}
	result.setAtStartUp = result.accessesFrom(startUp...)
	return result
}

// accessesFrom takes code that reaches a variable to do whatever any code does with it.
func (s *state) accessesFrom(roots ...string) accesses {
	used := accesses{}
	entered := map[string]bool{}
	for r := range s.reach(roots...).references {
		if how, ok := s.anywhere[r.Name]; ok {
			used[r.Name] |= how
		}
		isPlainType := strings.HasPrefix(r.Name, "type:") && !r.InInterface
		if s.symbols[r.Name] == nil && !isPlainType {
			importPath, _ := compiled.SplitName(r.Name)
			entered[importPath] = true
		}
	}
	for importPath := range entered {
		used.merge(s.unlisted[importPath])
	}
	var shared access
	for variable, how := range used {
		if s.setAtStartUp[variable]&aliased != 0 {
			shared |= how
		}
	}
	used[startUpMemory] = shared
	return used
}
