package network

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

func TestCalibrate(t *testing.T) {
	onEachShape := func(pairFor func(Matrix) trials.Pair) func(n int) []trials.Pair {
		return func(n int) (pairs []trials.Pair) {
			for _, shape := range shapes {
				pairs = append(pairs, pairFor(shape.Generate(n, rand.New(rand.NewPCG(1, 1)))))
			}
			return pairs
		}
	}
	inMemory := func(m Matrix) trials.Pair {
		return trials.Pair{func() { _, _ = Rowwise(m) }, func() { _, _ = OnePass(m) }}
	}
	asText := func(m Matrix) trials.Pair {
		text := format.Text([]Matrix{m})
		streamingFrom := func(size int) func() {
			stream := format.Stream(size, newFollower, Rowwise)
			return func() { _ = stream(bytes.NewReader(text), problem.ReadOptions{}, func([]int) error { return nil }) }
		}
		return trials.Pair{streamingFrom(m.N + 1), streamingFrom(0)}
	}
	trials.Calibrate(t, "onePassSize", onePassSize, []int{200, 300, 500, 700, 1000, 1400}, onEachShape(inMemory))
	trials.Calibrate(t, "uncachedSize", uncachedSize, []int{1500, 2000, 3000, 5000}, onEachShape(inMemory))
	trials.Calibrate(t, "streamedSize", streamedSize, []int{50, 100, 150, 200, 300, 500}, onEachShape(asText))
}
