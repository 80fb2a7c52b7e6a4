package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/report"
	"github.com/algolab/algolab/internal/perf/review"
	"github.com/algolab/algolab/internal/perf/source/side"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name: "review", Usage: "say whether a branch may be merged, by the benchmarks that it can affect", ArgsUsage: "[PACKAGE...] [-- TEST-BINARY-FLAG...]",
		Description: "By default it looks at every package of every module. It follows the base's " + policy.FileName + ", if there is one.\n" +
			"Writes DIR/old.txt, DIR/new.txt, DIR/review.md and DIR/report.html, and nothing in your repository.\n\n" +
			"Example: lab review -base main -budget 10m",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "compare with where the branch forked from `REV`", DefaultText: "the pull request's base, the remote's default branch, main or master"},
			&cli.BoolFlag{Name: "n", Usage: "print what would be timed, why, and for about how long", HideDefault: true},
			&cli.StringFlag{Name: "policy", Usage: "judge by the policy in `FILE`", DefaultText: "the base's"},
			&cli.DurationFlag{Name: "budget", Usage: "end within about `D`, builds included", HideDefault: true},
			&cli.StringFlag{Name: "shard", Value: "1/1", Usage: "do only part `K/N` of the work"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT` is text, markdown, json or github"},
		}, comparisonFlags()),
		Action: runReview,
	}
}

func runReview(ctx context.Context, c *cli.Command) error {
	ctx = cmdline.Interruptible(ctx)
	format, err := cmdline.Choice(c, "format", "text", "markdown", "json", "github")
	if err != nil {
		return err
	}
	r, err := parseReview(ctx, c)
	if err != nil {
		return err
	}
	title, base, err := r.Resolve(ctx, c.String("base"), c.String("new"))
	if err != nil {
		return asUsage(err)
	}
	own, err := r.ReadPolicies(ctx, base, c.String("policy"))
	if err != nil {
		return command.WithCode(command.BadUsage, err)
	}
	applyPolicies(c, r, own)
	if err := r.ReadTrailers(ctx, base); err != nil {
		return err
	}
	dir, err := startComparison(c, r.Config, title, format)
	if err != nil {
		return err
	}
	defer removeIfUnused(c, dir)
	r.Out = dir
	result, stopped := r.Run(ctx)
	if result == nil {
		return stopped
	}
	comparison := report.Comparison{Comparison: result.Comparison, Title: title + ", in " + r.Sides.New.Repository.Name(), Review: presentReview(ctx, r, result)}
	if r.DryRun {
		return printPlan(comparison, format)
	}
	page, table, err := presentations(c, comparison, format, dir)
	if err != nil {
		return cmp.Or(stopped, err)
	}
	return cmp.Or(publishReview(page, table, format, dir), stopped, gateError(page.Outcome()))
}

func parseReview(ctx context.Context, c *cli.Command) (r *review.Review, err error) {
	r = new(review.Review)
	if _, err := fmt.Sscanf(c.String("shard")+"\n", "%d/%d\n", &r.Shard, &r.Shards); err != nil || r.Shard < 1 || r.Shard > r.Shards {
		return nil, command.Usagef("-shard takes K/N with K from 1 to N, such as 2/4, not %q", c.String("shard"))
	}
	if r.Config, err = parseComparison(ctx, c); err != nil {
		return nil, err
	}
	r.Gate.OnlyHarm = true
	r.Budget, r.DryRun, r.Explain = c.Duration("budget"), c.Bool("n"), append(r.Explain, verdict.Worse)
	r.Bench, r.Skip, r.InvitesSkips = cmp.Or(r.Options.Bench, "^$"), r.Options.Skip, c.Bool("short") || c.IsSet("cpu")
	patterns, _ := sideflags.Arguments(c)
	r.WholeRepository = len(patterns) == 0
	for _, s := range []*side.Spec{&r.Sides.Old, &r.Sides.New} {
		s.CrossesModules = true
		if r.WholeRepository {
			s.Patterns = []string{filepath.Join(s.Repository.Root, "...")}
		}
	}
	return r, nil
}

// applyPolicies takes what no flag has given: how to judge from the review's policy, and how to build and run from the branch's own.
func applyPolicies(c *cli.Command, r *review.Review, own *policy.Policy) {
	if r.Policy.Threshold != nil && !c.IsSet("threshold") {
		r.Gate.Threshold = *r.Policy.Threshold
	}
	if r.Policy.Units != nil && !c.IsSet("units") {
		r.Gate.Units = policy.ParseUnits(r.Policy.Units)
	}
	r.Gate.GatesRates = r.Policy.Units == nil && !c.IsSet("units")
	gatesCount := func(rule policy.Rule) bool { return rule.Unit == results.Statements && !rule.Skip }
	r.Options.Count = slices.Contains(r.Gate.Units, results.Statements) || slices.ContainsFunc(r.Policy.Rules, gatesCount)
	_, testFlags := sideflags.Arguments(c)
	for _, s := range []*side.Spec{&r.Sides.Old, &r.Sides.New} {
		if !c.IsSet("prepare") {
			s.Prepare = own.Prepare
		}
		if testFlags == nil {
			s.TestFlags = slices.Concat(s.TestFlags, own.Args)
		}
	}
}
