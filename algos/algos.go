// Package algos is the registry of the lab's problems.
package algos

import (
	"github.com/algolab/algolab/algos/jelly"
	"github.com/algolab/algolab/algos/labels"
	"github.com/algolab/algolab/algos/network"
	"github.com/algolab/algolab/algos/problem"
)

// Problems returns every problem.
func Problems() []*problem.Problem {
	return []*problem.Problem{
		network.Problem,
		labels.Problem,
		jelly.Problem,
	}
}

// Find returns the named problem, or a [problem.UnknownNameError].
func Find(name string) (*problem.Problem, error) {
	return problem.Find("problem", name, Problems(), func(p *problem.Problem) string { return p.Name })
}
