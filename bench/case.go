package bench

import (
	"bytes"
	"fmt"

	"github.com/algolab/algolab/algos"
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
	if in.problem == nil {
		scanner, err := problem.Find("implementation", implementation, algos.Scanners(), func(s algos.Scanner) string { return s.Name })
		c.scan(scanner)
		return c, err
	}
	found, err := in.problem.Implementation(implementation)
	if c.steps = found.Steps; in.Phase == Solve {
		c.solve(found)
	} else {
		c.total(found)
	}
	return c, err
}

func (c *Case) solve(implementation problem.Implementation[problem.Input]) {
	instances := c.inputs.instances
	answers := make([][][]int, len(instances))
	for i := range answers {
		answers[i] = make([][]int, len(instances[i].cases))
	}
	c.run = func(i int) (err error) {
		for j := 0; j < len(answers[i]) && err == nil; j++ {
			answers[i][j], err = implementation.Solve(instances[i].cases[j])
		}
		return err
	}
	c.check = func(i int) error { return c.inputs.checkAnswers(i, answers[i]) }
}

func (c *Case) total(implementation problem.Implementation[problem.Input]) {
	outputs, text := make([]bytes.Buffer, c.Operations), new(bytes.Reader)
	c.run = func(i int) error {
		outputs[i].Reset()
		text.Reset(c.inputs.Text(i))
		return c.inputs.problem.Run(&outputs[i], text, implementation, problem.ReadOptions{})
	}
	c.check = func(i int) error { return c.inputs.CheckOutput(i, outputs[i].Bytes()) }
}

// scan reuses one buffer for all instances, as a reader does, so checking has to scan again.
func (c *Case) scan(scanner algos.Scanner) {
	texts := make([][]byte, c.Operations)
	for i := range texts {
		texts[i] = c.inputs.Text(i)
	}
	scan := scanner.New(texts...) // or a slow scanner's only cycle would pay for growing it
	var numbers []uint32
	c.run = func(i int) (err error) {
		numbers, err = scan(c.inputs.Text(i))
		return err
	}
	c.check = func(i int) error {
		if err := c.run(i); err != nil {
			return err
		}
		return checkNumbers(c.inputs.Text(i), numbers)
	}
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
	if c.steps == nil || c.inputs.Phase != Solve {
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
