// Package gate decides whether new results are slower than old ones.
package gate

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/stats"
	"github.com/algolab/algolab/internal/perf/units"
)

// A Row is a benchmark that both sides have.
type Row struct {
	Name     string
	Old, New float64 // median seconds
	P        float64 // of a two-sided rank test, after Holm's correction
	Verdict  Verdict
}

// A Verdict is what a row shows.
type Verdict string

// A row is Slower or Faster only if its change is significant and over the threshold.
const (
	Slower    Verdict = "SLOWER"
	Faster    Verdict = "faster"
	Unchanged Verdict = "~"
)

// A Comparison is the outcome for two sets of results.
type Comparison struct {
	Rows            []Row
	Vanished, Added []string
	Warnings        []string
}

// Compare tests every benchmark in common. threshold is a fraction, such as 0.05.
// With an error, the comparison still lists what vanished.
func Compare(before, after *results.Set, threshold float64) (c Comparison, err error) {
	c.Warnings = slices.Concat(before.Warnings, after.Warnings)
	old, oldErr := byName(before, "OLD")
	fresh, newErr := byName(after, "NEW")
	if err := errors.Join(oldErr, newErr); err != nil {
		return c, err
	}
	if a, b := before.Benchmarks[0].Setup.Machine(), after.Benchmarks[0].Setup.Machine(); a != b {
		c.Warnings = append(c.Warnings, fmt.Sprintf("OLD is from %s and NEW from %s, so a change may be the machine's", a, b))
	}
	var pairs [][2]*results.Benchmark
	for _, b := range before.Benchmarks {
		if counterpart := fresh[identity(b)]; counterpart != nil {
			pairs = append(pairs, [2]*results.Benchmark{b, counterpart})
		} else {
			c.Vanished = append(c.Vanished, b.Name+b.Suffix)
		}
	}
	for _, b := range after.Benchmarks {
		if old[identity(b)] == nil {
			c.Added = append(c.Added, b.Name+b.Suffix)
		}
	}
	if len(pairs) == 0 {
		return c, errors.New("no benchmarks in common; the package, the name and the GOMAXPROCS suffix must all match")
	}
	c.Rows, err = test(pairs, threshold)
	return c, err
}

func identity(b *results.Benchmark) string { return b.Package + " " + b.Name + b.Suffix }

func byName(set *results.Set, side string) (map[string]*results.Benchmark, error) {
	named := map[string]*results.Benchmark{}
	for _, b := range set.Benchmarks {
		if other := named[identity(b)]; other != nil {
			return nil, fmt.Errorf("%s has %s from two setups, which cannot be pooled: %v; and %v", side, b.Name, other.Setup, b.Setup)
		}
		named[identity(b)] = b
	}
	return named, nil
}

// canReach reports whether samples that do not overlap at all would be significant among so many rows.
func canReach(oldCount, newCount, rows int) bool {
	return 2*float64(rows) <= stats.Alpha*combin.GeneralizedBinomial(float64(oldCount+newCount), float64(oldCount))
}

func test(pairs [][2]*results.Benchmark, threshold float64) ([]Row, error) {
	rows, p := make([]Row, len(pairs)), make([]float64, len(pairs))
	for i, pair := range pairs {
		sample := func(side int) *benchmath.Sample {
			return benchmath.NewSample(slices.Clone(pair[side].Samples[results.Time]), &benchmath.DefaultThresholds)
		}
		old, fresh := sample(0), sample(1)
		if !canReach(len(old.Values), len(fresh.Values), len(pairs)) {
			enough := 1
			for !canReach(enough, enough, len(pairs)) {
				enough++
			}
			return nil, fmt.Errorf("too few samples: %s has %d and %d, but with %d rows no change is significant below %d a side",
				pair[0].Name, len(old.Values), len(fresh.Values), len(pairs), enough)
		}
		median := func(s *benchmath.Sample) float64 { return benchmath.AssumeNothing.Summary(s, 1-stats.Alpha).Center }
		rows[i], p[i] = Row{Name: pair[0].Name + pair[0].Suffix, Old: median(old), New: median(fresh)}, rankTest(old, fresh)
	}
	for i, corrected := range stats.Holm(p) {
		row := &rows[i]
		switch row.P, row.Verdict = corrected, Unchanged; {
		case corrected > stats.Alpha:
		case row.New > row.Old*(1+threshold):
			row.Verdict = Slower
		case row.New < row.Old*(1-threshold):
			row.Verdict = Faster
		}
	}
	return rows, nil
}

func rankTest(a, b *benchmath.Sample) float64 { return benchmath.AssumeNothing.Compare(a, b).P }

// Slowdowns counts the rows that fail the gate.
func (c Comparison) Slowdowns() (count int) {
	for _, row := range c.Rows {
		if row.Verdict == Slower {
			count++
		}
	}
	return count
}

// Write prints the table, and the benchmarks that only one side has.
func (c Comparison) Write(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(c.Rows) > 0 {
		fmt.Fprintln(table, "benchmark\told\tnew\tchange\tHolm p\tverdict")
	}
	for _, row := range c.Rows {
		fmt.Fprintf(table, "%s\t%s\t%s\t%+.1f%%\t%.4f\t%s\n", row.Name, units.Seconds(row.Old), units.Seconds(row.New), 100*(row.New/row.Old-1), row.P, row.Verdict)
	}
	if len(c.Vanished) > 0 {
		fmt.Fprintf(table, "vanished:\n  %s\n", strings.Join(c.Vanished, "\n  "))
	}
	if len(c.Added) > 0 {
		fmt.Fprintf(table, "new:\n  %s\n", strings.Join(c.Added, "\n  "))
	}
	return table.Flush()
}
