package bench

import (
	"fmt"

	"github.com/algolab/algolab/algos/problem"
)

// A Case is one implementation, ready to run on a workload's instances.
// An operation is one instance.
type Case struct {
	// Name is the benchmark's name, without "Benchmark".
	Name string
	// Operations and Bytes are those of one cycle. Bytes is 0 unless text is read.
	Operations int
	Bytes      int64

	inputs     *Inputs
	run, check func(instance int) error
	steps      func(problem.Input) int64
}

// Case prepares an implementation, even one that [Workload.Rivals] would skip.
func (in *Inputs) Case(implementation string) (*Case, error) {
	c := &Case{Name: in.Name(implementation), Operations: in.Len(), inputs: in}
	for i := 0; i < in.Len() && in.Phase != Solve; i++ {
		c.Bytes += int64(len(in.Text(i)))
	}
	return c, in.subject.prepare(c, implementation)
}

// Cycle runs every instance once. It is all that should be timed.
func (c *Case) Cycle() error { return c.eachInstance(c.run) }

// Check returns nil if the answers of the last cycle are right.
func (c *Case) Check() error { return c.eachInstance(c.check) }

func (c *Case) eachInstance(do func(int) error) error {
	for i := range c.Operations {
		if err := do(i); err != nil {
			return fmt.Errorf("instance %d: %w", i+1, err)
		}
	}
	return nil
}

// Steps runs the implementation again to count its search steps per operation.
// It returns 0 if there are none to count, and in any phase but Solve.
func (c *Case) Steps() float64 {
	if c.steps == nil {
		return 0
	}
	var steps int64
	for _, it := range c.inputs.instances {
		for _, input := range it.cases {
			steps += c.steps(input)
		}
	}
	return float64(steps) / float64(c.Operations)
}
