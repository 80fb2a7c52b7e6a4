// Greedy is a wrong solution of jelly: it never moves a piece once it is cut.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/algolab/algolab/algos/jelly"
)

func main() {
	g, _ := jelly.Read(os.Stdin)
	free, pieces := map[[2]int]bool{}, 0
	for grade := range len(g.Entries) {
		at := slices.Index(g.Entries, uint32(grade+1))
		row, column := at/g.N, at%g.N
		sides := [][2]int{{row, column - 1}, {row, column + 1}, {row - 1, column}, {row + 1, column}}
		if side := slices.IndexFunc(sides, func(cell [2]int) bool { return free[cell] }); side >= 0 {
			free[sides[side]] = false
			pieces++
			fmt.Println(grade + 1)
		} else {
			free[[2]int{row, column}] = true
		}
	}
	for ; pieces < len(g.Entries)/2; pieces++ {
		fmt.Println(len(g.Entries))
	}
}
