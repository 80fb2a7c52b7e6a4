package review

import (
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/source/impact"
)

// Facts are what the choice of benchmarks rests on. Their paths are slash paths from the repository's root.
type Facts struct {
	// Packages are those with benchmarks on either side.
	Packages []*Package
	// Changes leave out the test files and testdata that both sides were given.
	Changes []Change
}

// A Change is a file that differs between the sides.
type Change struct {
	Path string
	// OnlyComments is true for a Go file with the same code on both.
	OnlyComments bool
}

// A Package is one with benchmarks.
type Package struct {
	ImportPath string
	impact.FileAccess
	// Functions are the new side's, in the order in which they run, and then those that only the old side has.
	Functions []Function
	// Trace is nil until the new side's benchmarks have run once. TraceGap says why it may lack something, or is "".
	Trace    *impact.Trace
	TraceGap string
	// TestdataChanged is true if any that the package may read has.
	TestdataChanged bool
}

// A Function is a benchmark's, named without "Benchmark".
type Function struct {
	Name         string
	InOld, InNew bool
	// Edit names a declaration of the benchmark's own that differs between the sides, or is "".
	Edit string
	// CodeChange says how the compiled code that it runs has changed, or is "".
	CodeChange string
}

// Rules are what the user and the base's policy have decided.
type Rules struct {
	Policy      *policy.Policy
	Acceptances []policy.Acceptance
	// Bench and Skip are the flags of go test.
	Bench, Skip string
	// Shard counts from 1 to Shards. The shards share the benchmarks' functions out between them.
	Shard, Shards int
	// InvitesSkips is true with a flag, such as -short, that benchmarks answer by skipping themselves.
	InvitesSkips bool
}

func (r Rules) isFiltered() bool { return r.Bench != "." || r.Skip != "" }

// row is what a policy calls one of the package's benchmarks.
func (p *Package) row(name string) policy.Row {
	return policy.Row{Package: p.ImportPath, Dir: p.Dir, Name: name}
}

// rowAndBelow stands for a benchmark whose sub-benchmarks are unknown.
func (p *Package) rowAndBelow(name string) policy.Row {
	row := p.row(name)
	row.AnyBelow = true
	return row
}
