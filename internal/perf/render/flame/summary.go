package flame

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/render/units"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// headline gives the graph's total, or in a diff the old one, the new one and their ratio.
// It may stand under a verdict that rests on far more, so it never says that nothing changed.
func (g Graph) headline() string {
	total := g.total()
	if !g.isDiff() {
		return "total " + g.formatSide(total, newSide)
	}
	figures := fmt.Sprintf("old %s, new %s: ", g.formatSide(total, oldSide), g.formatSide(total, newSide))
	smaller := min(total.value[oldSide], total.value[newSide])
	switch {
	case !g.changed(total, totalDeviations):
		return figures + "the profiles alone cannot tell these apart"
	case smaller <= 0:
		return figures + g.direction(total)
	case g.isCount():
		return fmt.Sprintf("%s%s (%s)", figures, g.formatChange(total), units.Change(total.change()/total.value[oldSide]))
	}
	ratioError := math.Hypot(total.relativeError(newSide), total.relativeError(oldSide))
	ratio := supported(units.Ratio(total.larger()/smaller), ratioError)
	if slices.Contains([]string{"1×", "1.0×", "1.00×"}, ratio) { // it would say that nothing changed
		return figures + g.formatChange(total)
	}
	return figures + ratio + " " + g.direction(total)
}

// evidence says what the figures rest on, or is empty if the profile does not say.
func (g Graph) evidence() string {
	if g.isCount() {
		return "The runtime, assembly and C code are not counted, and a count does not say who called a function."
	}
	fresh := g.sides[newSide].Samples()
	if g.isDiff() {
		old := g.sides[oldSide].Samples()
		if old+fresh == 0 {
			return ""
		}
		return fmt.Sprintf("Samples: %d old and %d new. One run of each shows where the cost lies, and does not settle whether it changed.", old, fresh)
	}
	switch {
	case fresh == 0:
		return ""
	case fresh < profiling.FewSamples && g.total().relativeError(newSide) > tolerance:
		return fmt.Sprintf("Samples: only %d, which show no more than the largest costs. A longer run has more.", fresh)
	}
	return fmt.Sprintf("Samples: %d.", fresh)
}

// steadiness says whether a count varied.
func (g Graph) steadiness(r profiling.Run) string {
	switch {
	case r.Most == 0:
		return ""
	case spread(r) == 0:
		return "The count was the same in every run."
	}
	return fmt.Sprintf("The count varies, from %s to %s in its runs, so these are means.", g.format(r.Least), g.format(r.Most))
}

// notes says what a reader must know to trust the figures.
func (g Graph) notes(functions hotList) (notes []string) {
	p := g.sides[newSide]
	if evidence := g.evidence(); evidence != "" {
		notes = append(notes, evidence)
	}
	if p.focus != nil {
		notes = append(notes, printable(fmt.Sprintf("Only stacks that match %s are shown.", p.focus)))
	}
	if p.ignore != nil {
		notes = append(notes, printable(fmt.Sprintf("Stacks that match %s are left out.", p.ignore)))
	}
	for i, side := range slices.Backward(g.sides) {
		note := cmp.Or(g.agreement(i), g.steadiness(side.Run))
		if note == "" && len(side.stacks) == 0 {
			note = "This profile has no samples."
		}
		if note != "" && g.isDiff() {
			note = [...]string{newSide: "New: ", oldSide: "Old: "}[i] + note
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	if g.isDiff() && len(functions.Rows) == 0 {
		notes = append(notes, "No single function differs by enough for these profiles to show it.")
	}
	if g.isDiff() && (p.Operations == 0 || g.sides[oldSide].Operations == 0) {
		notes = append(notes, "These are totals, since a count of operations is missing. Runs of equal length hide a change of speed.")
	}
	return notes
}

// tolerance is how far a graph's total may be from the benchmark's figure and still agree with it.
const tolerance = 0.1

// fewOperations give a rough figure, since the first ones are slower and are subtracted with the set-up.
const fewOperations = 20

// reportedUnits maps a profile's measure to the figure of a benchmark that should equal it.
var reportedUnits = map[string]string{"cpu": "ns/op", "alloc_space": "B/op", "alloc_objects": "allocs/op"}

// agreement compares a side's total with the benchmark's own figure, and says why they differ.
// It returns "" if there is nothing to compare.
func (g Graph) agreement(i int) string {
	side, sampled := g.sides[i], g.total()
	total := sampled.value[i]
	unit := reportedUnits[side.kind().Type]
	reported, known := side.Reported[unit]
	if !known || !g.perOperation || side.isFiltered() {
		return ""
	}
	own := fmt.Sprintf("the benchmark's own %s/op", g.format(reported))
	if unit == "allocs/op" {
		own = fmt.Sprintf("the benchmark's own %.0f allocs/op", reported)
	}
	isMemory := unit != "ns/op"
	excess := total - reported
	switch {
	case total == 0 && reported == 0:
		return ""
	case total == 0:
		return fmt.Sprintf("This profile has no samples to set against %s.", own)
	case math.Abs(excess) <= tolerance*reported, isMemory && 0 < excess && excess < 1: // go test rounds these down
		return fmt.Sprintf("This agrees with %s.", own)
	case math.Abs(excess) <= 2*math.Sqrt(reported*g.worth(sampled, i)), side.Operations < fewOperations && math.Abs(excess) < reported/2:
		return fmt.Sprintf("This differs from %s, as so few samples or operations may. A longer run would settle it.", own)
	case isMemory && excess > 0:
		return fmt.Sprintf("This is more than %s. Some was allocated while its timer was stopped.", own)
	case unit == "allocs/op":
		return fmt.Sprintf("This is less than %s. A profile counts a block of tiny objects as one, and leaves out what is allocated only once.", own)
	case unit == "B/op":
		return fmt.Sprintf("This is less than %s, which also counts what is allocated only once, in set-up or by the first operations.", own)
	case excess < 0:
		return fmt.Sprintf("This is less than %s. The rest was spent waiting: asleep, blocked, on I/O or for a free core.", own)
	}
	note := fmt.Sprintf("This is more than %s. CPU time adds up over cores, so work ran on several at once, or while the timer was stopped.", own)
	if collector := g.backgroundCollection(i); collector.value[i] > tolerance*excess {
		note += fmt.Sprintf(" The garbage collector's own threads took %s.", g.formatSide(collector, i))
	}
	return note
}

func (g Graph) backgroundCollection(i int) (total cost) {
	for _, stack := range g.sides[i].stacks {
		root := stack.frames[0].Function
		if strings.HasPrefix(root, "runtime.gcBgMarkWorker") || strings.HasPrefix(root, "runtime.bg") {
			total.add(g.cost(i, stack))
		}
	}
	return total
}
