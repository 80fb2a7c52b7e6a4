package jelly

import (
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
)

func TestCalibrate(t *testing.T) {
	on := func(cores int) method {
		return func(a arrivals, best []int) int64 { return frontierOn(cores, a, best) }
	}
	compare := func(below, above method) func(n int) []trials.Pair {
		return func(n int) (pairs []trials.Pair) {
			for _, shape := range shapes {
				g := shape.Generate(n, seeded(1))
				pairs = append(pairs, trials.Pair{func() { _, _ = below.solve(g) }, func() { _, _ = above.solve(g) }})
			}
			return pairs
		}
	}
	trials.Calibrate(t, "tileSize", tileSize, []int{8, 10, 12, 14, 16, 18, 20, 24}, compare(cover, on(1)))
	trials.Calibrate(t, "twoCoreSize", twoCoreSize, []int{24, 30, 40, 48, 56, 64, 80, 100}, compare(on(1), on(2)))
}
