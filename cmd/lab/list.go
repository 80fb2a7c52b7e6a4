package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/cmdline"
)

func listCommand() *cli.Command {
	return &cli.Command{Name: "list", Usage: "list the problems, implementations and shapes", Description: "Example: lab list", Action: list}
}

func list(_ context.Context, c *cli.Command) error {
	if _, err := cmdline.Arguments(c, 0, 0); err != nil {
		return err
	}
	var out strings.Builder
	for _, name := range bench.Subjects() {
		subject, err := bench.FindSubject(name)
		if err != nil {
			return err
		}
		describeSubject(&out, subject)
	}
	return cmdline.WriteOutput("", []byte(out.String()))
}

func describeSubject(out io.Writer, subject *bench.Subject) {
	line := func(title string, names ...string) {
		fmt.Fprintf(out, "  %-16s %s\n", title, strings.Join(names, ", "))
	}
	fmt.Fprintf(out, "%s: %s\n", subject.Name, subject.Summary)
	var implementations, explanations []string
	for _, implementation := range subject.Implementations {
		implementations = append(implementations, implementation.Name)
	}
	p := subject.Problem
	if p != nil {
		implementations[0] += " (baseline)"
		implementations[len(implementations)-1] += " (default)"
	}
	line("implementations", implementations...)
	line("shapes", subject.Shapes...)
	if p == nil {
		return
	}
	for _, explanation := range p.Explanations {
		explanations = append(explanations, strings.TrimSuffix(explanation.Name+":"+explanation.Argument, ":"))
	}
	line("explanations", explanations...)
	line("sizes", fmt.Sprintf("%d to %d", p.Sizes.Min, p.Sizes.Max), fmt.Sprintf("to %d in the contest", p.Sizes.Contest))
}
