package rivals

import (
	"cmp"
	"fmt"
	"math"
	"time"
)

// A call cannot be stopped, so a rival must not be given a size that may take it years.
// It gets there by steps, each small enough that even exponential growth stays near the time limit.

type rivalOnShape struct {
	rival int
	shape string
}

// A pace is a rival's time at the two largest sizes of a shape that it has had.
type pace struct {
	earlier, last timing
	limit         time.Duration
	// isTooSlow is true if the last is past the limit.
	isTooSlow bool
}

type timing struct {
	n       int
	elapsed time.Duration
}

func (j *judge[In, Out]) paceOf(rival int, shape string) *pace {
	key := rivalOnShape{rival, shape}
	if j.paces[key] == nil {
		j.paces[key] = &pace{limit: j.limit}
	}
	return j.paces[key]
}

func (j *judge[In, Out]) notePace(rival int, in *input[In, Out], a *answer[Out]) {
	if in.spent != nil {
		in.spent[rival] += a.elapsed
	}
	p := j.paceOf(rival, in.Shape)
	if in.N <= p.last.n || !in.isPlain() {
		return
	}
	elapsed := a.elapsed
	// The machine may have stalled, or a table was filled on first use. A second call is only timed, so the answer may share its memory.
	if elapsed > p.limit && a.fault == nil {
		again, _, returned := j.await(rival, in.remake())
		if returned {
			elapsed = min(elapsed, again.elapsed)
		}
	}
	p.earlier, p.last, p.isTooSlow = p.last, timing{in.N, elapsed}, elapsed > p.limit
}

// nextSize returns the largest that is safe to try.
func (p *pace) nextSize() int {
	const (
		// Below smallSize a time may yet turn out to grow as a factorial, which outruns any fit.
		smallSize = 64
		// overshoot is how far past the limit a step may be foreseen to go, so that steps do not get ever shorter.
		overshoot = 3
	)
	step := float64(p.last.n)
	if p.last.n < smallSize {
		step /= 4
	}
	if growth := float64(p.last.elapsed) / float64(max(p.earlier.elapsed, 1)); growth > 1 {
		perUnit := math.Log(growth) / float64(p.last.n-p.earlier.n)
		step = min(step, math.Log(overshoot*float64(p.limit)/float64(p.last.elapsed))/perUnit)
	}
	return p.last.n + max(1, int(step))
}

// whyLeftOut returns why a rival is too slow for a size, or "". It tries smaller sizes as it must, and records any fault on those.
func (j *judge[In, Out]) whyLeftOut(rival int, shape string, n int) string {
	if tooSlow := j.Rivals[rival].TooSlow; tooSlow != nil && tooSlow(shape, n) {
		return "too slow at this size"
	}
	p := j.paceOf(rival, shape)
	for size := p.nextSize(); size < n && !p.isTooSlow && j.faults[rival] == nil; size = max(size+1, p.nextSize()) {
		if in, err := j.generate(recipe{Shape: shape, N: size, Seed: j.Seed}); err == nil {
			j.faults[rival] = cmp.Or(j.faults[rival], j.solve(rival, in).fault)
		}
	}
	if p.isTooSlow && n > p.last.n {
		return fmt.Sprintf("too slow: it took over %v on one input at n=%d", p.limit, p.last.n)
	}
	return ""
}

// takes reports whether a rival is quick enough for an input, and has time left for the input's benchmark.
func (j *judge[In, Out]) takes(rival int, in *input[In, Out]) bool {
	return in.answers[rival] != nil || j.whyLeftOut(rival, in.Shape, in.N) == "" && (in.spent == nil || in.spent[rival] <= j.limit)
}
