package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/ordered"
)

// A Record is how one implementation did in all the contests of its group.
type Record struct {
	Implementation string
	// Won and Tied are the contests that it led, alone or with others. Lost are those in which it is known to be slower.
	Won, Tied, Lost []*Workload
	// Ran counts the contests that it has a time for. Missed counts the workloads that only others have a time for.
	Ran, Missed int
	// Trailed counts the contests in which it seems too slow for a tie, though that is unconfirmed.
	Trailed int
	// Typical is the geometric mean of its time over the fastest's in the contests that it ran, and Least and Most are the extremes.
	Typical, Least, Most float64

	logSum float64
	// lead is the sum, over those contests, of the logarithm of the slowest time over its own.
	// So a contest that it missed counts as a last place.
	lead float64
}

// Unbeaten counts the contests that it ran, and in which no rival is known to be faster, or seems much faster.
func (r *Record) Unbeaten() int { return r.Ran - len(r.Lost) - r.Trailed }

// Workloads counts those that it ran against a rival, and those that it missed.
func (r *Record) Workloads() int { return r.Ran + r.Missed }

// Unconfirmed counts the contests that are not a known win, tie or loss.
func (r *Record) Unconfirmed() int { return r.Ran - len(r.Won) - len(r.Tied) - len(r.Lost) }

// An Advice says how plainly the best implementation on the whole can be recommended.
type Advice int

// The kinds of advice.
const (
	NoAdvice          Advice = iota // no rivals met
	UseBest                         // it is ahead of every rival
	UseAnyTied                      // some rivals are level with it
	NeedsMoreSamples                // it seems to be ahead
	DependsOnWorkload               // it loses or misses more than one workload in three
)

func (g *Group) advice() Advice {
	if len(g.Records) < 2 {
		return NoAdvice
	}
	best := g.Records[0]
	losesAsRarely := func(rival *Record) bool { return len(rival.Lost)*best.Ran <= len(best.Lost)*rival.Ran }
	switch {
	case 3*(best.Ran-len(best.Lost)) < 2*best.Workloads():
		return DependsOnWorkload
	case best.Unconfirmed() > len(best.Won)+len(best.Tied) && slices.ContainsFunc(g.Records[1:], losesAsRarely):
		return NeedsMoreSamples
	case len(g.Level()) > 1:
		return UseAnyTied
	}
	return UseBest
}

// Level returns the best implementation and the rivals that are level with it on the whole. Each ties in
// half of the workloads or more, misses no more than the best does, and never loses by more than a tie's margin.
func (g *Group) Level() (names []string) {
	for i, r := range g.Records {
		losesClearly := slices.ContainsFunc(r.Lost, func(w *Workload) bool { return w.Result(r.Implementation).Ratio.Value > 1+TieMargin })
		if r.Missed <= g.Records[0].Missed && 2*len(r.Tied) >= r.Workloads() && !losesClearly {
			names = append(names, r.Implementation)
		} else if i == 0 {
			return nil
		}
	}
	return names
}

// Contests returns the workloads in which rivals met.
func (g *Group) Contests() []*Workload {
	if g.Rivalry == GuessedRivals {
		return nil
	}
	return slices.DeleteFunc(g.Workloads(), func(w *Workload) bool { return len(w.Timed()) < 2 })
}

// records returns each implementation's record, the best on the whole first.
func (g *Group) records() []*Record {
	var records ordered.Map[string, Record]
	for _, w := range g.Contests() {
		timed := w.Timed()
		slowest := timed[len(timed)-1].Ratio.Value
		for _, result := range timed {
			ratio := result.Ratio.Value
			r := records.At(result.Implementation, func() Record { return Record{Implementation: result.Implementation, Least: ratio} })
			r.Ran++
			r.logSum += math.Log(ratio)
			r.lead += math.Log(slowest / ratio)
			r.Typical = math.Exp(r.logSum / float64(r.Ran))
			r.Least, r.Most = min(r.Least, ratio), max(r.Most, ratio)
			switch result.Standing {
			case Fastest:
				r.Won = append(r.Won, w)
			case Tied:
				r.Tied = append(r.Tied, w)
			case Slower:
				r.Lost = append(r.Lost, w)
			case SeemsSlower:
				if ratio > 1+TieMargin {
					r.Trailed++
				}
			}
		}
	}
	for _, w := range g.Workloads() {
		for _, r := range records.Values {
			if own := w.Result(r.Implementation); len(w.Timed()) > 0 && (own == nil || !own.isTimed()) {
				r.Missed++
			}
		}
	}
	slices.SortStableFunc(records.Values, func(a, b *Record) int { return cmp.Compare(b.lead, a.lead) })
	return records.Values
}
