package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// A countedProblem is a problem's implementation in count mode. This program has no counters,
// so it is run as one of the benchmarks of the checkout's package bench.
type countedProblem struct {
	problemTarget
	sides
}

// The suite that has every workload.
const fullSuite = "full"

func chooseCounted(ctx context.Context, t problemTarget) (*countedProblem, error) {
	if t.flags.IsSet("input") {
		return nil, command.Usagef("-mode count runs the benchmarks of ./bench, which take no -input; use -shape, -n and -seed")
	}
	if err := checkBenchmarked(t.workload, t.implementations); err != nil {
		return nil, err
	}
	return &countedProblem{problemTarget: t}, sideflags.NeedCheckout(ctx, bench.Package, "-mode count builds "+t.workload.Problem)
}

func checkBenchmarked(w bench.Workload, implementations []string) error {
	subject, err := bench.FindSubject(w.Problem)
	if err != nil {
		return err
	}
	if !slices.Contains(subject.Shapes, w.Shape) {
		return &problem.UnknownNameError{Kind: "shape", Name: w.Shape, Known: subject.Shapes}
	}
	all, err := bench.Workloads(w.Problem, fullSuite)
	if err != nil {
		return err
	}
	if !slices.Contains(all, w) {
		var sizes []int
		for _, other := range all {
			if other.Phase == w.Phase && other.Shape == w.Shape {
				sizes = append(sizes, other.N)
			}
		}
		return command.Usagef("-mode count runs the benchmarks of ./bench, which have no %s; their sizes for that shape and phase are %v", w, sizes)
	}
	for _, rival := range w.Rivals() {
		if rival.Skip != "" && slices.Contains(implementations, rival.Name) {
			return command.Usagef("-mode count runs the benchmarks of ./bench, which skip %s as %s; give a smaller -n", rival.Name, rival.Skip)
		}
	}
	return nil
}

func (t *countedProblem) cleanUp() { t.close() }

func (t *countedProblem) prepare(ctx context.Context) (workloads []workload, err error) {
	var spec side.Spec
	spec.Patterns = []string{bench.Package}
	spec.TestFlags = []string{"-suite=" + fullSuite, fmt.Sprint("-seed=", t.flags.Uint64("seed"))}
	if err := t.open(ctx, spec); err != nil {
		return nil, err
	}
	query := side.Query{Timeout: patience}
	query.Bench = gotest.Pattern(t.workload.String()) + "/^impl=(" + strings.Join(t.implementations, "|") + ")$"
	listed, err := query.List(ctx, t.opened...)
	if err != nil {
		return nil, err
	}
	inputs, err := t.load(t.flags)
	if err != nil {
		return nil, err
	}
	for _, name := range t.implementations {
		query.Bench = t.workload.Name(name)
		chosen, err := query.Only(listed[0])
		if err != nil {
			return nil, err
		}
		if chosen.Name != query.Bench {
			return nil, fmt.Errorf("this checkout has no benchmark %s", query.Bench)
		}
		// A step is a whole cycle of the inputs, so that every count is of the same work.
		b := &benchmark{Benchmark: chosen, step: inputs.Len(), progress: newProgress(), counts: t.counts}
		workloads = append(workloads, b.workload())
	}
	return workloads, nil
}
