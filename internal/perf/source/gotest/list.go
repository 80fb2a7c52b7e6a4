package gotest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Part is what a listing does with a benchmark.
type Part int

// Each part runs the benchmark for longer than the part before it.
const (
	// Omit does not run it.
	Omit Part = iota
	// RunOnce runs one iteration, which shows its sub-benchmarks and what it reads.
	RunOnce
	// Estimate runs it for long enough to estimate its time.
	Estimate
)

// EstimateAll gives every benchmark the same part.
func EstimateAll(string) Part { return Estimate }

// estimateTime is short, as there may be thousands of benchmarks, and samples correct a poor estimate.
const estimateTime = 2 * time.Millisecond

// List runs the benchmarks that a launch selects, in order, since only running one shows its sub-benchmarks.
// After a crash or a timeout, it starts again without the one to blame.
func (p *Package) List(ctx context.Context, launch Launch, partOf func(name string) Part) (Listing, error) {
	l := &lister{pkg: p, launch: launch, partOf: partOf, lengths: map[string]Length{}, done: map[string]bool{}}
	var err error
	if launch.Binary, err = p.Binary(ctx, Layout{}); err != nil {
		return Listing{}, err
	}
	launch.logReads, launch.Rivals = true, cmp.Or(launch.Rivals, "check")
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
	for _, failure := range l.Failures {
		if err := MachineFault(failure.Reason); err != nil {
			return Listing{}, err
		}
	}
	return l.Listing, nil
}

type lister struct {
	Listing
	pkg     *Package
	launch  Launch
	partOf  func(name string) Part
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
	// childrenCost is how long its finished sub-benchmarks took.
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
		l.Add(Listing{Reads: map[string][]Read{l.pkg.ImportPath: e.reads}})
		switch {
		case err != nil && len(l.entered) > 1:
			l.fail(current.name, err.Error())
			l.done[current.name], l.Crashed = true, true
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
	part := l.partOf(strings.TrimPrefix(name, prefix))
	if part == Omit && !l.done[name] {
		l.visit(name, Visit{Status: Omitted})
		l.done[name] = true
	}
	if l.done[name] {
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
	switch {
	case e.failed:
		l.fail(left.name, e.failure())
	case e.skipped:
		l.visit(left.name, Visit{Status: Skipped, Message: e.log})
		l.lengths[left.name] = once
	case e.result == nil:
		l.visit(left.name, Visit{Status: Parent})
		l.lengths[left.name] = once
	default:
		l.lengths[left.name] = Length{Iterations: e.result.Iterations}
		l.addBenchmark(left.name, e.result)
	}
	l.entered = l.entered[:len(l.entered)-1]
	// Such a benchmark leaves nothing behind for another, and outside a listing it would run however slow it is.
	if e.isRival {
		delete(l.lengths, left.name)
		l.Visits[len(l.Visits)-1].IsRival = true
		return
	}
	l.entered[len(l.entered)-1].childrenCost += time.Since(left.since)
}

// maxCheapEarlier is up to what cost in a listing the benchmarks before one run for it, without evidence that it needs them.
// One iteration of each then takes about as long as a link.
const maxCheapEarlier = time.Second

func (l *lister) addBenchmark(name string, result *Result) {
	b := &Benchmark{Package: l.pkg, Name: strings.TrimPrefix(name, prefix), Launch: l.launch, Position: len(l.Benchmarks), lengths: l.lengths}
	b.Listed, b.PerIteration = result, result.PerIteration()
	for _, level := range l.entered {
		b.Reads = append(b.Reads, level.reads...)
		b.EarlierCost += level.childrenCost
		if level.name != "" && level.name != name {
			b.parents = append(b.parents, level.name)
		}
	}
	if b.Cost = time.Since(l.entered[len(l.entered)-1].since); b.EarlierCost < maxCheapEarlier {
		b.Earlier = RunEarlierOnce
	}
	l.Benchmarks = append(l.Benchmarks, b)
	l.visit(name, Visit{Status: Passed, Benchmark: b})
}

func (l *lister) visit(name string, v Visit) results.Key {
	v.Key = results.Key{Package: l.pkg.ImportPath, Name: strings.TrimPrefix(name, prefix), Procs: l.launch.Procs}
	l.Visits = append(l.Visits, v)
	return v.Key
}

func (l *lister) fail(name, reason string) {
	id := l.visit(name, Visit{Status: Failed, Message: reason}).ID()
	if !l.launch.ForceProcs { // it holds for every GOMAXPROCS
		id.Name = strings.TrimPrefix(name, prefix)
	}
	// A parent fails with its child.
	inside := strings.TrimPrefix(name, prefix) + "/"
	if !slices.ContainsFunc(l.Failures, func(f results.Failure) bool {
		return f.Name == id.Name || reason == "FAIL" && strings.HasPrefix(f.Name, inside)
	}) {
		l.Failures = append(l.Failures, results.Failure{Package: id.Package, Name: id.Name, Reason: reason})
	}
}
