package jelly

// Chance can only make the rank of an elimination too low. For the i-th piece, one determinant
// of degree i in the weights must not vanish. By the Schwartz–Zippel lemma, the chance that it
// does is at most i times weightChance. Where those chances add up to too much, several
// eliminations run with independent weights, and the highest rank counts. That rank is wrong
// only if the determinant vanishes in all of them, so their chances multiply.
//
// This takes the hashed weights as independent and uniform. The audit in [Check] adds no risk to a correct elimination.

// maxRisk bounds the chance that any rank in a whole solve or check is wrong.
const maxRisk = 1e-9

// weightChance is the highest chance of any one weight: at most 9 of the 2⁶⁴ hashes give it.
const weightChance = 9.0 / (1 << 64)

// repeatsFor returns how many eliminations keep the chance of an error on a grid of so many
// cells within a limit, and the bound that they reach.
func repeatsFor(cells int, limit float64) (repeats int, chance float64) {
	pieces := float64(cells / 2)
	// The sum of iᵏ up to P is at most Pᵏ·(P+1)/2.
	for chance = (pieces + 1) / 2; chance > limit; repeats++ {
		chance *= pieces * weightChance
	}
	return repeats, chance
}

// eliminations are the repeats of one window. They take the same cells in step.
type eliminations []*elimination

func newEliminations(a arrivals, w window, weights func() weighting) eliminations {
	all := make(eliminations, w.repeats)
	for i := range all {
		all[i] = newElimination(a, w, weights())
	}
	return all
}

// addEarlier adds the cells that come before the window, and reports whether it could afford to.
func (all eliminations) addEarlier() bool {
	for _, e := range all {
		if e.dissect(0, e.N, 0, e.N); !e.affordable(0) {
			return false
		}
	}
	return true
}

// affordable asks only the first, as the others do the same work.
func (all eliminations) affordable(grades int) bool { return all[0].affordable(grades) }

func (all eliminations) add(c cell) {
	for _, e := range all {
		e.add(c)
	}
}

func (all eliminations) rank() (highest int) {
	for _, e := range all {
		highest = max(highest, e.pieces)
	}
	return highest
}

func (all eliminations) steps() (sum int64) {
	for _, e := range all {
		sum += e.work / stepCost
	}
	return sum
}
