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
			&cli.StringFlag{Name: "old", Usage: "the old revision `REV`; REV... is its merge base with the new", DefaultText: "HEAD, or HEAD^ if nothing has changed since"},
		}, comparisonFlags(), []cli.Flag{tableFormatFlag()}),
		Action: runDiff,
	}
}

// comparisonFlags are those that lab diff and lab review share.
func comparisonFlags() []cli.Flag {
	return slices.Concat(
		[]cli.Flag{&cli.StringFlag{Name: "new", Usage: "the new revision `REV`", DefaultText: "the working tree"}},
		packageFlags(), sideflags.OwnFlags(), timingFlags("10s"), gateFlags(usualUnits...),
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
	return runComparison(ctx, c, config, title, format)
}

func asUsage(err error) error {
	if errors.Is(err, diff.ErrNothingToCompare) {
		return command.WithCode(command.BadUsage, err)
	}
	return sideflags.AsUsage(err)
}

func parseComparison(ctx context.Context, c *cli.Command) (config diff.Config, err error) {
	config.Test, config.Explain = c.Bool("test"), c.Bool("profile")
	if config.Gate, err = parseGate(c); err != nil {
		return config, err
	}
	config.Gate.PassesFirstBenchmarks = true
	if config.Plan, err = parsePlan(c); err != nil {
		return config, err
	}
	patterns, _ := sideflags.Arguments(c)
	for i, which := range []string{"old", "new"} {
		if config.Sides[i], err = sideflags.Spec(c, patterns, which); err != nil {
			return config, err
		}
	}
	repository, err := checkout.Find(ctx, ".")
	config.Sides[0].Repository, config.Sides[1].Repository = repository, repository
	return config, err
}

// runComparison runs the pipeline, shows what it found, and gives the exit code.
func runComparison(ctx context.Context, c *cli.Command, config diff.Config, title, format string) error {
	repository := config.Sides[1].Repository
	// The title is the text's first line, before the wait. The other formats have standard output to themselves.
	remarks := os.Stderr
	if format == "text" {
		remarks = os.Stdout
	}
	if _, err := fmt.Fprintln(remarks, escape.Printable(title+", in "+repository.Root)); err != nil {
		return err
	}
	dir, err := outdir.PrepareInCache(c.String("out"), c.Name, diff.OldFile, diff.NewFile, reportFile, reviewFile, explain.ProfilesFolder)
	if err != nil {
		return err
	}
	if !c.IsSet("out") {
		defer os.Remove(string(dir)) // only if it is empty
	}
	config.Out = dir
	result, stopped := diff.Run(ctx, config)
	if result == nil {
		return stopped
	}
	page := report.Comparison{Comparison: result.Comparison, Title: title + ", in " + repository.Name()}
	for _, f := range result.Uncovered {
		page.Uncovered = append(page.Uncovered, report.Function{Package: f.Package, Name: f.Name, File: f.File, Line: f.Line})
	}
	return cmp.Or(showComparison(page, format, dir, config.Explain), stopped, gateError(result.Comparison))
}

func showComparison(page report.Comparison, format string, dir outdir.Dir, withProfiles bool) error {
	explanations, err := explain.Stored(page.Comparison, string(dir))
	if err != nil {
		return err
	}
	if page.Flames, err = pagesOf(explanations); err != nil {
		return err
	}
	table := page
	if withProfiles {
		table.Details = textOf(explanations)
	}
	if format == "text" {
		table.Title = ""
	} else {
		fmt.Fprint(os.Stderr, table.Details)
	}
	if page.Gate.Review {
		return publishReview(page, table, format, dir)
	}
	return publish(page, table, format, dir)
}
