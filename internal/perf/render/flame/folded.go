package flame

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// Folded returns a line for each stack, with full names and in the profile's unit, as
// flamegraph.pl and speedscope read. A diff has two figures on a line, the old one first.
func (g Graph) Folded() []byte {
	costs := map[string]cost{}
	for i, side := range g.sides {
		for _, s := range side.stacks {
			names := profiling.Stack(s.sample)
			slices.Reverse(names)
			for k, name := range names {
				names[k] = strings.ReplaceAll(printable(name), ";", ":")
			}
			key := cmp.Or(strings.Join(names, ";"), unknownFunction)
			sum := costs[key]
			sum.add(g.cost(i, s))
			costs[key] = sum
		}
	}
	var out bytes.Buffer
	for _, key := range slices.Sorted(maps.Keys(costs)) {
		figure := func(i int) string { return foldedFigure(costs[key].value[i] / g.unit().size) }
		if g.isDiff() {
			fmt.Fprintln(&out, key, figure(oldSide), figure(newSide))
		} else {
			fmt.Fprintln(&out, key, figure(newSide))
		}
	}
	return out.Bytes()
}

// foldedFigure is a whole number, unless rounding to one could change it by more than 0.5%.
func foldedFigure(value float64) string {
	if math.Abs(value) >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(significant(value, sampledDigits), 'f', -1, 64)
}

// Five digits are finer than any sampling. Twelve keep a count whole, and drop the round-off of its sum.
const sampledDigits, countDigits = 5, 12

func significant(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return rounded
}
