package results

import (
	"regexp"
	"strconv"
	"strings"
)

// A Key tells a benchmark from every other. Name has neither "Benchmark" nor a GOMAXPROCS suffix.
// Procs is GOMAXPROCS, or 0 for the benchmark at any.
type Key struct {
	Package, Name string
	Procs         int
}

// An ID names a benchmark as a results file does. Name has no "Benchmark", and Package is empty where the results do not say.
type ID struct{ Package, Name string }

// ID has the name as go test prints it, with any GOMAXPROCS suffix.
func (k Key) ID() ID {
	if k.Procs <= 1 {
		return ID{k.Package, k.Name}
	}
	return ID{k.Package, k.Name + "-" + strconv.Itoa(k.Procs)}
}

// ID returns the benchmark's package, and its name as go test printed it, with any GOMAXPROCS suffix.
func (b *Benchmark) ID() ID { return Key{b.Package, b.Name, b.Procs}.ID() }

var procsSuffix = regexp.MustCompile(`-\d+$`)

// CutProcs splits off what looks like a GOMAXPROCS suffix, such as "-8". That may also be the end of the name itself.
func CutProcs(name string) (bare, suffix string) {
	suffix = procsSuffix.FindString(name)
	return strings.TrimSuffix(name, suffix), suffix
}
