package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/capture"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/rounds"
)

// profileTime gives a hundred samples a core.
const profileTime = time.Second

// profileRivals captures each built-in implementation once: on its problem's
// typical workload if that was raced, and else on the first that was.
func profileRivals(ctx context.Context, race *rounds.Race, dir outdir.Dir) error {
	folder, err := outdir.Prepare(dir.Path(profilesFolder), "")
	if err != nil {
		return err
	}
	typical := slices.DeleteFunc(slices.Clone(race.Heats), func(heat *rounds.Heat) bool {
		w, _ := bench.Typical(heat.Problem)
		return heat.Shape != w.Shape || heat.N != w.N
	})
	captured := map[string]bool{}
	for _, heat := range append(typical, race.Heats...) {
		for _, builtIn := range heat.Workload.Rivals() {
			file := fmt.Sprintf("%s.%s.pprof", heat.Problem, builtIn.Name)
			if captured[file] || !slices.ContainsFunc(heat.Rivals, func(r rounds.Rival) bool { return r.Name == builtIn.Name }) {
				continue
			}
			captured[file] = true
			race.Progress.Printf("profiling %s", heat.Name(builtIn.Name))
			if err := profileRival(ctx, heat, builtIn.Name, folder, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func profileRival(ctx context.Context, heat *rounds.Heat, name string, folder outdir.Dir, file string) error {
	inputs, err := heat.Load()
	if err != nil {
		return err
	}
	c, err := inputs.Case(name)
	if err != nil {
		return err
	}
	result, err := capture.Run(ctx, c, capture.CPU, profileTime)
	if err != nil {
		return err
	}
	return folder.Write(file, result.Contents)
}
