package bench

import (
	"bytes"

	"github.com/algolab/algolab/algos/problem"
)

// solving is the rules of a subject that is a problem.
type solving struct{ *problem.Problem }

func problemSubject(p *problem.Problem) *Subject {
	s := &Subject{Name: p.Name, Summary: p.Summary, Problem: p, Phases: []Phase{Solve, Total}, rules: solving{p}}
	for _, shape := range p.Shapes {
		s.Shapes = append(s.Shapes, shape.Name)
	}
	for _, implementation := range p.Implementations {
		s.Implementations = append(s.Implementations, Rival{Name: implementation.Name})
	}
	return s
}

func (p solving) sizes(string) problem.Sizes { return p.Sizes }

// The quick suite solves every shape at the contest's largest size. It takes
// the default shape at the smaller sizes too, and from text.
func (p solving) inSuite(w Workload, full bool) bool {
	isDefaultShape := w.Shape == p.Shapes[0].Name
	switch {
	case full:
		return true
	case w.N == p.Sizes.Contest:
		return w.Phase == Solve || isDefaultShape
	}
	return w.N < p.Sizes.Contest && w.Phase == Solve && isDefaultShape
}

func (p solving) isFastEnough(name string, w Workload) bool {
	implementation, _ := p.Implementation(name)
	return implementation.Runs(w.Shape, w.N)
}

func (p solving) generate(w Workload, seed uint64) (instance, error) {
	input, err := p.Generate(w.Shape, w.N, seed)
	if err != nil {
		return instance{}, err
	}
	it := instance{cases: []problem.Input{input}}
	if w.Phase != Solve {
		it.text = p.Format(it.cases)
	}
	return it, nil
}

func (p solving) parse(text []byte, phase Phase, options problem.ReadOptions) (it instance, size int, err error) {
	it.cases, err = p.ReadValid(bytes.NewReader(text), options)
	if err != nil {
		return it, 0, err
	}
	for _, input := range it.cases {
		size = max(size, input.Size())
	}
	it.text = text
	if phase == Process { // other people's programs expect the judge's format
		it.text = p.Format(it.cases)
	}
	return it, size, nil
}

func (p solving) prepare(c *Case, name string) error {
	implementation, err := p.Implementation(name)
	if c.inputs.Phase == Solve {
		c.steps = implementation.Steps
		prepareSolve(c, implementation)
	} else {
		p.prepareTotal(c, implementation)
	}
	return err
}

func prepareSolve(c *Case, implementation problem.Implementation[problem.Input]) {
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

func (p solving) prepareTotal(c *Case, implementation problem.Implementation[problem.Input]) {
	outputs, text := make([]bytes.Buffer, c.Operations), new(bytes.Reader)
	c.run = func(i int) error {
		outputs[i].Reset()
		text.Reset(c.inputs.Text(i))
		return p.Run(&outputs[i], text, implementation, problem.ReadOptions{})
	}
	c.check = func(i int) error { return c.inputs.CheckOutput(i, outputs[i].Bytes()) }
}
