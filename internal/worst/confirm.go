package worst

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A Clock has the worst input's time divided by the other inputs' times.
type Clock struct {
	OverTypical    verdict.Estimate `json:"overTypical"`
	OverWorstShape verdict.Estimate `json:"overWorstShape"`
}

// A Line is a line of source, with how often the worst input runs it.
type Line struct {
	File   string  `json:"file"`
	Number int     `json:"line"`
	Runs   float64 `json:"runs"`
	Source string  `json:"source"`
}

// confirm races the three inputs in an ordinary build, since statements are not time, and counts the worst one's lines.
func (s *Search) confirm(ctx context.Context, entry *gotest.Benchmark, result *Result) error {
	// So few rounds tell a ratio to about a tenth, which is all that this is for.
	options := measure.Options{Time: time.Second, Rounds: 8, SampleTime: 10 * time.Millisecond, Progress: race.NewProgress(io.Discard, false)}
	s.Progress.Printf("confirming by the clock")
	listed, err := s.listInputs(ctx, entry, &options.Query, result.Typical, result.Start, result.Worst)
	if err != nil {
		return err
	}
	var samples bytes.Buffer
	if err := options.Rivals(ctx, listed, &samples, [][]*gotest.Benchmark{listed.Benchmarks}); err != nil {
		return err
	}
	file, err := results.Read(&samples, "the times")
	if err != nil {
		return err
	}
	if len(file.Failures) > 0 {
		return fmt.Errorf("confirming by the clock: %s", file.Failures[0].Summary())
	}
	over := func(base int) verdict.Estimate {
		return verdict.SamplesOf(file.Benchmarks[base], file.Benchmarks[2], results.Time).Ratio(verdict.Alpha)
	}
	result.Clock = &Clock{over(0), over(1)}
	result.Lines, err = s.busiestLines(ctx, listed.Benchmarks[2])
	return err
}

// listInputs makes a benchmark of each input, in order.
func (s *Search) listInputs(ctx context.Context, entry *gotest.Benchmark, query *side.Query, inputs ...*Input) (*side.Listed, error) {
	const stem = "lab-worst-"
	for i, in := range inputs {
		if err := os.WriteFile(filepath.Join(s.inputs(), fmt.Sprint(stem, i, SavedSuffix)), in.File, 0o666); err != nil {
			return nil, err
		}
	}
	query.Bench, query.Timeout = gotest.Pattern(problemOf(entry.Name))+"/^shape="+stem, timeout
	listed := side.Unlisted(s.side)
	err := query.ListPackage(ctx, entry.Package.ImportPath, func(name string) gotest.Part {
		if _, rival := CutRival(name); rival != s.Rival && rival != "" {
			return gotest.Omit
		}
		return gotest.Estimate
	}, listed)
	if err == nil && len(listed.Failures) > 0 {
		err = fmt.Errorf("confirming by the clock: %s", listed.Failures[0].Summary())
	}
	if err == nil && len(listed.Benchmarks) != len(inputs) {
		err = fmt.Errorf("%s is too slow at this size to be confirmed by the clock", s.Rival)
	}
	return listed, err
}

func (s *Search) busiestLines(ctx context.Context, b *gotest.Benchmark) (lines []Line, err error) {
	const shown = 5
	if err := s.counts.Take(ctx, map[*gotest.Benchmark]int{b: 1}); err != nil {
		return nil, err
	}
	count := s.counts.Of(b)
	busiest := slices.SortedStableFunc(slices.Values(count.Lines), func(a, b counts.Line) int { return cmp.Compare(b.Runs, a.Runs) })
	for _, l := range busiest[:min(len(busiest), shown)] {
		line := Line{File: filepath.Base(l.File), Number: l.Number, Runs: l.Runs}
		if path, isOwn := s.side.Tree.Relative(l.File); isOwn {
			line.File = path
		}
		if source := strings.Split(string(b.Package.Module.Syntax.File(l.File).Source), "\n"); l.Number <= len(source) {
			line.Source = strings.TrimSpace(source[l.Number-1])
		}
		lines = append(lines, line)
	}
	return lines, count.Err
}
