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
	// Won, Tied and Unconfirmed are the contests that it led: alone, with others, or on too few samples.
	Won, Tied, Unconfirmed []*Workload
	// Ran counts the contests that it has a time for.
	Ran int
	// Typical is the geometric mean of its time over the fastest's in those, and Least and Most are the extremes.
	Typical, Least, Most float64

	logSum float64
	// lead is the sum, over those contests, of the logarithm of the slowest time over its own.
	// So a contest that it missed counts as a last place.
	lead float64
}

// Leads counts the contests in which no rival was ahead.
func (r *Record) Leads() int { return len(r.Won) + len(r.Tied) + len(r.Unconfirmed) }

// Contests returns the workloads in which rivals met.
func (g *Group) Contests() []*Workload {
	if g.Rivalry == GuessedRivals {
		return nil
	}
	return slices.DeleteFunc(g.Workloads(), func(w *Workload) bool { return len(w.Timed()) < 2 })
}

// recordsOf returns each implementation's record, the best on the whole first.
func recordsOf(contests []*Workload) []*Record {
	var records ordered.Map[string, Record]
	for _, w := range contests {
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
			case SeemsFastest:
				r.Unconfirmed = append(r.Unconfirmed, w)
			}
		}
	}
	slices.SortStableFunc(records.Values, func(a, b *Record) int { return cmp.Compare(b.lead, a.lead) })
	return records.Values
}
