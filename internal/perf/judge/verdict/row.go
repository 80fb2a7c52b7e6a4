package verdict

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Verdict is what a row of a comparison shows.
type Verdict string

// The verdicts.
const (
	Worse  Verdict = "worse"  // significant, and past the threshold
	Better Verdict = "better" // the same, the other way
	Same   Verdict = "same"   // the interval lies within the threshold
	// NotWorse is for a gate that asks only about harm: the interval rules that out, and may reach a gain.
	NotWorse Verdict = "not-worse"
	Unsure   Verdict = "unsure"
	Added    Verdict = "added"
	Removed  Verdict = "removed"
	Failed   Verdict = "failed"
	Skipped  Verdict = "skipped" // by the new side alone
)

// LeastSamples is how many samples a side needs before a unit that is not exact is judged.
const LeastSamples = 4

// A Row is one benchmark in one unit, on the old side and the new.
type Row struct {
	Package string
	// Name has no "Benchmark". It has a GOMAXPROCS suffix only if the comparison has several.
	Name string
	// Benchmark is the name as printed, with any suffix.
	Benchmark string
	// Config has the settings that tell the row from others of its name.
	Config results.Config
	Unit   string
	results.Meaning

	// Old and New are nil for a side that has no value.
	Old, New *float64
	// Change is New − Old as a fraction of Old, with its 95% interval. It is nil if a side is missing or Old is 0.
	Change  *Estimate
	Verdict Verdict
	Rule
	// Unjudged is true if a verdict lacks what it needs, such as samples.
	Unjudged bool
	// Note says why the row failed or is unjudged, or what would settle it.
	Note string
	// Method says how the lab measured it, and is empty for other results.
	Method  string
	Samples Samples

	// Causes are those that were found, the likeliest first. Advice says what to try if none explains the change.
	Causes []Cause
	Advice string

	// p is the chance of so large a change from noise alone, before any correction.
	p float64
	// noisy is false if every sample of a side is the same, so that p is 0 or 1.
	noisy bool
	// rose is true if New is above Old.
	rose bool
	// distrusted is true if the benchmark does not measure what it seems to.
	distrusted bool
}

// ID has the benchmark's name as printed.
func (r *Row) ID() results.ID { return results.ID{Package: r.Package, Name: r.Benchmark} }

// Harm returns the change with worse as positive, to sort by. A rise from 0 is infinite.
func (r *Row) Harm() float64 {
	if r.Old == nil || r.New == nil || *r.Old == *r.New {
		return 0
	}
	change := (*r.New - *r.Old) / math.Abs(*r.Old)
	if r.HigherIsBetter {
		return -change
	}
	return change
}

// measure fills in the row's figures from samples that both sides have.
func (r *Row) measure(alpha float64) {
	s := r.Samples.usable()
	old := Mean(s.Base).Value
	r.noisy = !isConstant(s.Base) || !isConstant(s.Other)
	var shift Estimate // from old to new, in the row's unit
	switch {
	case r.Exact || !r.noisy:
		shift = r.measureExactly(Mean(s.Other).Value - old)
	case arePositive(s.Base) && arePositive(s.Other):
		difference := s.logs().difference()
		shift = difference.estimate(alpha).exp().Apply(func(ratio float64) float64 { return old * (ratio - 1) })
		r.p = difference.p()
	default:
		difference := s.difference()
		shift = movedTo(difference.estimate(alpha), Mean(s.Other).Value-old)
		r.p = difference.p()
	}
	shift = withinReach(shift, old, s.Other)
	if r.noisy && r.differsOnlyByStrays(s, shift.Value) {
		old, shift = median(s.Base), r.measureExactly(0)
	}
	if resolution, isAllocation := allocationResolution[r.Unit]; isAllocation && median(s.Base) == 0 && old < resolution {
		old, shift = 0, movedTo(shift, old+shift.Value) // a ratio to strays would be meaningless
	}
	r.Old, r.New = new(rounded(old)), new(rounded(old+shift.Value))
	r.rose = shift.Value > 0
	if old != 0 {
		r.Change = new(shift.Apply(func(x float64) float64 { return rounded(x / math.Abs(old)) }))
	}
	if count := min(len(s.Base), len(s.Other)); count < LeastSamples && !r.Exact {
		r.leaveUnjudged(fmt.Sprintf("too few samples: %d and %d, where a verdict needs %d a side", len(s.Base), len(s.Other), LeastSamples))
	}
}

// movedTo moves an estimate, with its interval, to a value.
func movedTo(e Estimate, value float64) Estimate {
	moved := e.Apply(func(x float64) float64 { return x - e.Value + value })
	moved.Value = value
	return moved
}

// withinReach keeps the new figure among its samples, and its interval from going below 0 if they do not.
func withinReach(shift Estimate, old float64, samples []float64) Estimate {
	lowest, highest := slices.Min(samples), slices.Max(samples)
	shift = movedTo(shift, min(max(shift.Value, lowest-old), highest-old))
	switch {
	case shift.Interval == nil || lowest < 0:
	case highest == 0:
		shift.Interval = &Interval{-old, -old}
	default:
		shift.Interval.Low = max(shift.Interval.Low, -old)
	}
	return shift
}

// allocationResolution has the least change that counts in each unit of allocations.
var allocationResolution = map[string]float64{results.Bytes: 1, results.Allocs: results.AllocsResolution}

// differsOnlyByStrays reports whether a row of allocations differs only by those that the runtime makes now and then.
func (r *Row) differsOnlyByStrays(s Samples, shift float64) bool {
	resolution, isAllocation := allocationResolution[r.Unit]
	if !isAllocation || median(s.Base) != median(s.Other) {
		return false
	}
	return math.Abs(shift) < resolution || median(s.Base) == 0 && r.p > Alpha
}

func median(samples []float64) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)-1)/2]
}

func (r *Row) measureExactly(shift float64) Estimate {
	r.noisy, r.p = false, 0
	if shift == 0 {
		r.p = 1
	}
	return Estimate{shift, &Interval{shift, shift}}
}

func (r *Row) leaveUnjudged(note string) {
	r.Verdict, r.Unjudged, r.Note = Unsure, true, note
	if r.Change != nil {
		r.Change.Interval = nil
	}
}

// rounded drops the dust that logarithms leave, so that 5% is not past a threshold of 5%.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64)
	return x
}

// decide gives the verdict on a measured row.
func (r *Row) decide(significant bool) {
	switch {
	case significant && r.isPastThreshold() && r.rose == r.HigherIsBetter:
		r.Verdict = Better
	case significant && r.isPastThreshold():
		r.Verdict = Worse
	case !r.noisy:
		r.Verdict = Same
	case r.rulesOutHarm():
		r.decideByTotals()
	default:
		r.Verdict, r.Note = Unsure, r.whatWouldSettle()
	}
}

func (r *Row) isPastThreshold() bool {
	return r.Change == nil || math.Abs(r.Change.Value) > r.Threshold
}

// mayHideARegression reports whether a gated row passes without being known to be harmless.
func (r *Row) mayHideARegression() bool {
	switch {
	case !r.Gated || r.Accepted != "":
		return false
	case r.Verdict == Skipped:
		return true
	}
	return r.Verdict == Unsure && (r.distrusted || !r.rulesOutHarm())
}

// rulesOutHarm reports whether the interval has no change for the worse that is past the threshold.
func (r *Row) rulesOutHarm() bool {
	switch {
	case r.Change == nil:
		return r.Harm() <= 0 && !r.noisy
	case r.Change.Interval == nil:
		return false
	case r.HigherIsBetter:
		return -r.Change.Interval.Low <= r.Threshold
	}
	return r.Change.Interval.High <= r.Threshold
}

// LiesWithin reports whether the whole interval of the change is within a threshold of 0.
func (r *Row) LiesWithin(threshold float64) bool {
	return r.Change != nil && r.Change.Interval != nil && -threshold <= r.Change.Interval.Low && r.Change.Interval.High <= threshold
}

// decideByTotals is for a row whose interval rules out harm. It keeps a cost that falls in few samples, and so was trimmed away, from passing.
func (r *Row) decideByTotals() {
	s := r.Samples.usable()
	old := stat.Mean(s.Base, nil)
	change := rounded((stat.Mean(s.Other, nil) - old) / math.Abs(old))
	r.Verdict = Unsure
	switch interval := r.Change.Interval; {
	case math.Abs(change) > r.Threshold && (change < interval.Low || change > interval.High):
		interval.Low, interval.High = min(interval.Low, change), max(interval.High, change)
		r.Note = fmt.Sprintf("a few samples lie far out, and move the mean by %+.1f%%; more samples would show if they recur", 100*change)
	case r.LiesWithin(r.Threshold):
		r.Verdict = Same
	case r.OnlyHarm:
		r.Verdict = NotWorse
	default:
		r.Note = "it is not worse, and may be better"
	}
}

// whatWouldSettle rests on an interval's width falling as the root of the number of samples.
func (r *Row) whatWouldSettle() string {
	const maxWorthNaming = 20
	if strings.Contains(r.Method, results.SeveralCores) {
		return "work on several cores varies much; -cpu 1 is steadier"
	}
	if r.Change == nil || r.Change.Interval == nil {
		return "the samples vary too much; more of them would settle it"
	}
	size, margin := math.Abs(r.Change.Value), r.Change.Width()/2
	room := r.Threshold - size
	if size > r.Threshold {
		room = size / 2 // which leaves the correction for many rows its share
	}
	if factor := max(2, math.Ceil(margin*margin/(room*room))); factor <= maxWorthNaming {
		return fmt.Sprintf("about %.0f times the samples would settle it", factor)
	}
	if margin < r.Threshold {
		return "the change is too close to the threshold to tell"
	}
	return "the samples vary too much for more of them to settle it soon"
}
