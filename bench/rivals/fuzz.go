package rivals

import (
	"encoding/binary"
	"slices"
	"testing"
)

// maxFuzzSize keeps each attempt quick, and each byte that the fuzzer changes a fair part of the input.
const maxFuzzSize = 256

// Fuzz makes the checks of Test under go test -fuzz. The fuzzer chooses the shape, the size, and the numbers that the shape draws.
func (p Problem[In, Out]) Fuzz(f *testing.F) {
	f.Helper()
	j := p.newJudge(f, p.quickLimit())
	for i, shape := range p.Shapes {
		for _, n := range []int{2, slices.Min(p.sizesOf(shape))} {
			f.Add(uint8(i), uint16(min(n, maxFuzzSize)), []byte("any bytes stand for the numbers that a shape draws"))
		}
	}
	f.Fuzz(func(t *testing.T, shape uint8, n uint16, numbers []byte) {
		for _, report := range j.fuzz(shape, n, numbers) {
			t.Error(report)
		}
	})
}

func (j *judge[In, Out]) fuzz(shapeNumber uint8, n uint16, numbers []byte) (reports []string) {
	clear(j.faults) // the fuzzer tries again, to make its own input smaller
	shape := j.Shapes[int(shapeNumber)%len(j.Shapes)]
	r := recipe{Shape: shape.Name, N: int(n) % (min(slices.Max(j.sizesOf(shape)), maxFuzzSize) + 1), Seed: j.Seed}
	for ; len(numbers) >= 4; numbers = numbers[4:] {
		// IntN takes either the low bits or the high ones, so the same bytes serve as both.
		half := uint64(binary.LittleEndian.Uint32(numbers))
		r.Draws = append(r.Draws, max(half<<32|half, leastDraw))
	}
	in, err := j.generate(r)
	if err != nil {
		if slices.Contains(j.sizesOf(shape), r.N) {
			reports = append(reports, err.Error())
		}
		return reports
	}
	j.tryOn(j.everyRival(), in)
	for _, f := range j.faults {
		if f != nil {
			reports = append(reports, j.describe(f))
		}
	}
	return reports
}
