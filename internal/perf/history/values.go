package history

import (
	"math"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// addValues places a commit by its ratio to an earlier one, which the machine's drift does not touch.
func (b *benchmark) addValues(row *verdict.Row, from, to int) {
	if row.Old == nil || row.New == nil {
		return
	}
	values := b.seriesIn(row.Unit).Values
	b.shareValues(values)
	if values[from] == nil {
		values[from] = &verdict.Estimate{Value: *row.Old}
	}
	switch base := values[from].Value; {
	case values[to] != nil:
	case !hasInterval(row) || base == 0:
		values[to] = &verdict.Estimate{Value: *row.New}
	default:
		values[to] = changed(base, row.Change)
	}
}

// shareValues fills in a commit's missing value from another commit that runs the same code.
func (b *benchmark) shareValues(values []*verdict.Estimate) {
	known := map[fingerprint]*verdict.Estimate{}
	for commit, l := range b.search.listings {
		if values[commit] != nil {
			known[l.fingerprints[b.ID]] = values[commit]
		}
	}
	for commit, l := range b.search.listings {
		if values[commit] == nil && l != nil && l.has(b.ID) {
			values[commit] = known[l.fingerprints[b.ID]]
		}
	}
}

// fitValuesToSteps makes each series show its steps as they were confirmed. Its values were
// chained from the first samples, which are rougher. The first step keeps its two figures
// and each later one its ratio, since the machine may have drifted between them. The steps get those figures too.
func fitValuesToSteps(h *verdict.History) {
	for _, series := range h.Series {
		changes := h.Changes(series)
		for i, step := range changes {
			if step.Old == nil || step.New == nil {
				continue
			}
			if i == 0 || series.Values[step.From] == nil {
				moveTo(series.Values[:step.To], step.From, *step.Old)
			}
			if before := series.Values[step.From].Value; before > 0 && *step.Old > 0 {
				step.Old, step.New = new(before), new(*step.New*before / *step.Old)
			}
			moveTo(series.Values[step.To:], 0, *step.New)
			// The chart gets the confirmed interval, in place of those from the first samples.
			if i == 0 || changes[i-1].To != step.From {
				series.Values[step.From] = &verdict.Estimate{Value: series.Values[step.From].Value}
			}
			if hasInterval(step.Row) {
				series.Values[step.To] = changed(*step.Old, step.Change)
			}
		}
	}
}

// changed returns a value after a change, which is a fraction of its size.
func changed(value float64, change *verdict.Estimate) *verdict.Estimate {
	return new(change.Apply(func(fraction float64) float64 { return value + math.Abs(value)*fraction }))
}

// moveTo sets one of the values, and scales the others with it.
func moveTo(values []*verdict.Estimate, at int, target float64) {
	if values[at] == nil || values[at].Value <= 0 || target <= 0 {
		values[at] = &verdict.Estimate{Value: target}
		return
	}
	factor := target / values[at].Value
	for i, e := range values {
		if e != nil {
			values[i] = new(e.Scaled(factor))
		}
	}
}
