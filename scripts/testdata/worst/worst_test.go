// Package worst has code whose worst case is known. Each shape named known gives that case, and no search starts from it.
package worst

import (
	"math/rand/v2"
	"testing"

	"github.com/algolab/algolab/bench/rivals"
)

func problem[In, Out any](name string, solve func(In) Out, random, known func(int, *rand.Rand) In) rivals.Problem[In, Out] {
	return rivals.Problem[In, Out]{
		Rivals: []rivals.Rival[In, Out]{{Name: name, Solve: solve, ChangesInput: true}},
		Shapes: []rivals.Shape[In]{{Name: "random", Generate: random}, {Name: "known", Generate: known}},
		Sizes:  []int{128},
	}
}

func listOf(element func(i, n int, r *rand.Rand) int) func(int, *rand.Rand) []int {
	return func(n int, r *rand.Rand) []int {
		list := make([]int, n)
		for i := range list {
			list[i] = element(i, n, r)
		}
		return list
	}
}

var (
	anyNumbers = listOf(func(_, _ int, r *rand.Rand) int { return r.IntN(1_000_000) })
	allAlike   = listOf(func(int, int, *rand.Rand) int { return 1 })
	falling    = listOf(func(i, n int, _ *rand.Rand) int { return n - i })
)

func shuffled(n int, r *rand.Rand) []int { return r.Perm(n) }

// probe inserts every key, repeated or not, into a table that ends half full.
func probe(keys []int) (probes int) {
	taken := make([]bool, 2*len(keys))
	for _, key := range keys {
		at := key * 2654435761 >> 7 % len(taken)
		for ; taken[at]; probes++ {
			at = (at + 1) % len(taken)
		}
		taken[at] = true
	}
	return probes
}

// occurrences looks for the first third of the letters in the rest.
func occurrences(letters []int) (count int) {
	pattern, text := letters[:len(letters)/3], letters[len(letters)/3:]
	for start := 0; start+len(pattern) <= len(text); start++ {
		matched := 0
		for matched < len(pattern) && text[start+matched] == pattern[matched] {
			matched++
		}
		if matched == len(pattern) {
			count++
		}
	}
	return count
}

func insertionSort(list []int) []int {
	for i := range list {
		for j := i; j > 0 && list[j] < list[j-1]; j-- {
			list[j], list[j-1] = list[j-1], list[j]
		}
	}
	return list
}

// quicksort partitions as Hoare does, so equal numbers give it no easy worst case.
func quicksort(list []int) []int {
	if len(list) < 2 {
		return list
	}
	a, b, c := list[0], list[len(list)/2], list[len(list)-1]
	pivot := max(min(a, b), min(max(a, b), c))
	i, j := 0, len(list)-1
	for i <= j {
		for list[i] < pivot {
			i++
		}
		for list[j] > pivot {
			j--
		}
		if i <= j {
			list[i], list[j] = list[j], list[i]
			i, j = i+1, j-1
		}
	}
	quicksort(list[:j+1])
	quicksort(list[i:])
	return list
}

func BenchmarkProbing(b *testing.B) { problem("probing", probe, anyNumbers, allAlike).Bench(b) }

func BenchmarkSubstring(b *testing.B) {
	problem("substring", occurrences, listOf(func(_, _ int, r *rand.Rand) int { return r.IntN(26) }), allAlike).Bench(b)
}

func BenchmarkInsertion(b *testing.B) {
	problem("insertion", insertionSort, shuffled, falling).Bench(b)
}

func BenchmarkQuicksort(b *testing.B) { problem("quicksort", quicksort, shuffled, falling).Bench(b) }
