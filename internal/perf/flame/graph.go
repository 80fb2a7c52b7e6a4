package flame

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/units"
)

// A Graph is a profile, or its difference from a base.
type Graph struct {
	sides        []Profile // the profile, then any base
	perOperation bool
}

// Of returns the graph of one profile, per operation if it has a count of them.
func Of(p Profile) Graph { return Graph{[]Profile{p}, p.Operations > 0} }

// Diff returns p less base. Two runs of equal length hide a speed-up, so the
// figures are per operation if both have a count, and else are labelled totals.
func Diff(p, base Profile) (Graph, error) {
	base, err := base.Measuring(p.kind().Type)
	if err != nil {
		return Graph{}, fmt.Errorf("the profiles cannot be compared: %w", err)
	}
	return Graph{[]Profile{p, base}, p.Operations > 0 && base.Operations > 0}, nil
}

func (g Graph) isDiff() bool { return len(g.sides) == 2 }

// Title says what the graph shows.
func (g Graph) Title() string {
	title, basis := g.sides[0].Name, "totals"
	if g.isDiff() {
		title += " against " + g.sides[1].Name
	}
	if g.perOperation {
		basis = "per operation"
	}
	return fmt.Sprintf("%s: %s, %s", title, g.sides[0].kind().Type, basis)
}

func (g Graph) value(side Profile, sample *profile.Sample) float64 {
	if g.perOperation {
		return float64(sample.Value[side.measure]) / float64(side.Operations)
	}
	return float64(sample.Value[side.measure])
}

// scaled returns a side with just its measure, in the graph's terms. Rounding
// errors are carried on, so that many small samples do not vanish.
func (g Graph) scaled(side Profile) *profile.Profile {
	p := side.data.Copy()
	p.SampleType, p.DefaultSampleType = p.SampleType[side.measure:side.measure+1], ""
	p.PeriodType, p.DurationNanos, p.DocURL = p.SampleType[0], 0, ""
	owed := 0.0
	for _, sample := range p.Sample {
		owed += g.value(side, sample)
		sample.Value = []int64{int64(math.Round(owed))}
		owed -= math.Round(owed)
	}
	return p
}

// merged returns the graph as pprof's -diff_base would.
func (g Graph) merged() (*profile.Profile, error) {
	p := g.scaled(g.sides[0])
	if !g.isDiff() {
		return p, nil
	}
	base := g.scaled(g.sides[1])
	base.SetLabel("pprof::base", []string{"true"})
	base.Scale(-1)
	return profile.Merge([]*profile.Profile{p, base})
}

// Folded returns a line for each stack, as speedscope and flamegraph.pl read. A
// diff has two figures on a line, the base's first.
func (g Graph) Folded() []byte {
	values := map[string][2]int64{}
	for i, side := range g.sides {
		for _, sample := range g.scaled(side).Sample {
			names := Stack(sample)
			slices.Reverse(names)
			for k, name := range names {
				names[k] = strings.ReplaceAll(printable(name), ";", ":")
			}
			stack := cmp.Or(strings.Join(names, ";"), "(unknown)")
			sums := values[stack]
			sums[i] += sample.Value[0]
			values[stack] = sums
		}
	}
	var out bytes.Buffer
	for _, stack := range slices.Sorted(maps.Keys(values)) {
		if sums := values[stack]; g.isDiff() && sums != [2]int64{} {
			fmt.Fprintln(&out, stack, sums[1], sums[0])
		} else if sums[0] != 0 {
			fmt.Fprintln(&out, stack, sums[0])
		}
	}
	return out.Bytes()
}

// printable keeps a name from breaking a line or steering a terminal.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
}

func (g Graph) format(value float64) string {
	switch g.sides[0].kind().Unit {
	case "nanoseconds":
		return units.Seconds(value / 1e9)
	case "bytes":
		return units.Bytes(value)
	}
	return units.Number(value)
}
