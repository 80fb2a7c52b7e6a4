// Flawed solves the problem named by its first argument, with the flaw named by its second.
// Each flaw spares most small inputs.
package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

var hoard [][]byte

func main() {
	p, _ := algos.Find(os.Args[1])
	flaw := os.Args[2]
	cases, _ := p.ReadValid(os.Stdin, problem.ReadOptions{})
	for index, input := range cases {
		answer, _ := p.Default().Solve(input)
		ending := "\n"
		isLargest := input.Size() == p.Sizes.Contest
		switch {
		case flaw == "600-nodes" && input.Size()+len(answer) > 600:
			panic("out of nodes")
		case flaw == "10-cases" && index == 10:
			return
		case flaw == "wrong-when-largest" && isLargest:
			answer[0]++
		case flaw == "64MiB-when-largest" && isLargest:
			hoard = append(hoard, bytes.Repeat([]byte{1}, 64<<20))
		case flaw == "hangs-on-11-switches" && len(answer) == 11:
			time.Sleep(time.Hour)
		case flaw == "trailing-space":
			ending = " \n"
		case flaw == "crlf":
			ending = "\r\n"
		}
		fmt.Print(strings.Trim(fmt.Sprint(answer), "[]"), ending)
	}
}
