package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-3 }

func TestKnownIntervals(t *testing.T) {
	// The logs are 1, 2, 3: mean 2, standard error 1/√3; t(2) is 4.3027 at 95% and 6.2053 at 97.5%.
	a, ones := []float64{math.E, math.Exp(2), math.Exp(3)}, []float64{1, 1, 1}
	for quantile, got := range map[float64]Estimate{4.3027: Mean(a), 6.2053: PairedRatio(a, ones, 2), 4.30265: UnpairedRatio(a, ones, 1)} {
		if !near(math.Log(got.Value), 2) || !near(math.Log(got.Interval.High), 2+quantile/math.Sqrt(3)) {
			t.Errorf("t = %v: %v, %v", quantile, got.Value, got.Interval)
		}
	}
	for _, single := range []Estimate{Mean(a[:1]), PairedRatio(a[:1], ones, 1), UnpairedRatio(a, ones[:1], 1), Growth(a[:2], a[:2])} {
		if single.Interval != nil || single.Excludes(99) {
			t.Errorf("an interval from too few samples: %v", single.Interval)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials = 4000
	rng := rand.New(rand.NewPCG(1, 1))
	noise := func(size float64) float64 { return math.Exp(size * rng.NormFloat64()) }
	misses, detected := map[string]int{}, map[string]int{}
	count := func(counts map[string]int, name string, happened bool) {
		if happened {
			counts[name]++
		}
	}
	for range trials {
		var a, b, lone, sizes, times []float64
		for round := range 8 {
			drift := noise(0.3)
			a, b, lone = append(a, 1.1*drift*noise(0.02)), append(b, drift*noise(0.02)), append(lone, 2*noise(0.1))
			sizes = append(sizes, float64(int(10)<<round))
			times = append(times, math.Pow(sizes[round], 2.5)*noise(0.1))
		}
		count(misses, "paired", PairedRatio(a, b, 1).Excludes(1.1))
		count(misses, "unpaired", UnpairedRatio(lone, b, 1).Excludes(2))
		count(misses, "growth", Growth(sizes, times).Excludes(2.5))
		count(detected, "paired", PairedRatio(a, b, 1).Excludes(1))
		count(detected, "unpaired", UnpairedRatio(a, b, 1).Excludes(1))
	}
	for _, name := range []string{"paired", "unpaired", "growth"} {
		if rate := float64(misses[name]) / trials; rate < 0.035 || rate > 0.065 {
			t.Errorf("the %s interval misses %.1f%% of the time", name, 100*rate)
		}
	}
	if detected["paired"] < trials*99/100 || detected["unpaired"] > trials/10 {
		t.Errorf("only pairing should see 10%% through the drift: %v", detected)
	}
}

func TestHolm(t *testing.T) {
	if got, want := Holm([]float64{0.01, 0.04, 0.03, 0.005}), []float64{0.03, 0.06, 0.06, 0.02}; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}
