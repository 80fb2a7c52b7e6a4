package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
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
	line := func(title string, names []string) {
		fmt.Fprintf(&out, "  %-16s %s\n", title, strings.Join(names, ", "))
	}
	for _, p := range algos.Problems() {
		fmt.Fprintf(&out, "%s: %s\n", p.Name, p.Summary)
		var implementations, shapes, explanations []string
		for _, implementation := range p.Implementations {
			implementations = append(implementations, implementation.Name)
		}
		implementations[0] += " (baseline)"
		implementations[len(implementations)-1] += " (default)"
		for _, shape := range p.Shapes {
			shapes = append(shapes, shape.Name)
		}
		for _, explanation := range p.Explanations {
			explanations = append(explanations, strings.TrimSuffix(explanation.Name+":"+explanation.Argument, ":"))
		}
		line("implementations", implementations)
		line("shapes", shapes)
		line("explanations", explanations)
		line("sizes", []string{fmt.Sprintf("%d to %d", p.Sizes.Min, p.Sizes.Max), fmt.Sprintf("to %d in the contest", p.Sizes.Contest)})
	}
	var scanners, shapes []string
	for _, scanner := range algos.Scanners() {
		scanners = append(scanners, scanner.Name)
	}
	for _, shape := range algos.ScanShapes() {
		shapes = append(shapes, shape.Name)
	}
	fmt.Fprintf(&out, "%s: read integers (for benchmarks and profiles only)\n", bench.Scan)
	line("implementations", scanners)
	line("shapes", shapes)
	return cmdline.WriteOutput("", []byte(out.String()))
}
