package rivals_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/bench/rivals"
)

func insertionSort(list []int) []int {
	for i := range list {
		for j := i; j > 0 && list[j] < list[j-1]; j-- {
			list[j], list[j-1] = list[j-1], list[j]
		}
	}
	return list
}

func shuffled(n int, r *rand.Rand) []int { return r.Perm(n) }

var sorting = rivals.Problem[[]int, []int]{
	Rivals: []rivals.Rival[[]int, []int]{
		{Name: "insertion", Solve: insertionSort, ChangesInput: true},
		{Name: "library", Solve: func(list []int) []int { slices.Sort(list); return list }, ChangesInput: true},
	},
	Shapes: []rivals.Shape[[]int]{{Name: "shuffled", Generate: shuffled}},
	Sizes:  []int{8, 512},
}

func TestSorting(t *testing.T)      { sorting.Test(t) }
func BenchmarkSorting(b *testing.B) { sorting.Bench(b) }
func FuzzSorting(f *testing.F)      { sorting.Fuzz(f) }

// These rivals sort in place, and say so. TestSorting, BenchmarkSorting and FuzzSorting are all that go test needs.
func Example() {
	for _, rival := range sorting.Rivals {
		fmt.Println(rival.Name, rival.Solve([]int{3, 1, 2}))
	}
	// Output:
	// insertion [1 2 3]
	// library [1 2 3]
}

// Any index of the largest number is a right answer, so a Check takes the reference's place.
func ExampleProblem_check() {
	largest := rivals.Problem[[]int, int]{
		Rivals: []rivals.Rival[[]int, int]{
			{Name: "first", Solve: func(list []int) int { return slices.Index(list, slices.Max(list)) }},
			{Name: "last", Solve: func(list []int) (at int) {
				for i, x := range list {
					if x >= list[at] {
						at = i
					}
				}
				return at
			}},
		},
		Shapes: []rivals.Shape[[]int]{{Name: "shuffled", Generate: shuffled}},
		Sizes:  []int{100},
		Check: func(list []int, at int) error {
			if list[at] != slices.Max(list) {
				return errors.New("there is a larger one")
			}
			return nil
		},
	}
	// A test would call largest.Test(t).
	list := []int{7, 2, 7}
	for _, rival := range largest.Rivals {
		fmt.Println(rival.Name, rival.Solve(list), largest.Check(list, rival.Solve(list)))
	}
	// Output:
	// first 0 <nil>
	// last 2 <nil>
}
