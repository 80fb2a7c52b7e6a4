package main

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
)

func genCommand() *cli.Command {
	return &cli.Command{
		Name: "gen", Usage: "write an input in the judge's format", ArgsUsage: "PROBLEM",
		Description: "Example: lab gen network -shape spider -n 8 -cases 3",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "shape", Usage: "the shape `S`", DefaultText: "the first that lab list shows"},
			&cli.IntFlag{Name: "n", Usage: "the size `N`", DefaultText: "the largest that the contest allows"},
			&cli.IntFlag{Name: "cases", Value: 1, Usage: "write `C` cases, where the format has several"},
			seedFlag(),
		},
		Action: generate,
	}
}

// problemAndFiles returns the problem named by the first argument, and so many more arguments.
func problemAndFiles(c *cli.Command, files int) (*problem.Problem, []string, error) {
	args, err := cmdline.Arguments(c, 1+files, 1+files)
	if err != nil {
		return nil, nil, err
	}
	p, err := algos.Find(args[0])
	return p, args[1:], err
}

func generate(_ context.Context, c *cli.Command) error {
	p, _, err := problemAndFiles(c, 0)
	if err != nil {
		return err
	}
	count, n := c.Int("cases"), c.Int("n")
	if count < 1 {
		return command.Usagef("-cases must be at least 1")
	} else if count > 1 && p.Sizes.ContestCases == nil {
		return command.Usagef("a %s file holds one case", p.Name)
	}
	if !c.IsSet("n") {
		for n = p.Sizes.Contest; count > 1 && n > p.Sizes.Min && p.Sizes.ContestCases(n) < count; {
			n -= p.Sizes.Step
		}
	}
	shape, seed := cmp.Or(c.String("shape"), p.Shapes[0].Name), c.Uint64("seed")
	first, err := p.Generate(shape, n, seed)
	if err != nil {
		return err
	}
	return writeCases(p, count, func(index int) problem.Input {
		if index == 0 {
			return first
		}
		input, _ := p.Generate(shape, n, seed+uint64(index)) // only the shape or the size can be wrong
		return input
	})
}

// writeCases holds no text, and few cases at a time, if the problem allows that.
func writeCases(p *problem.Problem, count int, caseAt func(index int) problem.Input) error {
	if p.Write != nil {
		return p.Write(os.Stdout, count, caseAt)
	}
	cases := make([]problem.Input, count)
	for index := range cases {
		cases[index] = caseAt(index)
	}
	return cmdline.WriteOutput("", p.Format(cases))
}
