// Package calibration has four unlike benchmarks for scripts/calibrate.sh.
// An operation repeats a piece of work, so that a change of a known size can be planted.
package calibration

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
)

// repeats is what the script raises.
const repeats = 100

var sink uint64

func BenchmarkCompute(b *testing.B) {
	data := make([]byte, 256)
	for b.Loop() {
		for range repeats {
			hash := sink
			for _, c := range data {
				hash = (hash ^ uint64(c)) * 1099511628211
			}
			sink = hash
		}
	}
}

// BenchmarkBranches goes round too many numbers for a branch predictor to learn.
func BenchmarkBranches(b *testing.B) {
	numbers := rand.New(rand.NewPCG(1, 1)).Perm(1 << 15)
	var run [32]int
	next := 0
	for b.Loop() {
		for range repeats {
			next = (next + copy(run[:], numbers[next:])) % len(numbers)
			slices.Sort(run[:])
		}
	}
}

func BenchmarkAllocation(b *testing.B) {
	document := []byte(`{"Name": "calibration", "Tags": ["a", "bb", "ccc"], "Count": 12345}`)
	for b.Loop() {
		for range repeats {
			var record struct {
				Name  string
				Tags  []string
				Count int
			}
			if err := json.Unmarshal(document, &record); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkLong takes about 10 ms an operation, walking a table that is larger than the first cache.
func BenchmarkLong(b *testing.B) {
	table := rand.New(rand.NewPCG(2, 2)).Perm(1 << 14)
	at := 0
	for b.Loop() {
		for range repeats {
			for step := range 20_000 {
				at = table[(at+step)%(1<<14)]
			}
		}
	}
	sink += uint64(at)
}
