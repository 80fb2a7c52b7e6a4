package rivals

import (
	"iter"
	"math/rand/v2"
	"slices"
	"time"
)

// shrinkTime bounds the wait for a fault of a slow rival. Most take a few milliseconds.
// A longer TimeLimit replaces it, as one call may then take that long.
const shrinkTime = 2 * time.Second

// A shrinker moves to any simpler recipe that fails alike: one of a smaller size, or with fewer numbers, or with smaller ones.
type shrinker[In, Out any] struct {
	*judge[In, Out]
	deadline time.Time
	best     *fault
	// draws are all of the best's.
	draws []uint64
}

// shrunk returns the simplest fault that it finds from another.
func (j *judge[In, Out]) shrunk(f *fault) *fault {
	if f.shrunk != nil {
		return f.shrunk
	}
	f.shrunk = f
	in, err := j.generate(f.recipe)
	// Each attempt at a hang would leave another call running. An edit of the problem's own holds only for the input that it was made to.
	if err != nil || f.kind == hangs || f.kind == cannotBeTried || f.recipe.Edits != nil {
		return f
	}
	s := shrinker[In, Out]{j, time.Now().Add(max(shrinkTime, j.TimeLimit)), f, in.draws()}
	for s.lowerSize() || s.dropDraws() || s.lowerDraws() {
	}
	s.best.found, s.best.shrunk, f.shrunk = f.found, s.best, s.best
	return s.best
}

func (s *shrinker[In, Out]) hasTime() bool { return time.Now().Before(s.deadline) }

// accept reports whether the size and the numbers are simpler and still fail. They are then the best.
func (s *shrinker[In, Out]) accept(n int, draws []uint64) bool {
	r := s.best.recipe.withDraws(draws)
	r.N = n
	in, err := s.generate(r)
	if err != nil || !s.isOfProblem(in) {
		return false
	}
	draws = in.draws()
	if n == s.best.recipe.N && (len(draws) > len(s.draws) || len(draws) == len(s.draws) && slices.Compare(draws, s.draws) >= 0) {
		return false
	}
	f, _ := s.verify(s.best.rival, in)
	if !s.best.isLike(f) {
		return false
	}
	s.best, s.draws = f, draws
	return true
}

// lowerSize tries the longest steps first. The last two are 2 and 1, for a problem with only even sizes.
func (s *shrinker[In, Out]) lowerSize() bool {
	for step := s.best.recipe.N; step > 0; step = min(step-1, max(step/2, 2)) {
		smaller := s.best.recipe.withDraws(s.draws)
		smaller.N -= step
		in, err := s.generate(smaller)
		if err != nil {
			continue
		}
		for draws := range withFewer(s.draws, max(0, len(s.draws)-in.drawn)) {
			if !s.hasTime() {
				return false
			}
			if s.accept(smaller.N, draws) {
				return true
			}
		}
	}
	return false
}

// withFewer yields the numbers without so many of them. A shape that fills several lists in turn needs some taken from each.
func withFewer(draws []uint64, count int) iter.Seq[[]uint64] {
	const maxLists, places, atRandom = 3, 32, 64
	return func(yield func([]uint64) bool) {
		if !yield(draws) || count == 0 {
			return
		}
		for lists := 1; lists <= min(maxLists, count); lists++ {
			length, block := (len(draws)+lists-1)/lists, count/lists
			for at := 0; at+block <= length; at += max(1, length/places) {
				var kept []uint64
				for list := range slices.Chunk(draws, length) {
					kept = append(kept, without(list, at, block)...)
				}
				if !yield(kept) {
					return
				}
			}
		}
		r := rand.New(rand.NewPCG(uint64(count), 0))
		for range atRandom {
			if !yield(slices.DeleteFunc(slices.Clone(draws), func(uint64) bool { return r.IntN(len(draws)) < count })) {
				return
			}
		}
	}
}

func without(draws []uint64, at, count int) []uint64 {
	return slices.Concat(draws[:min(at, len(draws))], draws[min(at+count, len(draws)):])
}

// dropDraws is for a shape whose numbers decide how many more it draws, as in a random tree.
func (s *shrinker[In, Out]) dropDraws() bool {
	const longestRun = 4
	for at := 0; at < len(s.draws) && s.hasTime(); at++ {
		for count := 1; count <= longestRun; count++ {
			if s.accept(s.best.recipe.N, append(without(s.draws, at, count), slices.Repeat([]uint64{leastDraw}, count)...)) {
				return true
			}
		}
	}
	return false
}

// leastDraw makes IntN give 0, whether that takes the low bits or the high ones. A plain 0 it would mostly reject.
const leastDraw = 1 << 32

// lowerDraws first sets whole runs of numbers to the least, and then searches each number bit by bit.
func (s *shrinker[In, Out]) lowerDraws() (lowered bool) {
	set := func(at, count int, to uint64) bool {
		draws := slices.Clone(s.draws)
		for i := at; i < min(at+count, len(draws)); i++ {
			draws[i] = min(draws[i], to)
		}
		accepted := s.accept(s.best.recipe.N, draws)
		lowered = lowered || accepted
		return accepted
	}
	for count := len(s.draws); count > 0; count /= 2 {
		for at := 0; at < len(s.draws) && s.hasTime(); at += count {
			_ = set(at, count, 0) || set(at, count, leastDraw)
		}
	}
	for at := 0; at < len(s.draws); at++ {
		for bit := uint64(1 << 63); bit > 0 && at < len(s.draws) && s.hasTime(); bit >>= 1 {
			if cleared := s.draws[at] &^ bit; cleared != s.draws[at] && s.draws[at] != leastDraw {
				_ = set(at, 1, cleared) || set(at, 1, cleared|(bit-1))
			}
		}
	}
	return lowered
}
