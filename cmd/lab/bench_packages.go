package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// racePackages builds the packages where they are, so it needs no repository.
func (run benchRun) racePackages(ctx context.Context) error {
	patterns, _ := sideflags.Arguments(run.flags)
	spec, err := sideflags.Spec(run.flags, patterns, "")
	if err != nil {
		return err
	}
	run.options.Progress.Printf("building")
	opened, err := side.Open(ctx, spec, filepath.Join(run.scratch, "side"))
	if err != nil {
		return err
	}
	defer opened.Close()
	s, err := run.list(ctx, opened)
	if err != nil {
		return err
	}
	contests, err := measure.Contests(s, run.names)
	if err != nil {
		return optionAsUsage(err)
	}
	dir, err := outdir.PrepareInCache(run.flags.String("out"), "bench", benchFile, reportFile, explain.ProfilesFolder)
	if err != nil {
		return err
	}
	file, err := dir.Create(benchFile)
	if err != nil {
		return err
	}
	stopped := errors.Join(run.options.Rivals(ctx, s, file, contests), file.Close())
	if stopped == nil && run.flags.Bool("profile") {
		stopped = explain.ProfileEach(ctx, run.options, slices.Concat(contests...), dir)
	}
	measured, summaryErr := summariseRun(dir.Path(benchFile), run.names)
	if stopped == nil && measured != nil && len(measured.Failures) > 0 {
		return errors.New("a run failed: " + escape.Printable(measured.Failures[0].Summary()))
	}
	return cmp.Or(stopped, summaryErr)
}

func (run benchRun) list(ctx context.Context, s *side.Side) (*side.Listed, error) {
	listed, err := run.options.List(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := run.options.Check(listed...); err != nil || !run.flags.Bool("test") {
		return listed[0], err
	}
	return listed[0], side.Test(ctx, listed[0].Benchmarks)
}
