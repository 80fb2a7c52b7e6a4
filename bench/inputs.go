package bench

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

// Inputs are the instances of a workload. They are not safe for concurrent use.
type Inputs struct {
	Workload

	problem   *problem.Problem // nil for Scan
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
	if w.Problem == Scan {
		return w.loadScan(seed)
	}
	p, err := algos.Find(w.Problem)
	if err != nil {
		return nil, err
	}
	in := &Inputs{w, p, make([]instance, instanceCount(w.N, p.Sizes))}
	for i := range in.instances {
		input, err := p.Generate(w.Shape, w.N, seed+uint64(i))
		if err != nil {
			return nil, err
		}
		if in.instances[i].cases = []problem.Input{input}; w.Phase != Solve {
			in.instances[i].text = p.Format(in.instances[i].cases)
		}
	}
	return in, nil
}

func (w Workload) loadScan(seed uint64) (*Inputs, error) {
	shape, err := problem.Find("shape", w.Shape, algos.ScanShapes(), func(s algos.ScanShape) string { return s.Name })
	if err != nil {
		return nil, err
	}
	in := &Inputs{Workload: w, instances: make([]instance, instanceCount(w.N, shape.Source.Sizes))}
	for i := range in.instances {
		if in.instances[i].text, err = shape.Text(w.N, seed+uint64(i)); err != nil {
			return nil, err
		}
	}
	return in, nil
}

// LoadText makes a user's file the one instance of a workload of shape "file".
// Its N is that of the largest case, or for Scan the count of numbers.
func LoadText(subject string, phase Phase, text []byte, options problem.ReadOptions) (*Inputs, error) {
	in := &Inputs{Workload: Workload{subject, phase, "file", 0}, instances: []instance{{text: text}}}
	if subject == Scan {
		scanners := algos.Scanners()
		numbers, err := scanners[len(scanners)-1].New()(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", options.Name, err)
		}
		in.Phase, in.N = "", len(numbers)
	} else {
		var err error
		if in.problem, err = algos.Find(subject); err != nil {
			return nil, err
		}
		if in.instances[0].cases, err = in.problem.ReadValid(bytes.NewReader(text), options); err != nil {
			return nil, err
		}
		for _, input := range in.instances[0].cases {
			in.N = max(in.N, input.Size())
		}
		if phase == Process {
			// Other people's programs expect the judge's format.
			in.instances[0].text = in.problem.Format(in.instances[0].cases)
		}
	}
	if in.N == 0 {
		return nil, fmt.Errorf("%s has nothing to time", options.Name)
	}
	return in, nil
}

// Len returns the number of instances.
func (in *Inputs) Len() int { return len(in.instances) }

// Text returns an instance's text, which the phase Solve does not have.
func (in *Inputs) Text(instance int) []byte { return in.instances[instance].text }

// CheckOutput returns nil if output is a right answer to an instance's text.
func (in *Inputs) CheckOutput(instance int, output []byte) error {
	it := &in.instances[instance]
	if it.rightOutput != nil && bytes.Equal(output, it.rightOutput) {
		return nil
	}
	err := in.problem.CheckOutput(it.cases, output, false)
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
		if err := in.problem.Check(input, answers[i]); err != nil {
			return fmt.Errorf("case %d: %w", i+1, err)
		}
	}
	it.rightAnswers = slices.Clone(answers)
	return nil
}

func checkNumbers(text []byte, numbers []uint32) error {
	count := 0
	for word := range bytes.FieldsSeq(text) {
		want, err := strconv.Atoi(string(word))
		if err != nil || count == len(numbers) || int(numbers[count]) != want {
			return fmt.Errorf("number %d, %q, was misread", count+1, word)
		}
		count++
	}
	if count < len(numbers) {
		return fmt.Errorf("found %d numbers, expected %d", len(numbers), count)
	}
	return nil
}
