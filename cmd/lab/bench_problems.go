package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/lineup"
	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// The problems have many workloads, so each gets less than a package's benchmark does.
const (
	problemTime        = 1500 * time.Millisecond
	problemSampleTime  = 10 * time.Millisecond
	problemLeastRounds = 3
)

func problemFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "suite", Value: "quick", Usage: "`SUITE` is quick or full"},
		&cli.StringFlag{Name: "filter", Value: "*", Usage: "run only the cases that match `QUERY`, in benchstat's filter language"},
		&cli.StringSliceFlag{Name: "exec", Usage: "enter a source file, or a program as `NAME=COMMAND`, and time whole processes"},
		&cli.StringFlag{Name: "input", Usage: "use `FILE` in place of the suite's workloads"},
		seedFlag(),
	}
}

func (run benchRun) raceProblems(ctx context.Context) error {
	contests, err := planContests(ctx, run.flags, run.scratch)
	if err != nil {
		return err
	}
	dir, err := outdir.Prepare(run.flags.String("out"), "bench", benchFile, reportFile, explain.ProfilesFolder)
	if err != nil {
		return err
	}
	ctx = cmdline.Interruptible(ctx)
	entered := &lineup.Lineup{Contests: contests, SampleTime: cmp.Or(run.options.SampleTime, problemSampleTime), Scratch: run.scratch}
	timed, stopped := run.record(ctx, entered, dir)
	if stopped == nil && run.flags.Bool("profile") {
		stopped = profileRivals(ctx, contests, dir)
	}
	if timed {
		_, err := summariseRun(dir.Path(benchFile), run.names)
		stopped = errors.Join(stopped, err)
	}
	for _, wrong := range entered.Wrong {
		fmt.Println("WRONG:", escape.Printable(wrong.String()))
	}
	switch {
	case stopped != nil:
		return stopped
	case len(entered.Wrong) > 0:
		return command.WithCode(command.Failure, errors.New("not every answer was right"))
	case !timed:
		return errors.New("every case was skipped, so nothing was timed")
	}
	return nil
}

// record runs the race into the results file, and reports whether that has any time, even if the race was cut short.
func (run benchRun) record(ctx context.Context, entered *lineup.Lineup, dir outdir.Dir) (timed bool, err error) {
	file, err := dir.Create(benchFile)
	if err != nil {
		return false, err
	}
	var measured bytes.Buffer
	out := io.MultiWriter(file, &measured)
	r := race.Race{
		Groups: entered.Groups(results.NewWriter(out)), InDoubt: race.UntilRanked(0), Progress: run.options.Progress,
		Time: problemTime, Rounds: run.options.Rounds, LeastRounds: max(run.options.LeastRounds, problemLeastRounds),
	}
	if run.flags.IsSet("time") {
		r.Time = run.options.Time
	}
	if _, err = io.WriteString(out, lineup.Header(run.flags.Uint64("seed"))); err == nil {
		err = r.Run(ctx)
	}
	err = errors.Join(err, file.Close())
	kept := entered.WithoutWrong(measured.Bytes())
	if len(entered.Wrong) > 0 {
		err = errors.Join(err, cmdline.WriteOutput(dir.Path(benchFile), kept))
	}
	return bytes.Contains(kept, []byte("\nBenchmark")), err
}
