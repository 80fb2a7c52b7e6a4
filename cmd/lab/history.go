package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/history"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/report"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/process"
)

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Usage: "find the commits at which benchmarks changed", ArgsUsage: "OLD..NEW [PACKAGE...] [-- TEST-BINARY-FLAG...]",
		Description: "Writes DIR/report.html and DIR/comparisons, and nothing in your repository.\n\n" +
			"Example: lab history v1.2.0..HEAD -bench Decode",
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "measure every commit, which also finds changes that cancel", HideDefault: true},
		}, packageFlags(), timingFlags("5s"), gateFlags(usualUnits...),
			[]cli.Flag{tableFormatFlag(), cacheOutFlag()}),
		Action: runHistory,
	}
}

func runHistory(ctx context.Context, c *cli.Command) error {
	ctx = cmdline.Interruptible(ctx)
	format, err := parseTableFormat(c)
	if err != nil {
		return err
	}
	search, err := newSearch(ctx, c)
	if err != nil {
		return err
	}
	dir, err := outdir.PrepareInCache(c.String("out"), "history", reportFile, history.ComparisonsFolder)
	if err != nil {
		return err
	}
	search.Out = dir
	scratch, removeScratch, err := process.Scratch("history")
	if err != nil {
		return err
	}
	defer removeScratch()
	search.Scratch = scratch
	fmt.Fprintln(os.Stderr, escape.Printable(c.Args().First()+" in "+search.Spec.Repository.Root))

	found, stopped := search.Run(ctx)
	if stopped != nil && len(found.Series) == 0 {
		return stopped
	}
	if stopped != nil {
		found.Notes = append(found.Notes, "The search ended early, so there may be more steps.")
	}
	shown := report.History{History: found, Title: c.Args().First() + " in " + search.Spec.Repository.Name()}
	return cmp.Or(publish(shown, shown, format, dir), stopped)
}

func newSearch(ctx context.Context, c *cli.Command) (s *history.Search, err error) {
	arguments, _ := sideflags.Arguments(c)
	oldName, newName, isRange := strings.Cut(c.Args().First(), "..")
	if !isRange || oldName == "" || oldName[0] == '-' || strings.HasPrefix(newName, ".") {
		return nil, command.Usagef("usage: lab history %s, as in: lab history HEAD~20..HEAD", c.ArgsUsage)
	}
	s = &history.Search{All: c.Bool("all")}
	if s.Options, err = parseOptions(c); err != nil {
		return nil, err
	}
	if s.Gate, err = parseGate(c); err != nil {
		return nil, err
	}
	if s.Spec, err = sideflags.Spec(c, arguments[1:], ""); err != nil {
		return nil, err
	}
	s.Test = c.Bool("test")
	s.Flags, s.LastFlags = sideflags.Repeat(s.Spec)
	for _, name := range []string{"units", "threshold"} { // without them, lab diff may not see the step
		if c.IsSet(name) {
			s.Flags = append(s.Flags, "-"+name, c.String(name))
		}
	}
	if s.Spec.Repository, err = checkout.Find(ctx, "."); err != nil {
		return nil, err
	}
	oldest, oldErr := s.Spec.Repository.Resolve(ctx, oldName)
	newest, newErr := s.Spec.Repository.Resolve(ctx, cmp.Or(newName, "HEAD"))
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, sideflags.AsUsage(err)
	}
	later, err := s.Spec.Repository.FirstParents(ctx, oldest, newest)
	if err == nil && len(later) == 0 {
		err = errors.New(c.Args().First() + " has no commits")
	}
	s.Commits = append([]checkout.Revision{oldest}, later...)
	return s, command.WithCode(command.BadUsage, err)
}
