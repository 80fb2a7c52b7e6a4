package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/capture"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/lineup"
	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// profileRivals captures each built-in implementation once: on its problem's
// typical workload if that was raced, and else on the first that was.
func profileRivals(ctx context.Context, raced []*lineup.Contest, dir outdir.Dir) error {
	folder, err := outdir.Prepare(dir.Path(explain.ProfilesFolder), "")
	if err != nil {
		return err
	}
	typical := slices.DeleteFunc(slices.Clone(raced), func(w *lineup.Contest) bool {
		wanted, _ := bench.Typical(w.Problem)
		return w.Shape != wanted.Shape || w.N != wanted.N
	})
	captured := map[string]bool{}
	for _, w := range append(typical, raced...) {
		for _, builtIn := range w.Workload.Rivals() {
			file := fmt.Sprintf("%s.%s.pprof", w.Problem, builtIn.Name)
			if captured[file] || !slices.ContainsFunc(w.Rivals, func(r lineup.Rival) bool { return r.Name == builtIn.Name }) {
				continue
			}
			captured[file] = true
			fmt.Fprintln(os.Stderr, "profiling", w.Name(builtIn.Name))
			if err := profileRival(ctx, w, builtIn.Name, folder, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func profileRival(ctx context.Context, w *lineup.Contest, name string, folder outdir.Dir, file string) error {
	inputs, err := w.Load()
	if err != nil {
		return err
	}
	c, err := inputs.Case(name)
	if err != nil {
		return err
	}
	result, err := capture.Run(ctx, c, profiling.CPU, explain.ProfileTime)
	if err != nil {
		return err
	}
	return flame.Captured(ctx, result, ".").Save(folder, file)
}
