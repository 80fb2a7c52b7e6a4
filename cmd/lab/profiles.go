package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/capture"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/profiling"
)

// profileTime gives a hundred samples a core.
const profileTime = time.Second

// A racedWorkload is a workload and the rivals that ran on it.
type racedWorkload struct {
	bench.Workload
	load   func() (*bench.Inputs, error)
	rivals []string // names that are not built in are ignored
}

// profileRivals captures each built-in implementation once: on its problem's
// typical workload if that was raced, and else on the first that was.
func profileRivals(ctx context.Context, raced []racedWorkload, dir outdir.Dir) error {
	folder, err := outdir.Prepare(dir.Path(profilesFolder), "")
	if err != nil {
		return err
	}
	typical := slices.DeleteFunc(slices.Clone(raced), func(w racedWorkload) bool {
		wanted, _ := bench.Typical(w.Problem)
		return w.Shape != wanted.Shape || w.N != wanted.N
	})
	captured := map[string]bool{}
	for _, w := range append(typical, raced...) {
		for _, builtIn := range w.Rivals() {
			file := fmt.Sprintf("%s.%s.pprof", w.Problem, builtIn.Name)
			if captured[file] || !slices.Contains(w.rivals, builtIn.Name) {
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

func profileRival(ctx context.Context, w racedWorkload, name string, folder outdir.Dir, file string) error {
	inputs, err := w.load()
	if err != nil {
		return err
	}
	c, err := inputs.Case(name)
	if err != nil {
		return err
	}
	result, err := capture.Run(ctx, c, profiling.CPU, profileTime)
	if err != nil {
		return err
	}
	return folder.Write(file, result.Contents)
}
