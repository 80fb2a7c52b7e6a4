// Package lineup enters the problems' implementations, and contestants' programs,
// in a race. Every answer is checked, and a rival that is wrong gets no time.
package lineup

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/timing/race"
	"github.com/algolab/algolab/internal/process"
)

// A Lineup is the contests of one run.
type Lineup struct {
	Contests []*Contest
	// SampleTime is the least that a sample runs for.
	SampleTime time.Duration
	// Scratch is a folder for the programs' input files.
	Scratch string

	// Wrong lists the rivals that gave a wrong answer or crashed.
	Wrong []Disqualification
}

// A Contest is a workload and the rivals entered for it.
type Contest struct {
	bench.Workload
	// Load is called again after each rest, so that the heap holds one workload's inputs at a time, as under go test.
	Load   func() (*bench.Inputs, error)
	Rivals []Rival
}

// A Rival is a built-in implementation, or a program if it has one.
type Rival struct {
	Name    string
	Program process.Program
}

// A Disqualification is a rival's first failure.
type Disqualification struct {
	bench.Workload
	Rival  string
	Reason error
}

func (d Disqualification) String() string {
	return fmt.Sprintf("%s has no time: %v: %v", d.Rival, d.Workload, d.Reason)
}

// FullName returns a rival's benchmark name as it is stored, without "Benchmark".
func (c *Contest) FullName(rival string) string {
	return results.Key{Name: c.Name(rival), Procs: runtime.GOMAXPROCS(0)}.ID().Name
}

// Header returns the lines that go test -bench would print before the results.
func Header(seed uint64) string {
	cpu := cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown")
	return fmt.Sprintf("goos: %s\ngoarch: %s\npkg: %s\ncpu: %s\n%s", runtime.GOOS, runtime.GOARCH, bench.Package, cpu, bench.Header(seed))
}

// Groups returns a group for each contest. Their samples follow a [Header].
func (l *Lineup) Groups(w *results.Writer) (groups []*race.Group) {
	for _, contest := range l.Contests {
		group := &race.Group{Name: contest.String(), Sampler: &sampler{lineup: l, Contest: contest}}
		for _, rival := range contest.Rivals {
			group.Contenders = append(group.Contenders, &race.Contender{ID: results.ID{Name: contest.FullName(rival.Name)}, Results: w})
		}
		groups = append(groups, group)
	}
	return groups
}

func (l *Lineup) isWrong(problem, rival string) bool {
	return slices.ContainsFunc(l.Wrong, func(d Disqualification) bool { return d.Problem == problem && d.Rival == rival })
}

// WithoutWrong returns results with a failure in place of each wrong rival's times, as it may have been right at first.
func (l *Lineup) WithoutWrong(measured []byte) []byte {
	takenBack := map[string]bool{}
	for _, contest := range l.Contests {
		for _, rival := range contest.Rivals {
			takenBack["Benchmark"+contest.FullName(rival.Name)] = l.isWrong(contest.Problem, rival.Name)
		}
	}
	var kept bytes.Buffer
	for line := range bytes.Lines(measured) {
		name, _, _ := bytes.Cut(line, []byte(" "))
		if !takenBack[string(name)] {
			kept.Write(line)
		}
	}
	for _, d := range l.Wrong {
		_ = results.NewWriter(&kept).Failure(bench.Package, "", d.String()) // a buffer takes everything
	}
	return kept.Bytes()
}
