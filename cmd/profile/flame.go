package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/render/flame"
)

func flameCommand() *cli.Command {
	return &cli.Command{
		Name:        "flame",
		Usage:       "save the flame graph of any Go program's profile",
		ArgsUsage:   "PROFILE",
		Description: "Example: profile flame -base old.pprof -base-ops 200 -ops 350 -o diff.html new.pprof",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "show the difference from the profile `OLD.pprof`"},
			&cli.IntFlag{Name: "ops", Usage: "PROFILE covers `N` operations", DefaultText: "as recorded in it"},
			&cli.IntFlag{Name: "base-ops", Usage: "the base covers `N` operations", DefaultText: "as recorded in it"},
			&cli.StringFlag{Name: "focus", Usage: "keep only the stacks with a function that matches `REGEXP`"},
			&cli.StringFlag{Name: "ignore", Usage: "leave out the stacks with a function that matches `REGEXP`"},
			&cli.StringFlag{Name: "sample", Usage: "draw the measure `TYPE`, such as alloc_objects", DefaultText: "the profile's own default"},
			&cli.StringFlag{Name: "format", Value: "html", Usage: "`FORMAT` is html, or folded for speedscope and flamegraph.pl"},
			&cli.StringFlag{Name: "o", Usage: "write to `FILE`", DefaultText: "standard output"},
		},
		Action: drawFlame,
	}
}

func drawFlame(ctx context.Context, c *cli.Command) error {
	args, err := cmdline.Arguments(c, 0, 1)
	if err != nil {
		return err
	}
	format, err := cmdline.Choice(c, "format", "html", "folded")
	if err != nil {
		return err
	}
	if err := cmdline.CheckOutput(c.String("o"), format, args[0], c.String("base")); err != nil {
		return err
	}
	graph, err := loadGraph(ctx, c, args[0])
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, graph.Text())
	if format == "folded" {
		return cmdline.WriteOutput(c.String("o"), graph.Folded())
	}
	page, err := graph.Page()
	if err != nil {
		return err
	}
	return cmdline.WriteOutput(c.String("o"), page)
}

func loadGraph(ctx context.Context, c *cli.Command, path string) (flame.Graph, error) {
	if c.IsSet("base-ops") && !c.IsSet("base") {
		return flame.Graph{}, command.Usagef("-base-ops needs -base")
	}
	p, err := loadProfile(ctx, c, path, "ops")
	if err != nil {
		return flame.Graph{}, err
	}
	if !c.IsSet("base") {
		return flame.Of(p), nil
	}
	base, err := loadProfile(ctx, c, c.String("base"), "base-ops")
	if err != nil {
		return flame.Graph{}, err
	}
	if (c.IsSet("ops") || c.IsSet("base-ops")) && min(p.Operations, base.Operations) == 0 {
		return flame.Graph{}, command.Usagef("a diff per operation needs both -ops and -base-ops, unless the profile records its count")
	}
	return flame.Diff(p, base)
}

func loadProfile(ctx context.Context, c *cli.Command, path, countFlag string) (flame.Profile, error) {
	if c.IsSet(countFlag) && c.Int(countFlag) < 1 {
		return flame.Profile{}, command.Usagef("-%s must be at least 1", countFlag)
	}
	focus, focusErr := pattern(c, "focus")
	ignore, ignoreErr := pattern(c, "ignore")
	if err := cmp.Or(focusErr, ignoreErr); err != nil {
		return flame.Profile{}, err
	}
	p, name, err := readProfile(path)
	if err != nil {
		return flame.Profile{}, err
	}
	if c.IsSet("sample") {
		if p, err = p.Measuring(c.String("sample")); err != nil {
			return flame.Profile{}, command.Usagef("-sample: %w", err)
		}
	}
	if c.IsSet(countFlag) && c.Int(countFlag) != p.Operations {
		p.Operations = c.Int(countFlag)
		p.Reported = nil // the benchmark's own figures are for its own count
	}
	filtered := p.Filtered(focus, ignore)
	if p.Empty() {
		fmt.Fprintf(os.Stderr, "%s has no samples: the run was too short, or did none of what the profile measures\n", name)
	} else if filtered.Empty() {
		fmt.Fprintf(os.Stderr, "%s has no stack that passes -focus and -ignore\n", name)
	}
	return filtered.WithSource(ctx, "."), nil
}

// pattern returns nil for a flag that is not given.
func pattern(c *cli.Command, flag string) (*regexp.Regexp, error) {
	text := c.String(flag)
	if text == "" {
		return nil, nil
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		// A method's name, as pasted from a table, is no regular expression: "p.(*T).F".
		if strings.Contains(text, "(*") {
			return regexp.Compile(regexp.QuoteMeta(text))
		}
		return nil, command.Usagef("-%s: %w", flag, err)
	}
	return compiled, nil
}

func readProfile(path string) (p flame.Profile, name string, err error) {
	if command.IsStandard(path) {
		p, err = flame.Read(os.Stdin, command.Stdin)
		return p, command.Stdin, err
	}
	p, err = flame.ReadFile(path)
	return p, path, err
}
