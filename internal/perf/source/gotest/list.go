package gotest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Listing is what a short run of some benchmarks showed.
type Listing struct {
	Benchmarks []*Benchmark
	// Failures have a Name, unless the package failed as a whole, and a Reason.
	Failures []results.Failure
	// Skips have the message of b.Skip. Their names have the GOMAXPROCS suffix.
	Skips []results.Note
	// Reads has what each function read, with its sub-benchmarks and the process's start, whether or not it had a result.
	Reads map[string][]Read
	// Machine has the goos, goarch and cpu lines.
	Machine []results.Setting
	// UnitLines are those that the benchmarks printed.
	UnitLines []string
}

// Add appends another listing.
func (l *Listing) Add(other Listing) {
	l.Benchmarks = append(l.Benchmarks, other.Benchmarks...)
	l.Failures = append(l.Failures, other.Failures...)
	l.Skips = append(l.Skips, other.Skips...)
	for function, reads := range other.Reads {
		l.addReads(function, reads)
	}
	if l.Machine == nil {
		l.Machine = other.Machine
	}
	for _, line := range other.UnitLines {
		if !slices.Contains(l.UnitLines, line) {
			l.UnitLines = append(l.UnitLines, line)
		}
	}
}

func (l *Listing) addReads(function string, reads []Read) {
	if l.Reads == nil {
		l.Reads = map[string][]Read{}
	}
	l.Reads[function] = append(l.Reads[function], reads...)
}

// FailedOrSkipped reports whether any benchmark of a function did.
func (l *Listing) FailedOrSkipped(function results.ID) bool {
	isOfIt := func(id results.ID) bool {
		return id.Package == function.Package && FunctionOf(id.Name) == function.Name
	}
	return slices.ContainsFunc(l.Failures, func(f results.Failure) bool { return isOfIt(f.ID()) }) ||
		slices.ContainsFunc(l.Skips, func(n results.Note) bool { return isOfIt(n.ID) })
}

// Drop removes the benchmarks, failures and skips for which a function is true. isResult tells the first from the others.
func (l *Listing) Drop(drop func(id results.ID, isResult bool) bool) {
	l.Benchmarks = slices.DeleteFunc(l.Benchmarks, func(b *Benchmark) bool {
		return drop(results.ID{Package: b.Package.ImportPath, Name: b.Name}, true)
	})
	l.Failures = slices.DeleteFunc(l.Failures, func(f results.Failure) bool { return drop(f.ID(), false) })
	l.Skips = slices.DeleteFunc(l.Skips, func(n results.Note) bool { return drop(n.ID, false) })
}

// A Part is what a listing does with a benchmark's function.
type Part int

// The parts.
const (
	// Omit does not run it.
	Omit Part = iota
	// RunOnce runs one iteration, which shows its sub-benchmarks and what it reads.
	RunOnce
	// Estimate runs it for long enough to estimate its time.
	Estimate
)

// estimateTime is short, as there may be thousands of benchmarks, and samples correct a poor estimate.
const estimateTime = 2 * time.Millisecond

// List runs the benchmarks that a launch selects, in order, since only running one shows its sub-benchmarks.
// After a crash or a timeout, it starts again without the one to blame.
func (p *Package) List(ctx context.Context, launch Launch, partOf func(function string) Part) (Listing, error) {
	l := &lister{pkg: p, launch: launch, partOf: partOf, lengths: map[string]Length{}, done: map[string]bool{}}
	var err error
	if launch.Binary, err = p.Binary(ctx, 0); err != nil {
		return Listing{}, err
	}
	launch.logReads = true
	for again := true; again; {
		process, err := p.start(ctx, launch)
		if err != nil {
			return Listing{}, err
		}
		again = l.follow(process)
		process.Close()
		l.Add(Listing{Machine: process.output.machine, UnitLines: process.output.unitLines})
		if ctx.Err() != nil {
			return Listing{}, context.Cause(ctx)
		}
	}
	return l.Listing, nil
}

type lister struct {
	Listing
	pkg     *Package
	launch  Launch
	partOf  func(function string) Part
	lengths map[string]Length
	// done has the benchmarks that a new start should skip.
	done map[string]bool
	// entered has the process itself, and then the benchmarks that are running, the outermost first.
	entered []entered
}

type entered struct {
	name  string
	since time.Time
	reads []Read
	// childrenCost is how long those of its sub-benchmarks took that have ended.
	childrenCost time.Duration
}

// follow lists what one process runs, and reports whether a new start could get further.
func (l *lister) follow(p *Process) (again bool) {
	l.entered = []entered{{}}
	knownFailures := len(l.Failures)
	for {
		e, err := p.next()
		current := &l.entered[len(l.entered)-1]
		current.reads = append(current.reads, e.reads...)
		switch {
		case err != nil && len(l.entered) > 1:
			l.fail(current.name, err.Error())
			l.done[current.name] = true
			l.keepReads(l.entered...)
			return true
		case err != nil:
			if !errors.Is(err, errEnded) && len(l.Failures) == knownFailures {
				l.Failures = append(l.Failures, results.Failure{Package: l.pkg.ImportPath, Reason: err.Error()})
			}
			return false
		case e.reached != "":
			p.send(l.enter(e.reached))
		default:
			l.leave(e)
		}
	}
}

func (l *lister) enter(name string) Length {
	part := l.partOf(FunctionOf(strings.TrimPrefix(name, prefix)))
	if part == Omit || l.done[name] {
		return Length{}
	}
	l.entered = append(l.entered, entered{name: name, since: time.Now()})
	switch {
	case part == RunOnce:
		return once
	case l.launch.Iterations > 0:
		return Length{Iterations: l.launch.Iterations}
	}
	return Length{Time: estimateTime}
}

func (l *lister) leave(e event) {
	left := l.entered[len(l.entered)-1]
	l.done[left.name] = true
	l.keepReads(l.entered[0], left)
	switch {
	case e.failed:
		l.fail(left.name, e.failure())
	case e.skipped:
		l.Skips = append(l.Skips, results.Note{Kind: results.Skipped, ID: l.id(left.name), Text: e.log})
		l.lengths[left.name] = once
	case e.result == nil:
		l.lengths[left.name] = once
	default:
		l.lengths[left.name] = Length{Iterations: e.result.Iterations}
		l.addBenchmark(left.name, e.result)
	}
	l.entered = l.entered[:len(l.entered)-1]
	l.entered[len(l.entered)-1].childrenCost += time.Since(left.since)
}

// keepReads files some levels' reads under the last one's function.
func (l *lister) keepReads(levels ...entered) {
	function := FunctionOf(strings.TrimPrefix(levels[len(levels)-1].name, prefix))
	for _, level := range levels {
		l.addReads(function, level.reads)
	}
}

func (l *lister) addBenchmark(name string, result *Result) {
	b := &Benchmark{Package: l.pkg, Name: strings.TrimPrefix(name, prefix), Launch: l.launch, Position: len(l.Benchmarks), Listed: result, lengths: l.lengths}
	for _, level := range l.entered {
		b.Reads = append(b.Reads, level.reads...)
		b.EarlierCost += level.childrenCost
		if level.name != "" && level.name != name {
			b.parents = append(b.parents, level.name)
		}
	}
	l.Benchmarks = append(l.Benchmarks, b)
}

func (l *lister) id(name string) results.ID {
	return results.ID{Package: l.pkg.ImportPath, Name: FullName(strings.TrimPrefix(name, prefix), l.launch.Procs)}
}

func (l *lister) fail(name, reason string) {
	// A parent fails with its child.
	id := l.id(name)
	if !l.launch.ForceProcs { // it holds for every GOMAXPROCS
		id.Name = strings.TrimPrefix(name, prefix)
	}
	inside := strings.TrimPrefix(name, prefix) + "/"
	if !slices.ContainsFunc(l.Failures, func(f results.Failure) bool {
		return f.Name == id.Name || reason == "FAIL" && strings.HasPrefix(f.Name, inside)
	}) {
		l.Failures = append(l.Failures, results.Failure{Package: id.Package, Name: id.Name, Reason: reason})
	}
}
