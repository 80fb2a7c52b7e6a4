package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/process"
)

func benchCommand() *cli.Command {
	return &cli.Command{
		Name: "bench", Usage: "race the implementations of the problems, or a package's own benchmarks", ArgsUsage: "[PROBLEM... | PACKAGE...]",
		Description: "An argument with a dot or a slash is a package. Writes DIR/bench.txt and DIR/report.html.\n\n" +
			"Examples:\n  lab bench jelly -filter '/shape:random /n:100' -exec mine.cpp\n  lab bench . -bench Sort",
		Flags: slices.Concat(problemFlags(), benchPackageFlags(), timingFlags("5s for a package, and "+problemTime.String()+" for a problem"), rivalFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "profile", Usage: "afterwards, capture a flame graph of each rival", HideDefault: true},
			&cli.StringFlag{Name: "out", Usage: "write to `DIR`", DefaultText: "a new folder under results/local, or for a package in your cache directory"},
		}),
		Action: runBench,
	}
}

func benchPackageFlags() []cli.Flag {
	return append(packageFlags(), cpuFlag(), &cli.StringFlag{Name: "units", Usage: "if `LIST` names stmts/op, count statements too"})
}

// A benchRun is what both forms of the command share.
type benchRun struct {
	flags   *cli.Command
	options *measure.Options
	names   rank.Options
	scratch string
}

func runBench(ctx context.Context, c *cli.Command) (err error) {
	arguments, _ := sideflags.Arguments(c)
	onPackages := slices.ContainsFunc(arguments, sideflags.IsPackage)
	if err := refuseForeignFlags(c, onPackages); err != nil {
		return err
	}
	run := benchRun{flags: c}
	if run.options, err = parseOptions(c); err != nil {
		return err
	}
	if run.names, err = parseRivalFlags(c); err != nil {
		return err
	}
	scratch, removeScratch, err := process.Scratch("bench")
	if err != nil {
		return err
	}
	defer removeScratch()
	run.scratch = scratch
	if onPackages {
		return run.racePackages(cmdline.Interruptible(ctx))
	}
	if run.options.Iterations > 0 {
		return command.Usagef("-benchtime %s needs a PACKAGE; for a problem, give a time", c.String("benchtime"))
	}
	return run.raceProblems(ctx)
}

// refuseForeignFlags keeps a flag of the command's other form from being quietly ignored.
func refuseForeignFlags(c *cli.Command, onPackages bool) error {
	foreign, needed := benchPackageFlags(), "a PACKAGE, such as ."
	if onPackages {
		foreign, needed = problemFlags(), "a PROBLEM, and not a package"
	}
	for _, flag := range foreign {
		if name := flag.Names()[0]; c.IsSet(name) {
			return command.Usagef("-%s needs %s", name, needed)
		}
	}
	return nil
}
