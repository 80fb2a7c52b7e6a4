package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// The files that the measuring commands write.
const (
	benchFile  = "bench.txt"
	reportFile = "report.html"
)

// timingFlags say how long to measure.
func timingFlags(defaultTime string) []cli.Flag {
	return []cli.Flag{
		&cli.DurationFlag{Name: "time", Value: 5 * time.Second, DefaultText: defaultTime, Usage: "spend at most `D` on one comparison"},
		&cli.IntFlag{Name: "rounds", Usage: "take exactly `R` samples of each benchmark", DefaultText: "until the result is clear"},
		&cli.IntFlag{Name: "min-rounds", Usage: "take at least `R` samples of each benchmark", HideDefault: true},
		&cli.StringFlag{Name: "benchtime", Usage: "make each sample about `D` long, or for a package Nx iterations", DefaultText: "tens of milliseconds"},
	}
}

// packageFlags say what to build and run.
func packageFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "bench", Value: ".", Usage: "run the benchmarks that match `REGEXP`, as in go test"},
		&cli.DurationFlag{Name: "timeout", Value: time.Minute, Usage: "fail a benchmark if one run of it takes over `D`"},
		&cli.BoolFlag{Name: "portable", Usage: "always take samples in turn, as on macOS and Windows", HideDefault: true},
	}, sideflags.Flags()...)
}

func cpuFlag() cli.Flag {
	return &cli.StringFlag{Name: "cpu", Usage: "measure at each GOMAXPROCS in `LIST`", DefaultText: "the machine's"}
}

func cacheOutFlag() cli.Flag {
	return &cli.StringFlag{Name: "out", Usage: "write to `DIR`", DefaultText: "a new folder in your cache directory"}
}

func tableFormatFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT` is text, markdown or json"}
}

func parseTableFormat(c *cli.Command) (string, error) {
	return cmdline.Choice(c, "format", "text", "markdown", "json")
}

func parseOptions(c *cli.Command) (options *measure.Options, err error) {
	options = &measure.Options{
		Time: c.Duration("time"), Rounds: c.Int("rounds"), LeastRounds: c.Int("min-rounds"), Portable: c.Bool("portable"),
		Progress: race.NewProgress(os.Stderr, cmdline.IsTerminal(os.Stderr)),
	}
	options.Timeout = c.Duration("timeout")
	options.Count = slices.Contains(splitList(c.String("units")), results.Statements)
	for _, flag := range []string{"time", "timeout", "budget"} {
		if c.IsSet(flag) && c.Duration(flag) <= 0 {
			return nil, command.Usagef("-%s must be positive", flag)
		}
	}
	for _, flag := range []string{"rounds", "min-rounds"} {
		if c.IsSet(flag) && c.Int(flag) <= 0 {
			return nil, command.Usagef("-%s must be positive", flag)
		}
	}
	if options.Selection, err = sideflags.Selection(c); err != nil {
		return nil, err
	}
	if c.IsSet("benchtime") {
		if options.SampleTime, options.Iterations, err = parseBenchtime(c.String("benchtime")); err != nil {
			return nil, err
		}
	}
	if c.IsSet("cpu") {
		options.Procs, err = parseProcs(c.String("cpu"))
	}
	return options, err
}

func parseBenchtime(text string) (length time.Duration, iterations int, err error) {
	if count, isCount := strings.CutSuffix(text, "x"); isCount {
		iterations, err = strconv.Atoi(count)
	} else {
		length, err = time.ParseDuration(text)
	}
	if err != nil || length <= 0 && iterations <= 0 {
		return 0, 0, command.Usagef("-benchtime must be positive: a time such as 100ms, or iterations such as 100x, not %q", text)
	}
	return length, iterations, nil
}

func parseProcs(list string) (all []int, err error) {
	for word := range strings.SplitSeq(list, ",") {
		procs, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || procs < 1 {
			return nil, command.Usagef("-cpu takes a list such as 1,2,4, not %q", list)
		}
		if !slices.Contains(all, procs) {
			all = append(all, procs)
		}
	}
	return all, nil
}

// publish saves a page in the folder, and prints a table. Neither waits on the other's success.
func publish(page, table presentation, format string, dir outdir.Dir) error {
	html, saveErr := page.HTML()
	if saveErr == nil {
		saveErr = dir.Write(reportFile, html)
	}
	text, printErr := render(table, format)
	if printErr == nil {
		printErr = cmdline.WriteOutput("", text)
	}
	fmt.Fprintf(os.Stderr, "results: %s\nreport:  %s\n", dir, dir.Path(reportFile))
	return errors.Join(saveErr, printErr)
}
