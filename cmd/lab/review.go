package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/report"
	"github.com/algolab/algolab/internal/perf/source/checkout"
)

// reviewFile holds a review's Markdown, whatever the format.
const reviewFile = "review.md"

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name: "review", Usage: "say whether a branch may be merged, by the benchmarks that it can affect", ArgsUsage: "[PACKAGE...] [-- TEST-BINARY-FLAG...]",
		Description: "By default it looks at every package of every module. It follows " + policy.FileName + ", if the repository has one.\n" +
			"Writes DIR/old.txt, DIR/new.txt, DIR/review.md and DIR/report.html, and nothing in your repository.\n\n" +
			"Example: lab review -base main -budget 10m",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "compare with where the branch forked from `REV`", DefaultText: "the pull request's base, the remote's default branch, main or master"},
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
	review, err := parseShard(c.String("shard"))
	if err != nil {
		return err
	}
	config, err := parseComparison(ctx, c)
	if err != nil {
		return err
	}
	repository := config.Sides[1].Repository
	config.Review, config.Budget = review, c.Duration("budget")
	config.Gate.Review, config.Plan.Count = true, true
	config.Gate.IsShard = review.Shards > 1
	patterns, _ := sideflags.Arguments(c)
	review.WholeRepository = len(patterns) == 0
	for i := range config.Sides {
		config.Sides[i].CrossesModules = true
		if review.WholeRepository {
			config.Sides[i].Patterns = []string{filepath.Join(repository.Root, "...")}
		}
	}
	base := c.String("base")
	if base == "" {
		if base, err = baseBranch(ctx, repository); err != nil {
			return err
		}
	}
	title, err := config.Resolve(ctx, diff.Names{Base: base, New: c.String("new")})
	if err != nil {
		return asUsage(err)
	}
	if review.Policy, err = readPolicy(ctx, repository, config.Sides[1].Revision); err != nil {
		return command.WithCode(command.BadUsage, err)
	}
	applyPolicy(c, &config)
	return runComparison(ctx, c, config, title, format)
}

func parseShard(text string) (*diff.Review, error) {
	r := new(diff.Review)
	_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &r.Shard, &r.Shards)
	if err != nil || r.Shard < 1 || r.Shard > r.Shards {
		return nil, command.Usagef("-shard takes K/N with K from 1 to N, such as 2/4, not %q", text)
	}
	return r, nil
}

func baseBranch(ctx context.Context, repository *checkout.Repository) (string, error) {
	base, err := repository.BaseBranch(ctx)
	if errors.Is(err, checkout.ErrUnknownRevision) {
		return "", command.Usagef("%w; or give -base", err)
	}
	return base, err
}

func readPolicy(ctx context.Context, repository *checkout.Repository, at checkout.Revision) (*policy.Policy, error) {
	contents, err := repository.ReadFile(ctx, at, policy.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return new(policy.Policy), nil
	}
	if err != nil {
		return nil, err
	}
	return policy.Parse(policy.FileName, contents)
}

// applyPolicy takes from the policy what no flag has given.
func applyPolicy(c *cli.Command, config *diff.Config) {
	p := config.Review.Policy
	if p.Threshold != nil && !c.IsSet("threshold") {
		config.Gate.Threshold = *p.Threshold
	}
	if p.Units != nil && !c.IsSet("units") {
		config.Gate.Units = policy.ParseUnits(p.Units)
		config.Plan.NeedsCount = slices.Contains(config.Gate.Units, results.Statements)
	}
	_, testFlags := sideflags.Arguments(c)
	for i := range config.Sides {
		s := &config.Sides[i]
		if !c.IsSet("prepare") {
			s.Prepare = p.Prepare
		}
		if testFlags == nil {
			s.TestFlags = slices.Concat(s.TestFlags, p.Args)
		}
	}
}

// publishReview also saves the Markdown, for a comment. In GitHub's format, that goes to the job's summary too.
func publishReview(page, table report.Comparison, format string, dir outdir.Dir) error {
	comment := page.Markdown()
	saveErr := dir.Write(reviewFile, comment)
	if format != "github" {
		return errors.Join(saveErr, publish(page, table, format, dir))
	}
	return errors.Join(saveErr, publish(page, table, "markdown", dir), cmdline.WriteOutput("", page.Annotations()), addToJobSummary(comment))
}

func addToJobSummary(markdown []byte) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = summary.Write(markdown)
	return errors.Join(err, summary.Close())
}
