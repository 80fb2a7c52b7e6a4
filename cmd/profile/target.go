package main

import (
	"cmp"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
)

// A target is what the flags ask to profile.
type target struct {
	workload        bench.Workload
	implementations []string // the one to profile, then any base of a diff
}

func chooseTarget(c *cli.Command, subject string) (t target, err error) {
	if t.workload, err = chooseWorkload(c, subject); err != nil {
		return t, err
	}
	fastest := ""
	for _, rival := range t.workload.Rivals() {
		if rival.Skip == "" || subject != bench.Scan {
			fastest = rival.Name
		}
	}
	if t.implementations = []string{cmp.Or(c.String("impl"), fastest)}; c.IsSet("diff") {
		t.implementations = append(t.implementations, c.String("diff"))
	}
	for _, name := range t.implementations {
		rival, err := problem.Find("implementation", name, t.workload.Rivals(), func(r bench.Rival) string { return r.Name })
		if err != nil {
			return t, err
		}
		if rival.Skip != "" && subject == bench.Scan {
			return t, command.Usagef("%s is %s", name, rival.Skip)
		}
	}
	return t, nil
}

func chooseWorkload(c *cli.Command, subject string) (w bench.Workload, err error) {
	if w, err = bench.Typical(subject); err != nil {
		return w, err
	}
	if c.IsSet("input") && (c.IsSet("shape") || c.IsSet("n") || c.IsSet("seed")) {
		return w, command.Usagef("-input takes the place of -shape, -n and -seed")
	}
	phase, err := cmdline.Choice(c, "phase", string(bench.Solve), string(bench.Total))
	if w.Shape = cmp.Or(c.String("shape"), w.Shape); subject != bench.Scan {
		w.Phase = bench.Phase(phase)
	}
	for _, shape := range algos.ScanShapes() {
		if subject == bench.Scan && shape.Name == w.Shape {
			w.N = shape.Source.Sizes.Contest
		}
	}
	if c.IsSet("n") {
		w.N = c.Int("n")
	}
	return w, err
}

// cases loads the input once, for all the implementations.
func (t target) cases(c *cli.Command) ([]*bench.Case, error) {
	inputs, err := t.load(c)
	if err != nil {
		return nil, err
	}
	cases := make([]*bench.Case, len(t.implementations))
	for i := 0; i < len(cases) && err == nil; i++ {
		cases[i], err = inputs.Case(t.implementations[i])
	}
	return cases, err
}

func (t target) load(c *cli.Command) (*bench.Inputs, error) {
	if !c.IsSet("input") {
		return t.workload.Load(c.Uint64("seed"))
	}
	text, name, err := command.ReadFile(c.String("input"))
	if err != nil {
		return nil, err
	}
	return bench.LoadText(t.workload.Problem, t.workload.Phase, text, command.ReadOptions("profile", name))
}
