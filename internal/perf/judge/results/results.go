// Package results reads and writes the output of any project's go test -bench:
// every configuration key, every unit, and every sign that the run failed.
package results

import (
	"fmt"
	"strings"
)

// The units that go test prints itself.
const (
	Time       = "ns/op"
	Throughput = "MB/s"
	Bytes      = "B/op"
	Allocs     = "allocs/op"
)

// Statements is the lab's own unit: the Go statements that an operation executes. It stands on lines of its own.
const Statements = "stmts/op"

// AllocsResolution is the least fraction of an allocation that counts. Less is mostly a set-up's, spread over the iterations.
const AllocsResolution = 0.05

// A File is what one results file holds.
type File struct {
	Name string
	// Benchmarks are in the order first seen.
	Benchmarks []*Benchmark
	// Failures is empty only if nothing in the file says that the run went wrong.
	Failures []Failure
	Warnings []string
	Notes    []Note

	declared map[unitProperty]string
}

// A Benchmark is all the samples of one name, in one package, under one configuration.
type Benchmark struct {
	File    *File
	Config  Config
	Package string
	// Name has neither "Benchmark" nor the GOMAXPROCS suffix.
	Name string
	// Procs is the number in that suffix, or 0 if there is none.
	Procs int
	// Units are spelled as go test prints them, in the order first seen.
	Units []string
	// Samples holds each unit's values, in the order that they were taken.
	Samples map[string][]float64
	// Lines says where in the file each sample stood, and CountLines each count of [Statements].
	Lines, CountLines []int
	// Method says how the lab measured it, and is empty for other results.
	Method string
}

// FullName returns the name with its GOMAXPROCS suffix.
func (b *Benchmark) FullName() string { return b.ID().Name }

// LinesOf returns where in the file the samples stood that may have a unit.
func (b *Benchmark) LinesOf(unit string) []int {
	if unit == Statements && b.CountLines != nil {
		return b.CountLines
	}
	return b.Lines
}

// A Failure is a panic, a FAIL, a failed build or a result that could not be read.
type Failure struct {
	// Package and Name are empty where the file does not say. Name is as
	// printed, so it may lack the GOMAXPROCS suffix, or be that of a parent.
	Package, Name string
	File          string
	Line          int
	Reason        string
}

func (f Failure) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Summary()) }

// ID names what failed.
func (f Failure) ID() ID { return ID{f.Package, f.Name} }

// Summary says what failed and why, without the place in the file.
func (f Failure) Summary() string {
	if f.Name == "" {
		return f.Reason
	}
	return f.Name + ": " + f.Reason
}

// Names reports whether the failure names the benchmark.
func (f Failure) Names(b *Benchmark) bool {
	return f.MayAffect(b.Package) && (f.Name == b.Name || f.Name == b.FullName())
}

// MayAffect reports whether the failure may have happened in a package.
func (f Failure) MayAffect(pkg string) bool { return f.Package == pkg || f.Package == "" || pkg == "" }

// A Meaning says how to judge the values of a unit.
type Meaning struct {
	HigherIsBetter bool
	// Exact is true for a count that has no noise, so that one sample is enough.
	Exact bool
}

// A unitProperty is a unit, in benchfmt's spelling, and a key of its Unit line.
type unitProperty struct{ unit, key string }

// MeaningOf describes a unit as the first of the files that has a Unit line for it does.
// Without one, a rate per second is better when higher.
func MeaningOf(unit string, files ...*File) Meaning {
	declared := func(key string) string {
		property := unitProperty{tidy(unit), key}
		for _, f := range files {
			if value := f.declared[property]; value != "" {
				return value
			}
		}
		return ""
	}
	isRate := strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec") || strings.HasSuffix(unit, "/second")
	better := declared("better")
	return Meaning{
		HigherIsBetter: better == "higher" || better == "" && isRate,
		Exact:          declared("assume") == "exact",
	}
}

// Declared returns a file for [MeaningOf] that has some Unit lines.
func Declared(unitLines []string) *File {
	// A file without a result is refused.
	f, err := Read(strings.NewReader(strings.Join(unitLines, "\n")+"\nBenchmarkAny 1 1 ns/op\n"), "the benchmarks' output")
	if err != nil {
		return new(File)
	}
	return f
}

// One of these is in the Method of a benchmark that needs the machine to itself.
const (
	SeveralCores = "it uses several cores"
	Collides     = "two copies cannot run at once"
)

// ByCPUTime is in the Method of a benchmark whose ns/op is CPU time.
const ByCPUTime = "by CPU time"

// MixedClocks warns of a comparison of two benchmarks for which [SameClock] is false.
const MixedClocks = "Some times are CPU time, and are compared with times by the clock, which are higher on a busy machine. " +
	"Measure both in one run, or both with -portable."

// SameClock reports whether both benchmarks were timed by CPU time, or both by the clock.
func SameClock(a, b *Benchmark) bool {
	return strings.Contains(a.Method, ByCPUTime) == strings.Contains(b.Method, ByCPUTime)
}

// Waits is in the Method of a benchmark that spends time off the CPU.
const Waits = "it sleeps or waits"

// NoResultWithin starts the reason of a failure that is only one of time.
const NoResultWithin = "no result within"
