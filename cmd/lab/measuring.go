package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/race"
)

// The files that the measuring commands write.
const (
	benchFile  = "bench.txt"
	oldFile    = "old.txt"
	newFile    = "new.txt"
	reportFile = "report.html"
)

// timingFlags say how long to measure.
func timingFlags(defaultTime string) []cli.Flag {
	return []cli.Flag{
		&cli.DurationFlag{Name: "time", Value: 10 * time.Second, DefaultText: defaultTime, Usage: "spend at most `D` on one comparison"},
		&cli.IntFlag{Name: "rounds", Usage: "take exactly `R` samples of each benchmark", DefaultText: "until the result is clear"},
		&cli.IntFlag{Name: "min-rounds", Usage: "take at least `R` samples of each benchmark", HideDefault: true},
		&cli.DurationFlag{Name: "benchtime", Usage: "make each sample about `D` long", DefaultText: "tens of milliseconds"},
	}
}

// packageFlags say what to build and run.
func packageFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "bench", Value: ".", Usage: "run the benchmarks that match `REGEXP`, as in go test"},
		&cli.StringFlag{Name: "build", Usage: "give the go command these build `FLAGS`"},
		&cli.DurationFlag{Name: "timeout", Value: time.Minute, Usage: "fail a benchmark if one run of it takes over `D`"},
		&cli.BoolFlag{Name: "portable", Usage: "always take samples in turn, as on macOS and Windows", HideDefault: true},
	}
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

func parsePlan(c *cli.Command, patterns []string) (*measure.Plan, error) {
	plan := &measure.Plan{
		Patterns: patterns, Bench: c.String("bench"), Portable: c.Bool("portable"),
		Time: c.Duration("time"), SampleTime: c.Duration("benchtime"), Timeout: c.Duration("timeout"),
		Rounds: c.Int("rounds"), LeastRounds: c.Int("min-rounds"),
		Progress: race.NewProgress(os.Stderr, cmdline.IsTerminal(os.Stderr)),
	}
	if len(patterns) == 0 {
		plan.Patterns = []string{"."}
	}
	for _, flag := range []string{"time", "benchtime", "timeout"} {
		if c.IsSet(flag) && c.Duration(flag) <= 0 {
			return nil, command.Usagef("-%s must be positive", flag)
		}
	}
	for _, flag := range []string{"rounds", "min-rounds"} {
		if c.IsSet(flag) && c.Int(flag) <= 0 {
			return nil, command.Usagef("-%s must be positive", flag)
		}
	}
	// go test reads a slash as the end of a level, and to a regular expression it is an ordinary character.
	if _, err := regexp.Compile(plan.Bench); err != nil {
		return nil, command.Usagef("-bench: %w", err)
	}
	for word := range strings.SplitSeq(c.String("cpu"), ",") {
		procs, err := strconv.Atoi(strings.TrimSpace(word))
		switch {
		case !c.IsSet("cpu") || slices.Contains(plan.Procs, procs):
		case err != nil || procs < 1:
			return nil, command.Usagef("-cpu takes a list such as 1,2,4, not %q", c.String("cpu"))
		default:
			plan.Procs = append(plan.Procs, procs)
		}
	}
	return plan, nil
}

// parseBuildFlags joins the words of some flags, each split as a shell would.
func parseBuildFlags(c *cli.Command, names ...string) (flags []string, err error) {
	for _, name := range names {
		words, err := shellquote.Split(c.String(name))
		if err != nil {
			return nil, command.Usagef("-%s: %w", name, err)
		}
		if len(words) > 0 && !strings.HasPrefix(words[0], "-") {
			return nil, command.Usagef("-%s takes flags of go build, such as -tags=purego, not %q", name, c.String(name))
		}
		flags = append(flags, words...)
	}
	return flags, nil
}

// resolve makes a name that git does not know an error of usage.
func resolve(ctx context.Context, repository *checkout.Repository, name string) (checkout.Revision, error) {
	revision, err := repository.Resolve(ctx, name)
	if errors.Is(err, checkout.ErrUnknownRevision) {
		err = command.WithCode(command.BadUsage, err)
	}
	return revision, err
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
