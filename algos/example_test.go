package algos_test

import (
	"log"
	"os"
	"strings"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

// A problem that is found by name goes from a judge's input to its output.
func ExampleFind() {
	network, err := algos.Find("network")
	if err != nil {
		log.Fatal(err)
	}
	input := strings.NewReader("3\n0 2 3\n2 0 3\n3 3 0\n0\n")
	if err := network.Run(os.Stdout, input, network.Default(), problem.ReadOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output: 2 3
}
