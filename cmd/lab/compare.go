package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/report"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "fail if new results are significantly worse than old ones", ArgsUsage: "OLD NEW",
		Description: "Example: lab compare -threshold 10% -units all old.txt new.txt",
		Flags: append(gateFlags(results.Time),
			&cli.StringFlag{Name: "ignore", Usage: "compare across this `LIST` of configuration keys"},
		),
		Action: compare,
	}
}

func compare(_ context.Context, c *cli.Command) error {
	paths, err := cmdline.Arguments(c, 2, 2)
	if err != nil {
		return err
	}
	gate, err := parseGate(c)
	if err != nil {
		return err
	}
	comparison, err := compareFiles(paths[0], paths[1], gate, splitList(c.String("ignore"))...)
	if err != nil {
		return err
	}
	warn(comparison.Notes)
	if err := cmdline.WriteOutput("", report.ComparisonText(comparison)); err != nil {
		return err
	}
	return gateError(comparison)
}

func compareFiles(oldPath, newPath string, gate verdict.Gate, ignoredKeys ...string) (*verdict.Comparison, error) {
	old, err := readResultsFile(oldPath, ignoredKeys...)
	if err != nil {
		return nil, err
	}
	fresh, err := readResultsFile(newPath, ignoredKeys...)
	if err != nil {
		return nil, err
	}
	return verdict.Compare(old, fresh, gate), nil
}

// readResultsFile takes a file, a folder that lab bench wrote, or "-".
func readResultsFile(path string, ignoredKeys ...string) (*results.File, error) {
	file, name, err := command.Open(resultsFile(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return results.Read(file, name, ignoredKeys...)
}
