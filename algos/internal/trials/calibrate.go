package trials

import (
	"flag"
	"math"
	"slices"
	"testing"
	"time"
)

var calibrate = flag.Bool("calibrate", false, "measure the sizes at which the defaults change their method")

// A Pair solves one input by the method for smaller sizes, and by the method for larger ones.
type Pair [2]func()

// Calibrate logs, for each size, how many times faster the second method is on that size's
// inputs. The constant of that name belongs where the ratios pass 1. It runs only with -calibrate.
func Calibrate(t *testing.T, name string, current int, sizes []int, pairsAt func(size int) []Pair) {
	if !*calibrate {
		t.Skip("needs -calibrate, and a quiet machine")
	}
	t.Logf("%s is %d", name, current)
	for _, size := range sizes {
		var gains []float64
		logSum := 0.0
		for _, pair := range pairsAt(size) {
			gain := pair.gain()
			gains, logSum = append(gains, gain), logSum+math.Log(gain)
		}
		t.Logf("%6d: mean %.2f, from %.2f to %.2f", size, math.Exp(logSum/float64(len(gains))), slices.Min(gains), slices.Max(gains))
	}
}

// gain is the median ratio over short turns, so that a noisy spell hits both methods alike.
func (p Pair) gain() float64 {
	const turns, turnLength = 15, time.Millisecond
	ratios := make([]float64, turns)
	for turn := range ratios {
		var each [2]float64
		for side, solve := range p {
			start, calls := time.Now(), 0
			for ; time.Since(start) < turnLength; calls++ {
				solve()
			}
			each[side] = time.Since(start).Seconds() / float64(calls)
		}
		ratios[turn] = each[0] / each[1]
	}
	slices.Sort(ratios)
	return ratios[turns/2]
}
