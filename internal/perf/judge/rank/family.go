package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// Keys that stand for something other than a part of the name. They are spelled as in benchstat.
const (
	functionKey = ".name"
	SourceKey   = ".file"
	ProcsKey    = "gomaxprocs"
)

const defaultRivalKey = "impl"

// maxGuessedRivals is the most words at one level that are still guessed to be rivals. More are a table of inputs.
const maxGuessedRivals = 8

// Rivalry says what the implementations of a group are.
type Rivalry string

const (
	NoRivals Rivalry = "none"
	// NamedRivals are told apart by a key or a level, as the names or the user said.
	NamedRivals Rivalry = "named"
	// GuessedRivals may be inputs, so none of them is called the winner.
	GuessedRivals Rivalry = "guessed"
	// SourceRivals are the same benchmarks from different files or commits.
	SourceRivals Rivalry = "files"
)

// A family is the benchmarks of one function under one configuration. Their names are read together.
type family struct {
	familyKey
	benchmarks []*results.Benchmark
	names      [][]Part // the parts of each benchmark's name
}

type familyKey struct {
	pkg, function string
	config        results.Config
}

// A slot is a place in a family's names: a key, or else a level.
type slot struct {
	key   string
	level int
}

// indexIn returns -1 if the name has nothing in the slot, and for the zero slot.
func (s slot) indexIn(parts []Part) int {
	switch {
	case s.key != "":
		return indexOfKey(parts, s.key)
	case s.level > 0:
		return slices.IndexFunc(parts, func(p Part) bool { return p.level == s.level })
	}
	return -1
}

// flag is how the user says that the slot holds the rivals.
func (s slot) flag() string {
	if s.key != "" {
		return "-impl-key " + s.key
	}
	return "-impl-level " + strconv.Itoa(s.level)
}

func (f *family) has(s slot) bool {
	return slices.ContainsFunc(f.names, func(parts []Part) bool { return s.indexIn(parts) >= 0 })
}

// A variable is a slot and the different values that it has.
type variable struct {
	slot
	values []string
}

// variables returns the slots that have more than one value among the parts that are kept.
func (f *family) variables(keep func(Part) bool) []*variable {
	var found ordered.Map[slot, variable]
	for _, parts := range f.names {
		for _, part := range parts {
			if part.level == 0 || !keep(part) {
				continue
			}
			s := slot{key: part.Key}
			if part.Key == "" {
				s.level = part.level
			}
			v := found.At(s, func() variable { return variable{slot: s} })
			v.values = append(v.values, part.Value)
		}
	}
	for _, v := range found.Values {
		v.values = ordered.Distinct(v.values)
	}
	return slices.DeleteFunc(found.Values, func(v *variable) bool { return len(v.values) < 2 })
}

// rivalSlot returns where the names hold the rivals: where the user said, or at impl=,
// or as a guess at the last level whose words differ.
func (f *family) rivalSlot(chosen slot) (slot, Rivalry) {
	switch {
	case chosen.key == SourceKey && f.has(chosen):
		return chosen, SourceRivals
	case f.has(chosen):
		return chosen, NamedRivals
	case f.has(slot{key: defaultRivalKey}):
		return slot{key: defaultRivalKey}, NamedRivals
	}
	for _, v := range slices.Backward(f.variables(Part.isWord)) {
		if len(v.values) <= maxGuessedRivals {
			return v.slot, GuessedRivals
		}
	}
	return slot{}, NoRivals
}

// rivalFlags returns the flags that would name this family's rivals, each with those that it would name.
func (f *family) rivalFlags() (flags []string) {
	const maxShown = 3
	for _, v := range f.variables(func(p Part) bool { return !isSize(p.Value) }) {
		shown := strings.Join(v.values[:min(maxShown, len(v.values))], ", ")
		if len(v.values) > maxShown {
			shown += ", …"
		}
		flags = append(flags, fmt.Sprintf("%s (%s)", v.flag(), shown))
	}
	return flags
}

// sizeKey returns the key that gives the size, or "" if a bare number does. It
// takes the user's, then one such as n or size, then the one with the most numbers.
func (f *family) sizeKey(chosen string) string {
	if f.has(slot{key: chosen}) {
		return chosen
	}
	keys := map[string]bool{}
	for _, parts := range f.names {
		for _, part := range parts {
			if isSize(part.Value) && part.level > 0 {
				keys[part.Key] = true
			}
		}
	}
	if i := slices.IndexFunc(sizeKeys, func(key string) bool { return keys[key] }); i >= 0 {
		return sizeKeys[i]
	}
	numeric := f.variables(func(p Part) bool { return isSize(p.Value) })
	if keys[""] || len(numeric) == 0 {
		return ""
	}
	return slices.MaxFunc(numeric, func(a, b *variable) int { return cmp.Compare(len(a.values), len(b.values)) }).key
}

// indexOfSize returns the last part that has the key and is a size, or -1.
func indexOfSize(parts []Part, key string) int {
	for i, part := range slices.Backward(parts) {
		if part.Key == key && isSize(part.Value) {
			return i
		}
	}
	return -1
}

// addProcs makes GOMAXPROCS a part of each name if some benchmark ran with several, and reports whether it did.
func (f *family) addProcs() bool {
	if !slices.ContainsFunc(f.benchmarks, func(b *results.Benchmark) bool { return procsOf(b) != procsOf(f.benchmarks[0]) }) {
		return false
	}
	for i, b := range f.benchmarks {
		f.names[i] = append(f.names[i], Part{Key: ProcsKey, Value: strconv.Itoa(procsOf(b)), separator: "/"})
	}
	return true
}

// procsOf knows that go test prints no suffix for a GOMAXPROCS of 1.
func procsOf(b *results.Benchmark) int { return max(b.Procs, 1) }

// group files each benchmark under its series and workload.
func (f *family) group(chosenRivals slot, chosenSize string) *Group {
	g := &Group{Name: f.function, Package: f.pkg, Config: f.config, Setup: setupOf(f.config)}
	rejoinValues(f.names, cmp.Or(chosenRivals.key, defaultRivalKey))
	separateSizes(f.names)
	var rivals slot
	rivals, g.Rivalry = f.rivalSlot(chosenRivals)
	if g.Rivalry == GuessedRivals || g.Rivalry == NoRivals {
		g.rivalFlags = f.rivalFlags()
	}
	implementations := f.takeOut(rivals)
	sizeKey := f.sizeKey(chosenSize)
	g.Scales = f.addProcs()
	if procs := f.benchmarks[0].Procs; procs > 0 && !g.Scales {
		g.Suffix = "-" + strconv.Itoa(procs)
	}

	var series ordered.Map[string, Series]
	var workloads ordered.Map[string, Workload]
	for i, parts := range f.names {
		w := workloads.At(joinParts(parts), func() Workload { return newWorkload(parts, sizeKey) })
		if len(w.Results) == 0 {
			name := joinParts(w.seriesParts)
			s := series.At(name, func() Series { return Series{Name: name, Parts: w.seriesParts} })
			s.Workloads = append(s.Workloads, w)
		}
		w.Results = append(w.Results, &Result{Implementation: implementations[i], Benchmark: f.benchmarks[i].Name, Source: f.benchmarks[i]})
	}
	g.Series, g.Implementations = series.Values, ordered.Distinct(implementations)
	return g
}

// takeOut removes a slot from every name, and returns what it held. The function's name stands in where it held nothing.
func (f *family) takeOut(s slot) (values []string) {
	for i, parts := range f.names {
		value := f.function
		if at := s.indexIn(parts); at >= 0 {
			value = parts[at].Value
			f.names[i] = slices.Delete(parts, at, at+1)
		}
		values = append(values, value)
	}
	return values
}

func newWorkload(parts []Part, sizeKey string) Workload {
	w := Workload{Name: joinParts(parts), Parts: parts, Position: NoSize, seriesParts: parts}
	at := indexOfSize(parts, sizeKey)
	if at >= 0 {
		w.Size = parseSize(parts[at].Value)
	} else {
		at = indexOfSize(parts, ProcsKey)
	}
	if at >= 0 {
		w.Along, w.Position = parts[at], parseSize(parts[at].Value)
		w.seriesParts = slices.Concat(parts[:at], parts[at+1:])
	}
	return w
}
