package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/report"
	"github.com/algolab/algolab/internal/perf/source/checkout"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", Usage: "compare a package's benchmarks at two revisions, or built in two ways", ArgsUsage: "[PACKAGE...] [-- TEST-BINARY-FLAG...]",
		Description: "Writes DIR/old.txt, DIR/new.txt and DIR/report.html, and nothing in your repository.\n\n" +
			"Example: lab diff -old main... -bench Decode ./...",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "old", Usage: "the old revision `REV`; REV... is its merge base with the new, and INDEX what is staged", DefaultText: "HEAD, or HEAD^ if nothing has changed since"},
		}, comparisonFlags(), []cli.Flag{tableFormatFlag()}),
		Action: runDiff,
	}
}

// comparisonFlags are those that lab diff and lab review share.
func comparisonFlags() []cli.Flag {
	return slices.Concat(
		[]cli.Flag{&cli.StringFlag{Name: "new", Usage: "the new revision `REV`", DefaultText: "the working tree"}},
		packageFlags(), sideflags.OwnFlags(), timingFlags("5s"), gateFlags(usualUnits...),
		[]cli.Flag{
			&cli.BoolFlag{Name: "profile", Usage: "afterwards, find the causes of each row that changed, with a flame graph", HideDefault: true},
			cpuFlag(), cacheOutFlag(),
		})
}

func runDiff(ctx context.Context, c *cli.Command) error {
	ctx = cmdline.Interruptible(ctx)
	format, err := parseTableFormat(c)
	if err != nil {
		return err
	}
	config, err := parseComparison(ctx, c)
	if err != nil {
		return err
	}
	if c.IsSet("old") && c.String("old") == "" || c.IsSet("new") && c.String("new") == "" {
		return command.Usagef("-old and -new each need a revision")
	}
	title, err := config.Resolve(ctx, diff.Names{Old: c.String("old"), New: c.String("new")})
	if err != nil {
		return asUsage(err)
	}
	dir, err := startComparison(c, config, title, format)
	if err != nil {
		return err
	}
	defer removeIfUnused(c, dir)
	config.Out = dir
	comparison, stopped := config.Run(ctx, config.PlanAll)
	if comparison == nil {
		return stopped
	}
	page, table, err := presentations(c, report.Comparison{Comparison: comparison, Title: title + ", in " + config.Sides.New.Repository.Name()}, format, dir)
	if err != nil {
		return cmp.Or(stopped, err)
	}
	return cmp.Or(publish(page, table, format, dir), stopped, gateError(page.Outcome()))
}

func asUsage(err error) error {
	if errors.Is(err, diff.ErrNothingToCompare) {
		return command.WithCode(command.BadUsage, err)
	}
	return sideflags.AsUsage(err)
}

func parseComparison(ctx context.Context, c *cli.Command) (config diff.Config, err error) {
	config.Test = c.Bool("test")
	if c.Bool("profile") {
		config.Explain = []verdict.Verdict{verdict.Worse, verdict.Better}
	}
	if config.Gate, err = parseGate(c); err != nil {
		return config, err
	}
	config.Gate.PassesFirstBenchmarks = true
	if config.Options, err = parseOptions(c); err != nil {
		return config, err
	}
	patterns, _ := sideflags.Arguments(c)
	if config.Sides.Old, err = sideflags.Spec(c, patterns, "old"); err != nil {
		return config, err
	}
	if config.Sides.New, err = sideflags.Spec(c, patterns, "new"); err != nil {
		return config, err
	}
	repository, err := checkout.Find(ctx, ".")
	config.Sides.Old.Repository, config.Sides.New.Repository = repository, repository
	return config, err
}

// startComparison prints the title, before the wait, and makes the output folder unless nothing will be written.
func startComparison(c *cli.Command, config diff.Config, title, format string) (outdir.Dir, error) {
	remarks := os.Stderr // the other formats have standard output to themselves
	if format == "text" {
		remarks = os.Stdout
	}
	if _, err := fmt.Fprintln(remarks, escape.Printable(title+", in "+config.Sides.New.Repository.Root)); err != nil || config.DryRun {
		return "", err
	}
	return outdir.PrepareInCache(c.String("out"), c.Name, diff.OldFile, diff.NewFile, reportFile, reviewFile, explain.ProfilesFolder)
}

// removeIfUnused removes an empty folder that the lab has named itself.
func removeIfUnused(c *cli.Command, dir outdir.Dir) {
	if !c.IsSet("out") {
		os.Remove(string(dir))
	}
}

// presentations returns a comparison as a page has it, with its flame graphs, and as it is printed.
func presentations(c *cli.Command, comparison report.Comparison, format string, dir outdir.Dir) (page, table report.Comparison, err error) {
	explanations, err := explain.Stored(comparison.Comparison, string(dir))
	if err != nil {
		return page, table, err
	}
	page, table = comparison, comparison
	if c.Bool("profile") {
		table.Details = textOf(explanations)
	}
	if format == "text" {
		table.Title = ""
	} else {
		fmt.Fprint(os.Stderr, table.Details)
	}
	page.Flames, err = pagesOf(explanations)
	return page, table, err
}
