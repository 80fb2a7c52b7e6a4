// Package calibration has the benchmarks of scripts/calibrate.sh.
// An operation repeats a piece of work, so that a change of a known size can be planted.
package calibration

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// repeats is what the script raises.
const repeats = 100

var (
	sink uint64
	kept []byte
)

func BenchmarkCompute(b *testing.B)    { hash(b, 256) }
func BenchmarkBranches(b *testing.B)   { sort(b, 32) }
func BenchmarkAllocation(b *testing.B) { decode(b, 3) }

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

// BenchmarkThirty gives a false alarm many rows to fall in.
func BenchmarkThirty(b *testing.B) {
	for size := 1; size <= 10; size++ {
		b.Run(fmt.Sprint("hash", size), func(b *testing.B) { hash(b, 50*size) })
		b.Run(fmt.Sprint("sort", size), func(b *testing.B) { sort(b, 8*size) })
		b.Run(fmt.Sprint("decode", size), func(b *testing.B) { decode(b, size) })
	}
}

// randomSize is drawn once in each process, so that every figure varies widely between samples and not at all within one.
var randomSize = 100 + rand.IntN(3000)

func BenchmarkRandom(b *testing.B) {
	for b.Loop() {
		for range repeats {
			kept = make([]byte, randomSize)
		}
	}
}

func hash(b *testing.B, size int) {
	data := make([]byte, size)
	for b.Loop() {
		for range repeats {
			sum := sink
			for _, c := range data {
				sum = (sum ^ uint64(c)) * 1099511628211
			}
			sink = sum
		}
	}
}

// sort goes round too many numbers for a branch predictor to learn.
func sort(b *testing.B, size int) {
	numbers := rand.New(rand.NewPCG(1, 1)).Perm(1 << 15)
	run := make([]int, size)
	next := 0
	for b.Loop() {
		for range repeats {
			next = (next + copy(run, numbers[next:])) % len(numbers)
			slices.Sort(run)
		}
	}
}

func decode(b *testing.B, tags int) {
	document := []byte(`{"Name": "calibration", "Tags": ["a"` + strings.Repeat(`, "bb"`, tags-1) + `], "Count": 12345}`)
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
