// Noplain is a wrong solution of network: it leaves out switches of degree 2.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/algolab/algolab/algos/network"
)

func main() {
	cases, _ := network.Read(os.Stdin)
	for _, m := range cases {
		degrees, _ := network.Solve(m)
		for degrees[0] == 2 && len(degrees) > 1 {
			degrees = degrees[1:]
		}
		fmt.Println(strings.Trim(fmt.Sprint(degrees), "[]"))
	}
}
