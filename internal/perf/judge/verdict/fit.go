package verdict

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A fit is a value whose error follows Student's t.
type fit struct{ value, variance, freedom float64 }

func (f fit) estimate(alpha float64) Estimate {
	if !(f.freedom >= 1) {
		return Estimate{Value: f.value}
	}
	margin := math.Sqrt(f.variance) * tQuantile(f.freedom, alpha)
	return Estimate{f.value, &Interval{f.value - margin, f.value + margin}}
}

// p returns the chance of a value this far from 0 if the truth were 0.
func (f fit) p() float64 {
	if !(f.freedom >= 1) || f.value == 0 {
		return 1
	}
	t := distuv.StudentsT{Sigma: 1, Nu: f.freedom}
	return 2 * t.Survival(math.Abs(f.value)/math.Sqrt(f.variance))
}

// minus subtracts an independent fit, by Welch's method.
func (f fit) minus(g fit) fit {
	d := fit{f.value - g.value, f.variance + g.variance, min(f.freedom, g.freedom)}
	if d.freedom >= 1 && d.variance > 0 {
		welch := d.variance * d.variance / (f.variance*f.variance/f.freedom + g.variance*g.variance/g.freedom)
		d.freedom = max(d.freedom, welch)
	}
	return d
}

// fits are the plain mean of some values, and their mean without the highest and lowest fifth.
//
// One interrupted sample would hide a change from the plain mean. The trimmed
// mean ignores it, but of few samples it keeps too little. So in between, the
// sharper of the two is taken, and each is allowed half of the chance of error.
type fits struct {
	plain, trimmed fit
	count          int
}

const (
	trimmedShare = 5 // one in this many goes from each end
	// Plentiful is the count of samples from which the trimmed mean is always taken.
	Plentiful = 20
)

// locate fits the centre of values that come from so many builds in turn.
func locate(values []float64, layouts int) fits {
	return fits{trimmedMean(values, 0, layouts), trimmedMean(values, len(values)/trimmedShare, layouts), len(values)}
}

func (f fits) minus(g fits) fits {
	return fits{f.plain.minus(g.plain), f.trimmed.minus(g.trimmed), min(f.count, g.count)}
}

func (f fits) candidates() []fit {
	switch {
	// Counts that flicker between two whole numbers can look noiseless once trimmed.
	case f.count < trimmedShare || f.trimmed.variance == 0:
		return []fit{f.plain}
	case f.count >= Plentiful:
		return []fit{f.trimmed}
	}
	return []fit{f.plain, f.trimmed}
}

func (f fits) estimate(alpha float64) Estimate {
	candidates := f.candidates()
	estimates := make([]Estimate, len(candidates))
	for i, c := range candidates {
		estimates[i] = c.estimate(alpha / float64(len(candidates)))
	}
	return slices.MinFunc(estimates, func(a, b Estimate) int { return cmp.Compare(a.Width(), b.Width()) })
}

// Width returns the interval's width, which is infinite if there is no interval.
func (e Estimate) Width() float64 {
	if e.Interval == nil {
		return math.Inf(1)
	}
	return e.Interval.High - e.Interval.Low
}

func (f fits) p() float64 {
	candidates := f.candidates()
	p := 1.0
	for _, c := range candidates {
		p = min(p, c.p()*float64(len(candidates)))
	}
	return p
}

// trimmedMean leaves out cut values at each end. Its variance is Yuen's: that of the
// values pulled in to those ends. Samples of one build share that build's luck, so
// where builds took turns, the variance is taken between builds.
func trimmedMean(values []float64, cut, layouts int) fit {
	kept := slices.Sorted(slices.Values(values))[cut : len(values)-cut]
	lowest, highest := kept[0], kept[len(kept)-1]
	groups := len(values)
	if layouts > 0 {
		groups = min(groups, layouts)
	}
	freedom := float64(min(groups, len(kept)) - 1)
	if lowest == highest {
		return fit{lowest, 0, freedom}
	}
	pulledIn := make([]float64, len(values))
	for i, value := range values {
		pulledIn[i] = min(max(value, lowest), highest)
	}
	centre := stat.Mean(pulledIn, nil)
	deviations := make([]float64, groups)
	for i, value := range pulledIn {
		deviations[i%groups] += value - centre
	}
	squares := 0.0
	for _, deviation := range deviations {
		squares += deviation * deviation
	}
	count := float64(len(kept))
	return fit{stat.Mean(kept, nil), squares / (count * count) * (freedom + 1) / freedom, freedom}
}

// tQuantile returns how many standard errors an interval reaches to each side.
func tQuantile(freedom, alpha float64) float64 {
	// Working one out is slow, and rounding down, which only widens an interval, lets rows share them.
	key := [2]float64{math.Floor(10*freedom) / 10, alpha}
	quantiles.Lock()
	defer quantiles.Unlock()
	if quantiles.known[key] == 0 {
		quantiles.known[key] = distuv.StudentsT{Sigma: 1, Nu: key[0]}.Quantile(1 - alpha/2)
	}
	return quantiles.known[key]
}

var quantiles = struct {
	sync.Mutex
	known map[[2]float64]float64
}{known: map[[2]float64]float64{}}

// holm returns the p-values corrected for all of them being tested at once.
func holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(p)-rank)))
		corrected[i] = floor
	}
	return corrected
}
