// Sortedrows is a wrong solution of labels: it takes any two rows with the same
// sorted entries to be interchangeable.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/algolab/algolab/algos/labels"
)

func main() {
	cases, _ := labels.Read(os.Stdin)
	for _, m := range cases {
		input, _ := labels.Problem.Generate("sorted", m.N, 0)
		sorted := func(m labels.Matrix, i int) string { return string(slices.Sorted(slices.Values(m.Row(i)))) }
		unused := map[string][]int{}
		for i := range m.N {
			key := sorted(input.(labels.Matrix), i)
			unused[key] = append(unused[key], i+1)
		}
		for i := range m.N {
			key := sorted(m, i)
			fmt.Println(unused[key][0])
			unused[key] = unused[key][1:]
		}
	}
}
