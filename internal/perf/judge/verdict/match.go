package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A match is a benchmark on the old side, the new, or both.
type match struct {
	old, new *results.Benchmark
	// config has the settings that the two share, and that tell them from others of their name.
	config results.Config
	// conflictingKeys are those that alone keep it from every benchmark of its name on the other side.
	conflictingKeys []string
}

func (m match) either() *results.Benchmark {
	if m.new != nil {
		return m.new
	}
	return m.old
}

// provenance has the keys that say where results came from, and not what was
// measured. Old and new are expected to differ in them.
var provenance = []string{
	"goos", "goarch", "cpu", "go", "commit", "tags", "pgo", "seed", results.PairingKey, results.LayoutsKey,
	"branch", "revision", "version", "commit-time", "date", "time", "timestamp", "runstamp", "host", "hostname", "toolchain", "goversion", "note",
}

// namesakes are the benchmarks of one name, on the old side and the new.
type namesakes [2][]*results.Benchmark

// matchUp pairs each benchmark with the one of the same package, name and configuration.
func matchUp(old, fresh *results.File) (matches []match) {
	var names []results.ID
	byName := map[results.ID]namesakes{}
	for side, f := range []*results.File{old, fresh} {
		for _, b := range f.Benchmarks {
			name := b.ID()
			group, known := byName[name]
			if !known {
				names = append(names, name)
			}
			group[side] = append(group[side], b)
			byName[name] = group
		}
	}
	oldKeys, newKeys := keysOf(old), keysOf(fresh)
	describesWork := func(key string) bool { return oldKeys[key] && newKeys[key] && !slices.Contains(provenance, key) }
	for _, name := range names {
		matches = append(matches, byName[name].matchUp(describesWork)...)
	}
	return matches
}

func (n namesakes) matchUp(describesWork func(key string) bool) (matches []match) {
	varying := slices.Concat(differingKeys(n[0]), differingKeys(n[1]))
	counts := func(key string) bool { return describesWork(key) || slices.Contains(varying, key) }
	differing := slices.DeleteFunc(differingKeys(slices.Concat(n[0], n[1])), func(key string) bool { return !counts(key) })
	telling := func(key string) bool { return slices.Contains(differing, key) }

	index := map[results.Config]int{}
	for _, b := range n[0] {
		config := b.Config.Only(telling)
		index[config] = len(matches)
		matches = append(matches, match{old: b, config: config})
	}
	anyMatched := false
	for _, b := range n[1] {
		config := b.Config.Only(telling)
		if i, found := index[config]; found {
			matches[i].new, anyMatched = b, true
		} else {
			matches = append(matches, match{new: b, config: config})
		}
	}
	if !anyMatched && len(n[0]) > 0 && len(n[1]) > 0 {
		for i := range matches {
			matches[i].conflictingKeys = differing
		}
	}
	return matches
}

// differingKeys returns the keys in which the benchmarks do not all agree.
func differingKeys(benchmarks []*results.Benchmark) []string {
	differing := map[string]bool{}
	for _, b := range benchmarks {
		first := benchmarks[0].Config
		if b.Config == first {
			continue
		}
		for _, config := range []results.Config{first, b.Config} {
			for key := range config.All() {
				if b.Config.Get(key) != first.Get(key) {
					differing[key] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(differing))
}

func keysOf(f *results.File) map[string]bool {
	keys, seen := map[string]bool{}, map[results.Config]bool{}
	for _, b := range f.Benchmarks {
		if seen[b.Config] {
			continue
		}
		seen[b.Config] = true
		for key := range b.Config.All() {
			keys[key] = true
		}
	}
	return keys
}

// provenanceNotes warns of differences, other than the code's, that a change may be due to.
func provenanceNotes(m match) (notes []string) {
	old, fresh := m.old.Config, m.new.Config
	if old.Machine() != fresh.Machine() {
		notes = append(notes, fmt.Sprintf("OLD is from %s and NEW from %s, so a change may be the machine's.", old.Machine(), fresh.Machine()))
	}
	var others []string
	for _, key := range differingKeys([]*results.Benchmark{m.old, m.new}) {
		if !slices.Contains(provenance, key) || key == "seed" {
			others = append(others, fmt.Sprintf("%s (%q and %q)", key, old.Get(key), fresh.Get(key)))
		}
	}
	if len(others) > 0 {
		notes = append(notes, "OLD and NEW also differ in "+strings.Join(others, ", ")+".")
	}
	return notes
}
