package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/rank"
	"github.com/algolab/algolab/internal/perf/report"
)

func (run benchRun) racePackages(ctx context.Context) error {
	survey, err := run.survey(ctx)
	if err != nil {
		return err
	}
	contests, err := survey.Contests(run.names)
	if mismatch, found := errors.AsType[rank.OptionError](err); found {
		return command.Usagef("%s", report.Printable(mismatch.Error()))
	}
	if err != nil {
		return err
	}
	dir, err := outdir.PrepareInCache(run.flags.String("out"), "bench", benchFile, reportFile, profilesFolder)
	if err != nil {
		return err
	}
	file, err := dir.Create(benchFile)
	if err != nil {
		return err
	}
	stopped := run.plan.Rivals(ctx, measure.Side{Survey: survey, Results: file}, contests)
	stopped = errors.Join(stopped, file.Close())
	if stopped == nil && run.flags.Bool("profile") {
		stopped = profileBenchmarks(ctx, run.plan, survey, dir)
	}
	summaryErr := summariseRun(dir.Path(benchFile), run.names)
	return cmp.Or(stopped, failureIn(dir.Path(benchFile)), summaryErr)
}

// survey builds the packages where they are, so it needs no repository.
func (run benchRun) survey(ctx context.Context) (*measure.Survey, error) {
	flags, err := parseBuildFlags(run.flags, "build")
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	builder, err := gotest.NewBuilder(ctx, checkout.InPlace(here), flags, run.scratch)
	if err != nil {
		return nil, err
	}
	run.plan.Progress.Printf("building")
	survey, err := run.plan.Survey(ctx, builder)
	if err != nil {
		return nil, err
	}
	return survey, run.plan.Check(survey)
}

func failureIn(resultsPath string) error {
	file, err := readResultsFile(resultsPath)
	if err == nil && len(file.Failures) > 0 {
		err = errors.New("a run failed: " + report.Printable(file.Failures[0].Summary()))
	}
	return err
}
