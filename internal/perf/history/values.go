package history

import "github.com/algolab/algolab/internal/perf/verdict"

// fitValuesToSteps makes each track show its steps as they were confirmed. Its values were
// chained from the first samples, which are rougher. The first step keeps its two figures
// and each later one its ratio, since the machine may have drifted between them.
func fitValuesToSteps(h *verdict.History) {
	for _, track := range h.Tracks {
		for i, step := range h.Changes(track) {
			if step.Old == nil || step.New == nil {
				continue
			}
			if i == 0 || track.Values[step.From] == nil {
				moveTo(track.Values[:step.To], step.From, *step.Old)
			}
			after := *step.New
			if before := track.Values[step.From].Value; before != 0 && *step.Old != 0 {
				after *= before / *step.Old
			}
			moveTo(track.Values[step.To:], 0, after)
		}
	}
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
			values[i] = new(e.Apply(func(x float64) float64 { return factor * x }))
		}
	}
}
