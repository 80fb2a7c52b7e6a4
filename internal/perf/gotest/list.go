package gotest

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/process"
)

// A Benchmark is one that yields a result: a function, or a sub-benchmark with none of its own.
type Benchmark struct {
	Package *Package
	// Name has no "Benchmark" and no GOMAXPROCS suffix.
	Name string
}

// FullName returns the name as go test prints it at some GOMAXPROCS, without "Benchmark".
func FullName(name string, procs int) string {
	if procs == 1 {
		return name
	}
	return name + "-" + strconv.Itoa(procs)
}

// Pattern returns the -bench pattern that matches this benchmark.
func (b Benchmark) Pattern() string { return exactly(b.Name) }

// Flags returns the test binary's flags that run this benchmark, and nothing else.
func (b Benchmark) Flags() []string {
	// A sibling called "x/y" would match the pattern for "x".
	return []string{"-test.run=^$", "-test.bench=" + b.Pattern(), "-test.skip=" + b.Pattern() + "/."}
}

func exactly(name string) string {
	levels := strings.Split("Benchmark"+name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

// A Listing is what one iteration of each matching benchmark showed.
type Listing struct {
	Benchmarks []Benchmark
	// Failures have a Name, unless the package failed as a whole, and a Reason.
	Failures []results.Failure
	Skipped  []string
	// Machine has the goos, goarch and cpu lines.
	Machine []results.Setting
	// UnitLines are those that the benchmarks printed.
	UnitLines []string
}

// List finds the benchmarks that match a pattern of go test -bench. Only running a
// benchmark shows its sub-benchmarks, so each runs once. After a crash, or a
// timeout's worth of silence, it starts again without the one to blame.
func (p *Package) List(ctx context.Context, pattern string, procs int, timeout time.Duration) (Listing, error) {
	binary, err := p.Binary(ctx, 0)
	if err != nil {
		return Listing{}, err
	}
	l := &lister{pkg: p, procs: procs}
	for again := true; again && err == nil; {
		again, err = l.run(ctx, binary, pattern, timeout)
	}
	return l.Listing, err
}

// A lister reads the output of go test -v, which announces each benchmark before it runs.
type lister struct {
	Listing
	pkg   *Package
	procs int
	// done has the patterns of what a new start should skip.
	done []string

	output *lineWriter
	// running is the last name announced, and finished whether that one has reported.
	running  string
	finished bool
	// ended is true once the binary has printed PASS or FAIL.
	ended bool
	// sawFailure is true if a benchmark's own FAIL explains that.
	sawFailure bool
	lastLog    string
}

var errSilence = errors.New("silence")

func (l *lister) run(ctx context.Context, binary, pattern string, timeout time.Duration) (again bool, err error) {
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(timeout, func() { cancel(errSilence) })
	defer watchdog.Stop()
	l.running, l.ended, l.sawFailure = "", false, false
	l.output = &lineWriter{each: func(line string) {
		if l.read(line) {
			watchdog.Reset(timeout)
		}
	}}
	cmd := l.pkg.commandAt(limited, binary, l.procs,
		"-test.run=^$", "-test.v", "-test.benchmem", "-test.benchtime=1x", "-test.bench="+pattern, "-test.skip="+strings.Join(l.done, "|"))
	cmd.Stdout, cmd.Stderr = l.output, l.output
	if err := cmd.Start(); err != nil {
		return false, err
	}
	exit := wait(cmd)
	process.KillSurvivors(cmd)
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if exit == nil && !l.ended && l.running != "" {
		exit = errors.New("it ended the process")
	}
	if exit == nil || l.ended && l.sawFailure {
		return false, nil
	}
	if context.Cause(limited) == errSilence {
		return l.blame(l.suspect(), timedOut(timeout)), nil
	}
	culprit, err := l.findCulprit(ctx, binary, timeout)
	return l.blame(culprit, l.output.explain(exit)), err
}

// suspect returns the benchmark that was running when the process ended, or "".
func (l *lister) suspect() string {
	switch {
	case l.ended:
		return ""
	case l.finished:
		return functionOf(l.running)
	}
	return l.running
}

// findCulprit tries the last few results again, each alone. While a panic unwinds,
// go test may have time to print a result for that benchmark, and to start the next.
func (l *lister) findCulprit(ctx context.Context, binary string, timeout time.Duration) (string, error) {
	const mostOvertaken = 2
	for i := max(0, len(l.Benchmarks)-mostOvertaken); i < len(l.Benchmarks); i++ {
		alone := &run{benchmark: l.Benchmarks[i], binary: binary, procs: l.procs, iterations: 1}
		if err := inTurn(ctx, []*run{alone}, timeout, false); err != nil {
			return "", err
		}
		if alone.err != nil {
			l.Benchmarks = slices.Delete(l.Benchmarks, i, i+1)
			return alone.benchmark.Name, nil
		}
	}
	return l.suspect(), nil
}

// blame records a crash, and reports whether a new start could get further.
func (l *lister) blame(culprit, reason string) (again bool) {
	l.fail(culprit, reason)
	if culprit == "" || slices.Contains(l.done, exactly(culprit)) {
		return false
	}
	l.done = append(l.done, exactly(culprit))
	return true
}

func functionOf(name string) string {
	function, _, _ := strings.Cut(name, "/")
	return function
}

var (
	ending      = regexp.MustCompile(`--- (FAIL|SKIP): Benchmark(\S*)$`)
	machineLine = regexp.MustCompile(`^(goos|goarch|cpu): (.+)`)
)

// read reports whether the line shows progress.
func (l *lister) read(line string) bool {
	if match := ending.FindStringSubmatch(line); match != nil {
		l.end(match[2], match[1] == "FAIL")
		return true
	}
	if name, found := l.resultIn(line); found {
		l.announce(name)
		l.finished = true
		if b := (Benchmark{l.pkg, name}); !slices.Contains(l.Benchmarks, b) {
			l.Benchmarks = append(l.Benchmarks, b)
		}
		return true
	}
	match := machineLine.FindStringSubmatch(line)
	switch {
	case match != nil:
		if !slices.ContainsFunc(l.Machine, func(s results.Setting) bool { return s.Key == match[1] }) {
			l.Machine = append(l.Machine, results.Setting{Key: match[1], Value: strings.TrimSpace(match[2])})
		}
	case strings.HasPrefix(line, "Unit ") && !slices.Contains(l.UnitLines, line):
		l.UnitLines = append(l.UnitLines, line)
	case line == "PASS" || line == "FAIL":
		l.ended = true
	case strings.HasPrefix(line, "    "):
		l.lastLog = strings.TrimSpace(line)
	case strings.HasPrefix(line, "Benchmark") && !strings.ContainsAny(line, " \t"):
		return l.announce(line[len("Benchmark"):])
	}
	return false
}

// resultIn returns the name in a result's line, which a benchmark's own output may precede.
func (l *lister) resultIn(line string) (name string, found bool) {
	start := strings.Index(line, "Benchmark")
	if start < 0 || results.TrailingFigures(line) == "" {
		return "", false
	}
	if announced := strings.LastIndex(line, "Benchmark"+l.running); announced >= 0 && l.running != "" {
		start = announced
	}
	printed := strings.Fields(line[start:])[0][len("Benchmark"):]
	return strings.CutSuffix(printed, FullName("", l.procs))
}

func (l *lister) announce(name string) (isNew bool) {
	if name == l.running {
		return false
	}
	if l.running != "" && functionOf(name) != functionOf(l.running) {
		l.done = append(l.done, exactly(functionOf(l.running)))
	}
	l.running, l.finished, l.ended, l.lastLog = name, false, false, ""
	l.output.cause, l.output.failing = nil, false
	return true
}

func (l *lister) end(name string, failed bool) {
	l.finished = true
	l.sawFailure = l.sawFailure || failed
	if name == FullName(l.running, l.procs) {
		name = l.running
	}
	// A parent fails with its child.
	hasFailedChild := slices.ContainsFunc(l.Failures, func(f results.Failure) bool { return strings.HasPrefix(f.Name, name+"/") })
	switch {
	case failed && !hasFailedChild:
		l.fail(name, l.lastLog)
	case !failed && !slices.Contains(l.Skipped, name):
		l.Skipped = append(l.Skipped, name)
	}
}

func (l *lister) fail(name, reason string) {
	if reason == "" {
		reason = "FAIL"
	}
	if !slices.ContainsFunc(l.Failures, func(f results.Failure) bool { return f.Name == name }) {
		l.Failures = append(l.Failures, results.Failure{Package: l.pkg.ImportPath, Name: name, Reason: reason})
	}
}
