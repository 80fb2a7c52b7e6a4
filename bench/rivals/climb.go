package rivals

import (
	"math"
	"math/rand/v2"
	"slices"
)

// climbFrom climbs again and again, from each start in turn, and each time more patiently. No step depends on the clock.
func (s *search[In, Out]) climbFrom(starts []trial[In, Out]) {
	starts = slices.DeleteFunc(starts, func(t trial[In, Out]) bool { return t.drawn == 0 && s.Edit == nil })
	r := rand.New(rand.NewPCG(s.searchRequest.Seed, s.Worker))
	// The first climb is short, so that a slow rival finishes one. Each is then half as long again.
	const firstSteps, growth = 3000, 1.5
	for k, steps := 0, float64(firstSteps); len(starts) > 0 && !s.isOver(); k, steps = k+1, growth*steps {
		// Every other climb goes on from the worst so far.
		from := s.worst
		if k%2 == 1 || from.drawn == 0 && s.Edit == nil {
			from = starts[(k/2+int(s.Worker))%len(starts)]
		}
		// Numbers cannot be edited once the problem's own edits have followed them.
		usesOwnEdits := s.Edit != nil && (from.Edits != nil || from.drawn == 0 || (k+int(s.Worker))%4 != 1)
		s.climb(from, int(steps), usesOwnEdits, r)
	}
}

// climb is simulated annealing. It takes any edit that costs no less, and at first also some that do, to get past a local maximum.
func (s *search[In, Out]) climb(at trial[In, Out], steps int, usesOwnEdits bool, r *rand.Rand) {
	// The temperature is a share of the cost that an edit may well lose. It falls evenly to 0.
	const firstTemperature = 0.004
	if usesOwnEdits {
		clone := *at.input // the worst keeps its own list of edits
		clone.Edits, at.input = slices.Clone(at.Edits), &clone
	}
	for step := 0; step < steps && !s.isOver(); step++ {
		var in *input[In, Out]
		var err error
		if usesOwnEdits {
			in, s.err = s.edited(at.input, uint64(r.Uint32()))
			err = s.err
		} else {
			in, err = s.generate(at.withDraws(editDraws(at.draws(), r)))
		}
		if err != nil {
			continue
		}
		temperature := firstTemperature * float64(at.cost) * float64(steps-step) / float64(steps)
		if next := s.attempt(in); float64(next.cost) >= float64(at.cost)-temperature*r.ExpFloat64() {
			at = next
		}
	}
}

// editDraws makes one small change. Slow inputs tend to repeat themselves or be in order, so most changes lead that way.
func editDraws(draws []uint64, r *rand.Rand) []uint64 {
	if len(draws) == 0 {
		return draws
	}
	i, j := r.IntN(len(draws)), r.IntN(len(draws))
	// Each doubling of a run's length is as likely as the last, up to all that is left.
	run := draws[i:][:int(math.Pow(float64(len(draws)-i+1), r.Float64()))]
	switch r.IntN(10) {
	case 0, 1:
		draws[i] = r.Uint64()
	case 2:
		draws[i] = draws[j]
	case 3:
		draws[i] = draws[j] + uint64(int64(r.Uint64())>>r.IntN(12)) // near another, for a shape that uses the high bits
	case 4:
		draws[i] = []uint64{leastDraw, math.MaxUint64}[r.IntN(2)]
	case 5:
		draws[i], draws[j] = draws[j], draws[i]
	case 6:
		moved := draws[i]
		return slices.Insert(without(draws, i, 1), j, moved)
	case 7:
		copy(run, draws[j:])
	case 8:
		copy(run, slices.Repeat(draws[j:j+1], len(run)))
	default:
		if slices.Sort(run); r.IntN(2) == 0 {
			slices.Reverse(run)
		}
	}
	return draws
}
