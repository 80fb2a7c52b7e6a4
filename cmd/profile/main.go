// Profile captures pprof profiles of a benchmark or an implementation, and saves flame graphs.
package main

import (
	"context"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/sideflags"
)

func main() {
	runtime.MemProfileRate = 0 // until a capture turns it on
	os.Exit(cmdline.Run(context.Background(), &cli.Command{
		Name:      "profile",
		Usage:     "see where a benchmark or an implementation spends its time and memory",
		ArgsUsage: "PACKAGE|PROBLEM",
		Description: "PACKAGE has a dot or a slash, and is as for go test. PROBLEM is one of " + strings.Join(bench.Subjects(), ", ") + ".\nEach capture writes MODE.pprof and a flame graph, MODE.html.\n\n" +
			"Examples:\n  profile ./codec -bench Decode -old HEAD\n  profile . -bench LCS -impl bits -diff table\n  profile jelly -impl bitboard -diff cover",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "bench", Local: true, Value: ".", Usage: "profile the package's one benchmark that matches `NAME`"},
			&cli.StringFlag{Name: "old", Local: true, Usage: "also profile the package at the git revision `REV`, as the base of diff.html"},
			&cli.StringFlag{Name: "impl", Local: true, Usage: "profile the implementation `NAME`, or in a package the benchmark with impl=NAME", DefaultText: "a problem's fastest"},
			&cli.StringFlag{Name: "shape", Local: true, Usage: "the workload's shape `S`", DefaultText: "the first that lab list shows"},
			&cli.IntFlag{Name: "n", Local: true, Usage: "the workload's size `N`", DefaultText: "the contest's largest"},
			&cli.Uint64Flag{Name: "seed", Local: true, Value: 1, Usage: "the workload's seed `K`"},
			&cli.StringFlag{Name: "input", Local: true, Usage: "use `FILE` in place of a workload; for a package, one that lab worst saved"},
			&cli.StringFlag{Name: "phase", Local: true, Value: "solve", Usage: "`PHASE` is solve, or total to include reading and writing"},
			&cli.StringFlag{Name: "mode", Local: true, Value: "cpu", Usage: "`MODE` is cpu, mem, block, mutex, trace, all of those, or count"},
			&cli.DurationFlag{Name: "time", Local: true, Value: 3 * time.Second, Usage: "run each capture for `D`"},
			&cli.StringFlag{Name: "diff", Local: true, Usage: "also profile the implementation `NAME`, as the base of diff.html"},
			&cli.StringFlag{Name: "http", Local: true, Usage: "then serve pprof's full interface at `ADDR`, on loopback if it has no host"},
			&cli.StringFlag{Name: "out", Local: true, Usage: "write to `DIR`", DefaultText: "a new folder under results/local, or for a package in your cache directory"},
		}, sideflags.Flags()...),
		Action:   captureProfiles,
		Commands: []*cli.Command{flameCommand()},
	}, command.Failure))
}
