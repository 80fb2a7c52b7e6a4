package problem_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/algolab/algolab/algos/network"
	"github.com/algolab/algolab/algos/problem"
)

// The same few calls generate, solve and check any problem.
func Example() {
	p := network.Problem
	input, err := p.Generate("star", 5, 1)
	if err != nil {
		log.Fatal(err)
	}
	answer, err := p.Default().Solve(input)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer, p.Check(input, answer))
	fmt.Println(p.Check(input, []int{4}))
	// Output:
	// [5] <nil>
	// degree 1 of 1: found 4, expected 5
}

func ExampleInputError() {
	_, err := network.Problem.ReadValid(strings.NewReader("2\n0 2\n3 0\n0\n"), problem.ReadOptions{Name: "in.txt"})
	fmt.Println(errors.Is(err, problem.Asymmetric))
	if fault, ok := errors.AsType[*problem.InputError](err); ok {
		fmt.Println(fault.File, fault.Line, fault.Cells[0])
	}
	// Output:
	// true
	// in.txt 3 row 2, column 1
}
