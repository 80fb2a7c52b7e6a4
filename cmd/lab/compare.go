package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/report"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "fail if new results are significantly worse than old ones", ArgsUsage: "OLD NEW",
		Description: "Example: lab compare -threshold 10% -units all old.txt new.txt",
		Flags: append(gateFlags(results.Time),
			&cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT` is text, markdown, json or html"},
			ignoreFlag(),
			&cli.StringFlag{Name: "o", Usage: "write to `FILE`", DefaultText: "standard output"},
		),
		Action: compare,
	}
}

func ignoreFlag() cli.Flag {
	return &cli.StringFlag{Name: "ignore", Usage: "do not keep results apart by this `LIST` of configuration keys"}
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
	format, err := cmdline.Choice(c, "format", "text", "markdown", "json", "html")
	if err != nil {
		return err
	}
	if err := cmdline.CheckOutput(c.String("o"), format, resultsFile(paths[0]), resultsFile(paths[1])); err != nil {
		return err
	}
	comparison, err := compareFiles(paths[0], paths[1], gate, splitList(c.String("ignore"))...)
	if err != nil {
		return err
	}
	shown := report.Comparison{Comparison: comparison}
	if format != "text" { // in a terminal, the command is just above
		shown.Title = "old: " + paths[0] + ", new: " + paths[1]
	}
	if format == "html" {
		if shown.Flames, err = storedDiffFlames(comparison, paths[0], paths[1]); err != nil {
			return err
		}
	}
	contents, err := render(shown, format)
	if err != nil {
		return err
	}
	if err := cmdline.WriteOutput(c.String("o"), contents); err != nil {
		return err
	}
	return gateError(comparison.Outcome())
}

// compareFiles lets one side be empty, so that the table still shows what the other has.
func compareFiles(oldPath, newPath string, gate verdict.Gate, ignoredKeys ...string) (*verdict.Comparison, error) {
	var files [2]*results.File
	var emptiness []string
	for i, path := range []string{oldPath, newPath} {
		var err error
		files[i], err = readResultsFile(path, ignoredKeys...)
		if errors.Is(err, results.ErrNoResults) && emptiness == nil {
			files[i], emptiness = new(results.File), []string{err.Error()}
		} else if err != nil {
			return nil, err
		}
	}
	comparison := verdict.Compare(files[0], files[1], gate)
	comparison.Notes = append(comparison.Notes, emptiness...)
	return comparison, nil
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
