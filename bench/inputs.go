package bench

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/algolab/algolab/algos/problem"
)

// Inputs are the instances of a workload. They are not safe for concurrent use.
type Inputs struct {
	Workload

	subject   *Subject
	instances []instance
}

// An instance is one file's worth of input.
type instance struct {
	cases []problem.Input
	text  []byte // nil in the phase Solve
	// Rivals mostly agree, so an answer that was checked once is remembered.
	rightAnswers [][]int
	rightOutput  []byte
}

// instanceCount is enough that a branch predictor cannot learn the inputs.
func instanceCount(n int, sizes problem.Sizes) int {
	const entries, fewest, most = 20000, 3, 64
	if n > sizes.Contest {
		return 1
	}
	return min(max(entries/max(n*n, 1), fewest), most)
}

// Load generates the workload's instances from a seed.
func (w Workload) Load(seed uint64) (*Inputs, error) {
	s, err := FindSubject(w.Problem)
	if err != nil {
		return nil, err
	}
	in := &Inputs{w, s, make([]instance, instanceCount(w.N, s.sizes(w.Shape)))}
	for i := range in.instances {
		in.instances[i], err = s.generate(w, seed+uint64(i))
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

// LoadText makes a user's file the one instance of a workload of shape "file".
// Its N is that of the largest case, or for Scan the count of numbers.
func LoadText(subject string, phase Phase, text []byte, options problem.ReadOptions) (*Inputs, error) {
	s, err := FindSubject(subject)
	if err != nil {
		return nil, err
	}
	if len(s.Phases) == 1 {
		phase = s.Phases[0]
	}
	it, size, err := s.parse(text, phase, options)
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, fmt.Errorf("%s has nothing to time", options.Name)
	}
	return &Inputs{Workload{subject, phase, "file", size}, s, []instance{it}}, nil
}

// Len returns the number of instances.
func (in *Inputs) Len() int { return len(in.instances) }

// Only returns inputs that have just one of the instances.
func (in *Inputs) Only(instance int) *Inputs {
	return &Inputs{in.Workload, in.subject, in.instances[instance : instance+1]}
}

// Text returns an instance's text, which the phase Solve does not have.
func (in *Inputs) Text(instance int) []byte { return in.instances[instance].text }

// CheckOutput returns nil if output is a right answer to an instance's text.
func (in *Inputs) CheckOutput(instance int, output []byte) error {
	it := &in.instances[instance]
	if it.rightOutput != nil && bytes.Equal(output, it.rightOutput) {
		return nil
	}
	err := in.subject.Problem.CheckOutput(it.cases, output, false)
	if err == nil {
		it.rightOutput = bytes.Clone(output)
	}
	return err
}

func (in *Inputs) checkAnswers(instance int, answers [][]int) error {
	it := &in.instances[instance]
	if slices.EqualFunc(answers, it.rightAnswers, slices.Equal) {
		return nil
	}
	for i, input := range it.cases {
		if err := in.subject.Problem.Check(input, answers[i]); err != nil {
			return fmt.Errorf("case %d: %w", i+1, err)
		}
	}
	it.rightAnswers = slices.Clone(answers)
	return nil
}
