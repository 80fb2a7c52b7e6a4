package verdict

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-3 }

func TestKnownIntervals(t *testing.T) {
	// The logs are 0.1, 0.2, 0.3: mean 0.2, standard error 0.1/√3; t(2) is 4.3027 at 95% and 6.2053 at 97.5%.
	a, ones := []float64{math.Exp(0.1), math.Exp(0.2), math.Exp(0.3)}, []float64{1, 1, 1}
	for quantile, got := range map[float64]Estimate{
		4.3027:  Mean(a),
		6.2053:  Samples{Base: ones, Other: a, Paired: true}.Ratio(Alpha / 2),
		4.30265: Samples{Base: ones, Other: a}.Ratio(Alpha),
	} {
		if !near(math.Log(got.Value), 0.2) || !near(math.Log(got.Interval.High), 0.2+0.1*quantile/math.Sqrt(3)) {
			t.Errorf("t = %v: %v, %v", quantile, got.Value, got.Interval)
		}
	}
}

func TestTooFewSamplesGiveNoInterval(t *testing.T) {
	one, wild := []float64{2}, []float64{1, 3}
	for name, e := range map[string]Estimate{
		"mean":     Mean(one),
		"paired":   Samples{Base: one, Other: wild, Paired: true}.Ratio(Alpha),
		"unpaired": Samples{Base: one, Other: wild}.Ratio(Alpha),
		"growth":   Growth(wild, wild),
		"absurd":   Samples{Base: []float64{1, 1}, Other: wild, Paired: true}.Ratio(Alpha),
	} {
		if e.Interval != nil || e.Excludes(99) {
			t.Errorf("%s: %v", name, e.Interval)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials, layouts = 2000, 8
	rng := rand.New(rand.NewPCG(1, 1))
	noise := func(size float64) float64 { return math.Exp(size * rng.NormFloat64()) }
	misses, detected := map[string]int{}, map[string]int{}
	count := func(counts map[string]int, name string, happened bool) {
		if happened {
			counts[name]++
		}
	}
	for range trials {
		var a, b, lone, sizes, times, luck, lucky, steady []float64
		for round := range layouts {
			drift := noise(0.3)
			a, b, lone = append(a, 1.1*drift*noise(0.02)), append(b, drift*noise(0.02)), append(lone, 2*noise(0.1))
			sizes = append(sizes, float64(int(10)<<round))
			times = append(times, math.Pow(sizes[round], 2.5)*noise(0.1))
			luck = append(luck, noise(0.03))
		}
		for round := range 5 * layouts {
			lucky, steady = append(lucky, luck[round%layouts]*noise(0.02)), append(steady, 1)
		}
		paired, unpaired := Samples{Base: b, Other: a, Paired: true}.Ratio(Alpha), Samples{Base: b, Other: a}.Ratio(Alpha)
		count(misses, "paired", paired.Excludes(1.1))
		count(misses, "unpaired", Samples{Base: b, Other: lone}.Ratio(Alpha).Excludes(2))
		count(misses, "growth", Growth(sizes, times).Excludes(2.5))
		count(misses, "by build", Samples{steady, lucky, true, layouts}.Ratio(Alpha).Excludes(1))
		count(misses, "by sample", Samples{steady, lucky, true, 0}.Ratio(Alpha).Excludes(1))
		count(detected, "paired", paired.Excludes(1))
		count(detected, "unpaired", unpaired.Excludes(1))
	}
	for _, name := range []string{"paired", "unpaired", "growth", "by build"} {
		if rate := float64(misses[name]) / trials; rate < 0.025 || rate > 0.07 {
			t.Errorf("the %s interval misses %.1f%% of the time", name, 100*rate)
		}
	}
	if misses["by sample"] < trials/5 {
		t.Errorf("a build's luck should mislead an interval that ignores builds: %v", misses)
	}
	if detected["paired"] < trials*99/100 || detected["unpaired"] > trials/10 {
		t.Errorf("only pairing should see 10%% through the drift: %v", detected)
	}
}

func TestHolm(t *testing.T) {
	if got, want := holm([]float64{0.01, 0.04, 0.03, 0.005}), []float64{0.03, 0.06, 0.06, 0.02}; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}
