package rank

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchunit"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// A Workload is the rivals on one input.
type Workload struct {
	Name   string  `json:"name"`
	Size   float64 `json:"size,omitempty"`
	Paired bool    `json:"paired"`
	// Winner is the implementation that beat all its rivals, if one did.
	Winner string `json:"winner,omitempty"`
	// Results has the fastest first, and those without a time last.
	Results []*Result `json:"results"`

	Parts []Part `json:"-"`
	// Along is the part that varies along the series, and Position its number. That is [NoSize] if there is none.
	Along    Part    `json:"-"`
	Position float64 `json:"-"`

	seriesParts []Part
}

// A Standing is a result's place in its workload. It is empty where there is no contest.
type Standing string

// The standings. The last two say that the samples show neither a gap nor a tie.
const (
	Fastest      Standing = "fastest"
	Tied         Standing = "tie"
	Slower       Standing = "slower"
	SeemsFastest Standing = "fastest, unconfirmed"
	SeemsSlower  Standing = "slower, unconfirmed"
)

// A Result is one implementation on one workload.
type Result struct {
	Implementation string           `json:"implementation"`
	Benchmark      string           `json:"benchmark"`
	Samples        int              `json:"samples"`
	Seconds        verdict.Estimate `json:"seconds,omitzero"`
	// Ratio is the time over the fastest's, and Tie whether the two are known to be close.
	Ratio    verdict.Estimate `json:"ratio,omitzero"`
	Tie      bool             `json:"tie"`
	Standing Standing         `json:"standing,omitempty"`
	// Speedup is the base's time divided by this result's.
	Speedup *verdict.Estimate `json:"speedup,omitempty"`
	// Scaling is the time at the least GOMAXPROCS over this one, where there are several.
	Scaling *verdict.Estimate `json:"scaling,omitempty"`
	// Metrics holds the median of each unit but time, in benchstat's spelling: B/s for MB/s.
	// A slower rival's B/s follows its time instead.
	Metrics map[string]float64 `json:"metrics,omitempty"`
	// Values holds every unit, spelled as go test prints it.
	Values map[string]verdict.Estimate `json:"values"`

	Source *results.Benchmark `json:"-"`
}

// Timed returns the results that have a time.
func (w *Workload) Timed() []*Result {
	if end := slices.IndexFunc(w.Results, func(r *Result) bool { return !r.isTimed() }); end >= 0 {
		return w.Results[:end]
	}
	return w.Results
}

func (r *Result) isTimed() bool { return r.Seconds.Value > 0 }

// Result returns an implementation's result, or nil.
func (w *Workload) Result(implementation string) *Result {
	if i := slices.IndexFunc(w.Results, func(r *Result) bool { return r.Implementation == implementation }); i >= 0 {
		return w.Results[i]
	}
	return nil
}

// Leaders returns the fastest and those that tie with it.
func (w *Workload) Leaders() (names []string) {
	for i, result := range w.Results {
		if i == 0 || result.Standing == Tied {
			names = append(names, result.Implementation)
		}
	}
	return names
}

// widestShown is how far apart the ends of an interval may be. A wider one says only that the samples were too few.
const widestShown = 10

func withoutWideInterval(e verdict.Estimate) verdict.Estimate {
	if e.Interval != nil && !(e.Interval.High <= widestShown*e.Interval.Low) {
		e.Interval = nil
	}
	return e
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

func (r *Result) measure() {
	r.Samples = len(r.Source.Lines)
	if times := r.Source.Samples[results.Time]; len(times) > 0 { // counts stand on lines of their own
		r.Samples = len(times)
	}
	r.Metrics, r.Values = map[string]float64{}, map[string]verdict.Estimate{}
	for unit, samples := range r.Source.Samples {
		if len(samples) == 0 {
			continue
		}
		r.Values[unit] = withoutWideInterval(verdict.Mean(samples))
		if unit != results.Time {
			value, tidied := benchunit.Tidy(median(samples), unit)
			r.Metrics[tidied] = value
		}
	}
	r.Seconds = r.Values[results.Time].Scaled(1e-9)
}

// setTime replaces the mean of a rival's own samples with the leader's time times their ratio. A rival that
// stopped early met the machine at other speeds than the leader did, and only the ratio is free of that.
func (r *Result) setTime(seconds float64) {
	factor := seconds / r.Seconds.Value
	r.Seconds, r.Values[results.Time] = r.Seconds.Scaled(factor), r.Values[results.Time].Scaled(factor)
	if rate, found := r.Values[results.Throughput]; found {
		r.Values[results.Throughput] = rate.Scaled(1 / factor)
		value, tidied := benchunit.Tidy(rate.Value/factor, results.Throughput)
		r.Metrics[tidied] = value
	}
}

// shownOver is timeOver with the ratio of the two displayed times as its value. The interval is widened to hold that.
func (r *Result) shownOver(other *Result, comparisons int) *verdict.Estimate {
	ratio := r.timeOver(other, comparisons)
	ratio.Value = r.Seconds.Value / other.Seconds.Value
	if within := ratio.Interval; within != nil {
		within.Low, within.High = min(within.Low, ratio.Value), max(within.High, ratio.Value)
	}
	return &ratio
}

// timeOver returns r's time over another's, with an interval that holds for so many comparisons at once.
func (r *Result) timeOver(other *Result, comparisons int) verdict.Estimate {
	samples := verdict.SamplesOf(other.Source, r.Source, results.Time)
	if slices.Min(samples.Base) <= 0 || slices.Min(samples.Other) <= 0 { // a time of 0 in a shared round has no ratio
		return verdict.Estimate{Value: r.Seconds.Value / other.Seconds.Value}
	}
	ratio := samples.Ratio(verdict.Alpha / float64(comparisons))
	if ratio.Excludes(1) { // a wide interval still shows who is ahead
		return ratio
	}
	return withoutWideInterval(ratio)
}

// judge ranks the rivals, and compares each with the fastest and with the base.
func (w *Workload) judge(base string, rivalry Rivalry) {
	var timed, untimed []*Result
	for _, result := range w.Results {
		result.measure()
		if result.isTimed() {
			timed = append(timed, result)
		} else {
			untimed = append(untimed, result)
		}
	}
	if len(timed) == 0 {
		return
	}
	against := w.Result(base)
	rankByTime(timed)
	w.Results = append(timed, untimed...)
	leader, rivals := timed[0], timed[1:]
	if len(rivals) == 0 {
		return
	}
	for _, rival := range rivals {
		rival.setTime(leader.Seconds.Value * rival.Ratio.Value)
	}
	w.Paired = !slices.ContainsFunc(rivals, func(r *Result) bool { return !verdict.SamplesOf(leader.Source, r.Source, results.Time).Paired })
	if rivalry != GuessedRivals {
		w.assignStandings(leader, rivals)
	}
	if against != nil && against.isTimed() {
		measureSpeedups(timed, against)
	}
}

// rankByTime sets each ratio and sorts by it. Rivals may have stopped after different
// rounds, so the best mean is only a first guess: the rounds that two share decide.
func rankByTime(timed []*Result) {
	slices.SortStableFunc(timed, func(a, b *Result) int { return cmp.Compare(a.Seconds.Value, b.Seconds.Value) })
	leader, rivals := timed[0], timed[1:]
	// Three rivals can each beat the next in a circle, so the lead passes only so often.
	for passesLeft := 2; ; passesLeft-- {
		leader.Ratio = verdict.Estimate{Value: 1}
		for _, rival := range rivals {
			rival.Ratio = rival.timeOver(leader, len(rivals))
		}
		slices.SortStableFunc(rivals, func(a, b *Result) int { return cmp.Compare(a.Ratio.Value, b.Ratio.Value) })
		if len(rivals) == 0 || rivals[0].Ratio.Value >= 1 || passesLeft == 0 {
			return
		}
		leader, rivals[0] = rivals[0], leader
		timed[0] = leader
	}
}

func measureSpeedups(ranked []*Result, base *Result) {
	for _, result := range ranked {
		switch {
		case result == base:
		case result == ranked[0]:
			result.Speedup = new(base.Ratio)
		case base == ranked[0]:
			result.Speedup = new(inverse(result.Ratio))
		default:
			result.Speedup = base.shownOver(result, len(ranked)-1)
		}
	}
}

func inverse(ratio verdict.Estimate) verdict.Estimate {
	inverted := verdict.Estimate{Value: 1 / ratio.Value}
	if ratio.Interval != nil {
		inverted.Interval = &verdict.Interval{Low: 1 / ratio.Interval.High, High: 1 / ratio.Interval.Low}
	}
	return inverted
}

// TieMargin is how much slower than the fastest a rival may be in a tie. A shared
// machine needs minutes for each workload to show that two are much closer.
const TieMargin = 0.10

// standingOf places a rival by its time over the fastest's, from so many samples of each.
func standingOf(ratio verdict.Estimate, samples int) Standing {
	switch {
	case ratio.Excludes(1) && ratio.Value > 1:
		return Slower
	case ratio.Interval != nil && samples >= verdict.LeastSamples && max(ratio.Interval.High, 1/ratio.Interval.Low) <= 1+TieMargin:
		return Tied
	}
	return SeemsSlower
}

func (w *Workload) assignStandings(leader *Result, rivals []*Result) {
	leader.Standing = Fastest
	for _, rival := range rivals {
		samples := min(rival.Samples, leader.Samples)
		rival.Standing = standingOf(rival.Ratio, samples)
		switch rival.Standing {
		case Tied:
			rival.Tie, leader.Standing = true, Tied
		case SeemsSlower:
			if samples < verdict.LeastSamples {
				rival.Ratio.Interval = nil
			}
			if leader.Standing == Fastest {
				leader.Standing = SeemsFastest
			}
		}
	}
	if leader.Standing == Fastest {
		w.Winner = leader.Implementation
	}
}

// measureScaling compares each result with its own at the least GOMAXPROCS.
func (g *Group) measureScaling() {
	type identity struct{ implementation, benchmark, file string }
	var runs ordered.Map[identity, []*Result]
	for _, w := range g.Workloads() {
		for _, r := range w.Timed() {
			ordered.Append(&runs, identity{r.Implementation, r.Benchmark, r.Source.File.Name}, r)
		}
	}
	for _, own := range runs.Values {
		least := slices.MinFunc(*own, func(a, b *Result) int { return cmp.Compare(a.Source.Procs, b.Source.Procs) })
		for _, r := range *own {
			if r != least {
				r.Scaling = least.shownOver(r, 1)
			}
		}
	}
}
