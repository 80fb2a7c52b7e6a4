package impact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// startUpMemory stands for all that initialisers allocate, since two variables that they set may point to the same thing.
const startUpMemory = "~" // sorts after the names of variables, which make better reasons

// addLaterReaders selects the benchmarks that read a package variable which an earlier, selected one may have written.
// State inside the standard library, C or assembly is not followed.
func (z *analyzer) addLaterReaders(b *binary, programs [2]*program, startUp []string) {
	selected := func(benchmark benchmark) bool { return b.reasons[benchmark.name] != "" }
	first := slices.IndexFunc(b.benchmarks, selected)
	if first < 0 || !slices.ContainsFunc(b.benchmarks[first:], func(next benchmark) bool { return !selected(next) }) {
		return
	}
	var states [2]*state
	z.onBothSides(func(i int, s *side) { states[i] = s.state(b.packages[i], b.listed, programs[i], startUp) })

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
		for variable, how := range used {
			if _, known := writers[variable]; !known && how&written != 0 && selected(benchmark) {
				writers[variable] = benchmark.name
			}
		}
	}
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

func (s *side) state(packages []*compiled.Package, listed map[string]bool, code *program, startUp []string) *state {
	result := &state{program: code, anywhere: accesses{}, unlisted: map[string]accesses{}}
	for _, p := range packages {
		if p.Standard {
			continue
		}
		own := s.check(p).accesses
		result.anywhere.merge(own)
		if listed[p.Path] {
			continue
		}
		withImports := maps.Clone(own)
		for _, id := range p.Imports {
			if imported := s.graph.Packages[id]; imported != nil {
				withImports.merge(result.unlisted[imported.Path])
			}
		}
		result.unlisted[p.Path] = withImports
	}
	result.setAtStartUp = result.accessesFrom(startUp...)
	return result
}

// accessesFrom takes code that reaches a variable to do whatever any code does with it.
func (s *state) accessesFrom(roots ...string) accesses {
	used := accesses{}
	entered := map[string]bool{}
	for r := range s.reach(roots...) {
		if how, ok := s.anywhere[r.Name]; ok {
			used[r.Name] |= how
		}
		isPlainType := strings.HasPrefix(r.Name, "type:") && !r.InInterface
		if s.symbols[r.Name] == nil && !isPlainType {
			path, _ := compiled.SplitName(r.Name)
			entered[path] = true
		}
	}
	for path := range entered {
		used.merge(s.unlisted[path])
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
