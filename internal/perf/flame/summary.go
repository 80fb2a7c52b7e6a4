package flame

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/units"
)

// headline gives the graph's total, or in a diff the old one, the new one and their ratio.
func (g Graph) headline() string {
	total := g.total()
	if !g.isDiff() {
		return "total " + g.format(total[newSide])
	}
	figures := fmt.Sprintf("old %s, new %s", g.format(total[oldSide]), g.format(total[newSide]))
	smaller := min(total[oldSide], total[newSide])
	switch {
	case total.change() == 0:
		return figures + ": no change"
	case smaller <= 0:
		return figures + ": " + direction(total)
	case !g.changed(total):
		return fmt.Sprintf("%s: %s the old, which is no clear change", figures, units.Ratio(total[newSide]/total[oldSide]))
	}
	return fmt.Sprintf("%s: %s %s", figures, units.Ratio(total.larger()/smaller), direction(total))
}

// notes says what a reader must know to trust the figures.
func (g Graph) notes(functions hotList) (notes []string) {
	p := g.sides[newSide]
	if p.focus != nil {
		notes = append(notes, printable(fmt.Sprintf("Only stacks that match %s are shown.", p.focus)))
	}
	if p.ignore != nil {
		notes = append(notes, printable(fmt.Sprintf("Stacks that match %s are left out.", p.ignore)))
	}
	for i, side := range slices.Backward(g.sides) {
		note := g.agreement(i)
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
		notes = append(notes, "No single function changed by more than the noise of sampling.")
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
	side, total := g.sides[i], g.total()[i]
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
	case math.Abs(excess) <= 2*math.Sqrt(reported*side.sampleWorth()), side.Operations < fewOperations && math.Abs(excess) < reported/2:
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
	if collector := side.backgroundCollection(); collector > tolerance*excess {
		note += fmt.Sprintf(" The garbage collector's own threads took %s.", g.format(collector))
	}
	return note
}

func (s side) backgroundCollection() (total float64) {
	for _, stack := range s.stacks {
		root := stack.frames[0].Function
		if strings.HasPrefix(root, "runtime.gcBgMarkWorker") || strings.HasPrefix(root, "runtime.bg") {
			total += s.value(stack)
		}
	}
	return total
}
