package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/verdict"
	"github.com/algolab/algolab/internal/rounds"
)

const (
	benchFile  = "bench.txt"
	reportFile = "report.html"
)

func benchCommand() *cli.Command {
	return &cli.Command{
		Name: "bench", Usage: "race the implementations, and say who wins where", ArgsUsage: "[PROBLEM...]",
		Description: "Writes DIR/bench.txt and DIR/report.html.\n\nExample: lab bench jelly -filter '/shape:random /n:100' -exec mine=./a.out",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "suite", Value: "quick", Usage: "`SUITE` is quick or full"},
			&cli.StringFlag{Name: "filter", Value: "*", Usage: "run only the cases that match `QUERY`, in benchstat's filter language"},
			&cli.IntFlag{Name: "rounds", Value: 8, Usage: "take `R` samples of each case"},
			&cli.DurationFlag{Name: "benchtime", Value: 40 * time.Millisecond, Usage: "run each sample for at least `D`"},
			&cli.StringSliceFlag{Name: "exec", Usage: "enter a program as `NAME=COMMAND`, and time whole processes"},
			&cli.StringFlag{Name: "input", Usage: "use `FILE` in place of the suite's workloads"},
			&cli.BoolFlag{Name: "profile", Usage: "afterwards, capture a flame graph of each implementation", HideDefault: true},
			seedFlag(), outFlag(),
		},
		Action: runBench,
	}
}

func runBench(ctx context.Context, c *cli.Command) error {
	race := &rounds.Race{Rounds: c.Int("rounds"), Benchtime: c.Duration("benchtime")}
	if race.Rounds < 1 || race.Benchtime <= 0 {
		return command.Usagef("-rounds and -benchtime must be positive")
	}
	var err error
	if race.Scratch, err = os.MkdirTemp("", "algolab-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(race.Scratch)
	if race.Heats, err = plan(c, race.Scratch); err != nil {
		return err
	}
	dir, err := outdir.Prepare(c.String("out"), "bench", benchFile, reportFile, profilesFolder)
	if err != nil {
		return err
	}
	ctx = cmdline.Interruptible(ctx)
	race.Progress = rounds.NewProgress(os.Stderr, cmdline.IsTerminal(os.Stderr), race)
	measured, stopped := record(ctx, race, dir, c.Uint64("seed"))
	race.Progress.Clear()
	if stopped == nil && c.Bool("profile") {
		stopped = profileRivals(ctx, racedWorkloads(race), dir)
	}
	if bytes.Contains(measured, []byte("\nBenchmark")) {
		stopped = errors.Join(stopped, summarise(dir, race.Wrong))
	}
	for _, wrong := range race.Wrong {
		fmt.Printf("WRONG: %s has no time: %v\n", wrong.Rival, wrong.Reason)
	}
	if stopped == nil && len(race.Wrong) > 0 {
		return command.WithCode(command.Failure, errors.New("not every answer was right"))
	} else if stopped == nil && !bytes.Contains(measured, []byte("\nBenchmark")) {
		return errors.New("every case was skipped, so nothing was timed")
	}
	return stopped
}

func racedWorkloads(race *rounds.Race) (raced []racedWorkload) {
	for _, heat := range race.Heats {
		w := racedWorkload{Workload: heat.Workload, load: heat.Load}
		for _, rival := range heat.Rivals {
			w.rivals = append(w.rivals, rival.Name)
		}
		raced = append(raced, w)
	}
	return raced
}

// record runs the race into the result file, and returns what that holds even if the race was cut short.
func record(ctx context.Context, race *rounds.Race, dir outdir.Dir, seed uint64) ([]byte, error) {
	file, err := dir.Create(benchFile)
	if err != nil {
		return nil, err
	}
	var measured bytes.Buffer
	race.Results = io.MultiWriter(file, &measured)
	if _, err = io.WriteString(race.Results, rounds.Header(seed)); err == nil {
		err = race.Run(ctx)
	}
	err = errors.Join(err, file.Close())

	// A program that was right at first and wrong later has times to take back.
	var kept []byte
	for line := range bytes.Lines(measured.Bytes()) {
		if !slices.ContainsFunc(race.Wrong, func(d rounds.Disqualification) bool { return d.Covers(string(line)) }) {
			kept = append(kept, line...)
		}
	}
	if len(kept) < measured.Len() {
		err = errors.Join(err, os.WriteFile(dir.Path(benchFile), kept, 0o666))
	}
	return kept, err
}

func summarise(dir outdir.Dir, wrong []rounds.Disqualification) error {
	var warnings []string
	for _, d := range wrong {
		warnings = append(warnings, fmt.Sprintf("%s is wrong and has no time: %v", d.Rival, d.Reason))
	}
	return summariseRun(dir.Path(benchFile), verdict.RankOptions{Complexity: complexity}, warnings...)
}
