// Package measure races and counts the benchmarks of listed sides: two builds of
// each against one another, or one build's against each other.
package measure

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
	"github.com/algolab/algolab/internal/perf/timing/sample"
)

// Options say which benchmarks to look for, and how long to measure each.
type Options struct {
	side.Query

	// Time is the most that one comparison may take.
	Time time.Duration
	// LeastRounds raises the least number of samples, and Rounds, if not 0, fixes it.
	LeastRounds, Rounds int
	// SampleTime, if not 0, fixes the length of a sample.
	SampleTime time.Duration
	// Portable takes samples as on macOS and Windows.
	Portable bool
	// Count adds [results.Statements]. A benchmark that cannot be counted has then failed.
	Count bool

	Progress *race.Progress
	// TimeToExplain, if not nil, estimates the search for the causes of so many changes, which Progress then includes.
	TimeToExplain func(changes int) time.Duration
}

// leastRounds is one more than a verdict needs, which gives its interval a useful width.
const leastRounds = 5

// A session is one race of benchmarks, with its counts.
type session struct {
	*Options
	race    *race.Race
	groups  []*group
	writers map[*gotest.Benchmark]*results.Writer
	suites  map[suiteKey]*sample.Suite
	counts  *counts.Cache
	dead    map[*gotest.Benchmark]bool
	units   *results.File
}

type suiteKey struct {
	importPath string
	procs      int
}

// A group is benchmarks that are compared with each other.
type group struct {
	benchmarks []*gotest.Benchmark
	sampler    *sample.Sampler
	// areBuilds is true if they are builds of one benchmark, the newest last, and not rivals.
	areBuilds bool
}

func (o *Options) newSession(inDoubt func(*race.Group) []bool, known *counts.Cache, unitLines []string) *session {
	r := &race.Race{InDoubt: inDoubt, Progress: o.Progress, Time: o.Time, Rounds: o.Rounds, LeastRounds: max(o.LeastRounds, leastRounds)}
	return &session{
		Options: o, race: r, units: results.Declared(unitLines), suites: map[suiteKey]*sample.Suite{},
		writers: map[*gotest.Benchmark]*results.Writer{}, counts: known, dead: map[*gotest.Benchmark]bool{},
	}
}

// begin starts a side's results with what is known before any sample is taken.
func (s *session) begin(out io.Writer, header []results.Setting, known Preamble) (*results.Writer, error) {
	w := results.NewWriter(out, header...)
	err := w.Procs(s.AllProcs())
	for _, line := range known.UnitLines {
		err = errors.Join(err, w.Line(line))
	}
	for _, note := range known.Notes {
		err = errors.Join(err, w.Note(note))
	}
	for _, f := range known.Failures {
		err = errors.Join(err, w.Failure(f.Package, f.Name, f.Reason))
	}
	return w, err
}

func (s *session) addGroup(benchmarks []*gotest.Benchmark, areBuilds bool) *race.Group {
	key := suiteKey{benchmarks[0].Package.ImportPath, benchmarks[0].Launch.Procs}
	if s.suites[key] == nil {
		s.suites[key] = &sample.Suite{Layouts: s.layouts()}
	}
	sampler := sample.NewSampler(benchmarks, sample.Options{
		Time: s.Time, SampleTime: s.SampleTime, Iterations: s.Iterations, Portable: s.Portable,
		SharedCount: areBuilds, Units: s.units, Suite: s.suites[key],
		Warn: func(contender int, warning results.Note) error { return s.writers[benchmarks[contender]].Note(warning) },
	})
	entry := &race.Group{Name: benchmarks[0].ID().Name, Suite: s.suites[key], Sampler: sampler}
	for _, b := range benchmarks {
		entry.Contenders = append(entry.Contenders, &race.Contender{ID: b.ID(), Results: s.writers[b]})
	}
	s.groups = append(s.groups, &group{benchmarks, sampler, areBuilds})
	s.race.Groups = append(s.race.Groups, entry)
	return entry
}

// run does the most needed first, in case it is cut short: the samples for a verdict, the counts, and then more samples.
func (s *session) run(ctx context.Context) error {
	err := s.warnOfDead(ctx)
	if err == nil && s.Count {
		err = errors.Join(s.race.RunLeast(ctx), s.count(ctx))
	}
	// Once ctx has ended, the race only stores what it has.
	if err != nil && ctx.Err() == nil {
		return err
	}
	return s.race.Run(ctx)
}

func (s *session) warn(b *gotest.Benchmark, kind results.NoteKind, text string) error {
	return s.writers[b].Note(results.Note{Kind: kind, ID: b.ID(), Text: text})
}

// header returns the first lines of a results file: go test's own, and how many builds took turns.
func (o *Options) header(lines []results.Setting) []results.Setting {
	machine := results.NewConfig(lines...)
	return []results.Setting{
		{Key: "goos", Value: machine.Get("goos")}, {Key: "goarch", Value: machine.Get("goarch")},
		{Key: "pkg", Value: "none"}, {Key: "cpu", Value: machine.Get("cpu")},
		{Key: results.LayoutsKey, Value: strconv.Itoa(o.layouts())},
	}
}

// layouts returns how many builds of each package take turns: as many as could be linked in the Time.
func (o *Options) layouts() int {
	// Fewer than the least would say too little of how much the builds differ.
	const usualLink, least, most = 400 * time.Millisecond, 12, 32
	return min(max(int(o.Time/usualLink), least), most)
}
