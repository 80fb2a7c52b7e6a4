package flame

import (
	"fmt"
	"math"
	"strings"

	"github.com/algolab/algolab/internal/perf/render/units"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A Graph is a profile, or its difference from an older one.
type Graph struct {
	sides        []side // indexed by newSide and, in a diff, oldSide
	perOperation bool
	// Causes are what the counts and the compiler say of a difference. A page lists them.
	Causes []string
}

const (
	newSide = iota
	oldSide
)

// A side is a profile in the graph's terms.
type side struct {
	Profile
	stacks []stack
	scale  float64 // turns a sample's value into the graph's figure
}

// A cost is a figure on each side of a graph. Outside a diff its old one is 0.
type cost struct {
	value    [2]float64
	variance [2]float64 // from sampling
}

func (c cost) change() float64 { return c.value[newSide] - c.value[oldSide] }
func (c cost) larger() float64 { return max(math.Abs(c.value[newSide]), math.Abs(c.value[oldSide])) }

func (c cost) errorOfChange() float64      { return math.Sqrt(c.variance[newSide] + c.variance[oldSide]) }
func (c cost) relativeError(i int) float64 { return math.Sqrt(c.variance[i]) / math.Abs(c.value[i]) }

func (c *cost) add(more cost) {
	for i := range c.value {
		c.value[i] += more.value[i]
		c.variance[i] += more.variance[i]
	}
}

// Of returns the graph of one profile, per operation if it has a count of them.
func Of(p Profile) Graph { return newGraph(p) }

// Diff returns how p differs from old, in p's measure and unit. Two runs of equal
// length hide a speed-up, so the figures are per operation if both have a count.
func Diff(p, old Profile) (Graph, error) {
	old, err := old.Measuring(p.kind().Type)
	if err != nil {
		return Graph{}, fmt.Errorf("the profiles cannot be compared: %w", err)
	}
	if unitOf(p.kind().Unit).base != unitOf(old.kind().Unit).base {
		return Graph{}, fmt.Errorf("the profiles cannot be compared: one measures %q in %q, and the other in %q", p.kind().Type, p.kind().Unit, old.kind().Unit)
	}
	return newGraph(p, old), nil
}

func newGraph(profiles ...Profile) Graph {
	// What is live at the end of a run does not add up over operations.
	g := Graph{perOperation: !strings.HasPrefix(profiles[newSide].kind().Type, "inuse_")}
	for _, p := range profiles {
		g.perOperation = g.perOperation && p.Operations > 0
	}
	for _, p := range profiles {
		scale := unitOf(p.kind().Unit).size
		if g.perOperation {
			scale /= float64(p.Operations)
		}
		g.sides = append(g.sides, side{p, p.stacks(), scale})
	}
	return g
}

func (g Graph) isDiff() bool { return len(g.sides) == 2 }

// Statements is the measure, and the unit, of a profile that was counted and not sampled.
const Statements = "statements"

func (g Graph) isCount() bool { return g.unit().base == Statements }

// cost returns the cost of one stack of side i.
func (g Graph) cost(i int, of stack) (c cost) {
	s := g.sides[i]
	_, variance := s.sampling(of.sample)
	c.value[i], c.variance[i] = float64(of.sample.Value[s.measure])*s.scale, variance*s.scale*s.scale
	return c
}

func (g Graph) total() (total cost) {
	for i, side := range g.sides {
		for _, s := range side.stacks {
			total.add(g.cost(i, s))
		}
	}
	return total
}

// Title says what the graph shows.
func (g Graph) Title() string {
	p := g.sides[newSide]
	title := label(p.Run)
	if g.isDiff() {
		old := g.sides[oldSide]
		if old.Name == p.Name && old.Revision != "" {
			title += " against " + old.Revision
		} else {
			title += " against " + label(old.Run)
		}
	}
	basis := "totals"
	if g.perOperation {
		basis = "per operation"
	}
	return printable(fmt.Sprintf("%s: %s, %s", title, p.kind().Type, basis))
}

func label(r profiling.Run) string {
	if r.Revision == "" {
		return r.Name
	}
	return r.Name + " at " + r.Revision
}

// A unit is a multiple of a base unit. A graph's figures are in the base unit.
type unit struct {
	base string
	size float64
}

const (
	nanoseconds = "nanoseconds"
	byteUnit    = "bytes"
)

// unitOf knows the spellings of time and memory that profilers write.
func unitOf(name string) unit {
	switch strings.TrimSuffix(strings.ToLower(name), "s") {
	case "nanosecond", "n":
		return unit{nanoseconds, 1}
	case "microsecond", "u", "µ":
		return unit{nanoseconds, 1e3}
	case "millisecond", "m":
		return unit{nanoseconds, 1e6}
	case "second", "sec":
		return unit{nanoseconds, 1e9}
	case "byte", "b":
		return unit{byteUnit, 1}
	case "kilobyte", "kb":
		return unit{byteUnit, 1 << 10}
	case "megabyte", "mb":
		return unit{byteUnit, 1 << 20}
	case "gigabyte", "gb":
		return unit{byteUnit, 1 << 30}
	}
	if name == "s" {
		return unit{nanoseconds, 1e9}
	}
	return unit{name, 1}
}

func (g Graph) unit() unit { return unitOf(g.sides[newSide].kind().Unit) }

func (g Graph) format(value float64) string {
	switch base := g.unit().base; {
	case base == nanoseconds:
		return units.Seconds(value / 1e9)
	case base == byteUnit && value != 0 && math.Abs(value) < 10:
		return units.Number(value) + " B"
	case base == byteUnit:
		return units.Bytes(value)
	case base == Statements:
		return units.Value(significant(value, countDigits), "")
	}
	return units.Number(value)
}

// formatSide gives a side's figure, with no more digits than its samples support.
func (g Graph) formatSide(c cost, i int) string {
	return supported(g.format(c.value[i]), c.relativeError(i))
}

// formatChange is as in "20 ns dearer".
func (g Graph) formatChange(c cost) string {
	change := math.Abs(c.change())
	return supported(g.format(change), c.errorOfChange()/change) + " " + g.direction(c)
}

func (g Graph) direction(c cost) string {
	down, up := "cheaper", "dearer"
	if g.isCount() {
		down, up = "fewer", "more"
	}
	if c.change() < 0 {
		return down
	}
	return up
}
