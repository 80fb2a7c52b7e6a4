// Solve reads a problem's input in the judge's format and writes the answer.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/cmd/internal/command"
)

func main() {
	// The judge's form has no flags, and setting up their parser is a tenth of a small run.
	if len(os.Args) == 2 {
		if p, err := algos.Find(os.Args[1]); err == nil {
			err := p.Run(os.Stdout, os.Stdin, withShortLivedHeap(p.Default()), command.ReadOptions("solve", command.Stdin))
			os.Exit(command.ExitCode("solve", err, command.Failure))
		}
	}
	os.Exit(command.Run(context.Background(), &cli.Command{
		Name:        "solve",
		Usage:       "solve a contest problem: judge input in, answer out",
		ArgsUsage:   "PROBLEM [FILE]",
		Description: "PROBLEM is " + problemNames() + ". Without FILE, standard input is read.\n\nExample: solve jelly -impl cover grid.txt",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "impl", Usage: "use the implementation `NAME`", DefaultText: "the fastest"},
			&cli.BoolFlag{Name: "list", Usage: "list the implementations, the baseline first and the default last", HideDefault: true},
			&cli.BoolFlag{Name: "strict", Usage: "enforce the contest's limits and exact format", HideDefault: true},
			&cli.StringFlag{Name: "explain", Usage: "show the solution in `FORMAT[:ARG]`, such as dot, text or svg:5"},
		},
		Action: solve,
	}, command.Failure))
}

func problemNames() string {
	var names []string
	for _, p := range algos.Problems() {
		names = append(names, p.Name)
	}
	return "one of " + strings.Join(names, ", ")
}

func solve(_ context.Context, c *cli.Command) error {
	args, err := command.Arguments(c, 1, 2)
	if err != nil {
		return fmt.Errorf("%w; PROBLEM is %s", err, problemNames())
	}
	p, err := algos.Find(args[0])
	if err != nil {
		return err
	}
	if c.Bool("list") {
		return list(p)
	}
	implementation := p.Default()
	if c.IsSet("impl") {
		if implementation, err = p.Implementation(c.String("impl")); err != nil {
			return err
		}
	}
	var explain func(problem.Input) error
	if c.IsSet("explain") {
		if explain, err = explainer(p, c.String("explain")); err != nil {
			return err
		}
	}
	text, name, err := command.Open(args[1])
	if err != nil {
		return err
	}
	options := command.ReadOptions("solve", name)
	if options.Strict = c.Bool("strict"); explain != nil {
		return p.Read(text, options, explain)
	}
	return p.Run(os.Stdout, text, withShortLivedHeap(implementation), options)
}

func list(p *problem.Problem) error {
	for _, implementation := range p.Implementations {
		if _, err := fmt.Println(implementation.Name); err != nil {
			return err
		}
	}
	return nil
}

// explainer parses FORMAT[:ARG].
func explainer(p *problem.Problem, request string) (func(problem.Input) error, error) {
	name, argument, hasArgument := strings.Cut(request, ":")
	explanation, err := problem.Find("explanation", name, p.Explanations, func(e problem.Explanation[problem.Input]) string { return e.Name })
	if err != nil {
		return nil, err
	}
	number, err := strconv.Atoi(argument)
	switch {
	case explanation.Argument == "" && hasArgument:
		return nil, command.Usagef("-explain %s takes no argument", name)
	case explanation.Argument != "" && err != nil:
		return nil, command.Usagef("-explain %s needs a whole number: %[1]s:%s", name, explanation.Argument)
	}
	return func(input problem.Input) error { return explanation.Write(os.Stdout, input, number) }, nil
}
