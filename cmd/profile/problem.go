package main

import (
	"cmp"
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/capture"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A problemTarget is an implementation of a built-in problem.
type problemTarget struct {
	flags           *cli.Command
	workload        bench.Workload
	implementations []string // the one to profile, then any base of a diff
}

func chooseImplementation(c *cli.Command, name string) (t problemTarget, err error) {
	t.flags = c
	subject, err := bench.FindSubject(name)
	if err != nil {
		return t, err
	}
	if t.workload, err = chooseWorkload(c, subject); err != nil {
		return t, err
	}
	fastest := ""
	for _, rival := range subject.Implementations {
		if rival.Skip == "" {
			fastest = rival.Name
		}
	}
	t.implementations = []string{cmp.Or(c.String("impl"), fastest)}
	if c.IsSet("diff") {
		t.implementations = append(t.implementations, c.String("diff"))
	}
	for _, name := range t.implementations {
		rival, err := problem.Find("implementation", name, subject.Implementations, func(r bench.Rival) string { return r.Name })
		if err != nil {
			return t, err
		}
		if rival.Skip != "" {
			return t, command.Usagef("%s is %s", name, rival.Skip)
		}
	}
	return t, nil
}

func chooseWorkload(c *cli.Command, subject *bench.Subject) (w bench.Workload, err error) {
	if c.IsSet("input") && (c.IsSet("shape") || c.IsSet("n") || c.IsSet("seed")) {
		return w, command.Usagef("-input takes the place of -shape, -n and -seed")
	}
	phase, err := cmdline.Choice(c, "phase", string(bench.Solve), string(bench.Total))
	w = subject.Typical(bench.Phase(phase), c.String("shape"))
	if c.IsSet("n") {
		w.N = c.Int("n")
	}
	return w, err
}

func (t problemTarget) base() string {
	if len(t.implementations) == 1 {
		return ""
	}
	return t.implementations[1]
}

func (problemTarget) folder(path string, files []string) (outdir.Dir, error) {
	return outdir.Prepare(path, "profile", files...)
}

func (problemTarget) cleanUp() {}

func (problemTarget) explain(context.Context) []string { return nil }

// prepare loads the input once, for all the implementations.
func (t problemTarget) prepare(context.Context) (workloads []workload, err error) {
	inputs, err := t.load(t.flags)
	if err != nil {
		return nil, err
	}
	for _, name := range t.implementations {
		c, err := inputs.Case(name)
		if err != nil {
			return nil, err
		}
		workloads = append(workloads, workload{name: c.Name, dir: ".", capture: func(ctx context.Context, mode profiling.Mode, duration time.Duration) (*profiling.Capture, error) {
			return capture.Run(ctx, c, mode, duration)
		}})
	}
	return workloads, nil
}

func (t problemTarget) load(c *cli.Command) (*bench.Inputs, error) {
	if !c.IsSet("input") {
		return t.workload.Load(c.Uint64("seed"))
	}
	text, name, err := command.ReadFile(c.String("input"))
	if err != nil {
		return nil, err
	}
	return bench.LoadText(t.workload.Problem, t.workload.Phase, text, command.ReadOptions("profile", name))
}
