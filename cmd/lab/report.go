package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/perf/report"
	"github.com/algolab/algolab/internal/perf/results"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "turn any go test -bench output into a report", ArgsUsage: "RESULTS...",
		Description: "Each of RESULTS is a file, or a folder that lab bench wrote.\n\nExample: lab report -format markdown bench.txt",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "html", Usage: "`FORMAT` is html, markdown or json"},
			&cli.StringFlag{Name: "impl-key", Value: "impl", Usage: "the `KEY` in names that tells rivals apart"},
			&cli.StringFlag{Name: "size-key", Value: "n", Usage: "the `KEY` in names that gives the size"},
			&cli.StringFlag{Name: "base", Usage: "give speed-ups over the implementation `NAME`", DefaultText: "the first"},
			&cli.StringFlag{Name: "o", Usage: "write to `FILE`", DefaultText: "standard output"},
			&cli.StringFlag{Name: "charts", Usage: "also save each chart as SVG in `DIR`"},
		},
		Action: writeReport,
	}
}

func writeReport(_ context.Context, c *cli.Command) error {
	format, err := cmdline.Choice(c, "format", "html", "markdown", "json")
	if err != nil {
		return err
	}
	paths := c.Args().Slice()
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for i, path := range paths {
		paths[i] = resultsFile(path)
	}
	if err := cmdline.CheckOutput(c.String("o"), format, paths...); err != nil {
		return err
	}
	set, err := readResults(paths)
	if err != nil {
		return err
	}
	r, err := report.New(set, report.Options{ImplementationKey: c.String("impl-key"), SizeKey: c.String("size-key"), Base: c.String("base"), Complexity: complexity})
	if err != nil {
		return err
	}
	var contents []byte
	switch warn(r.Warnings); format {
	case "html":
		contents, err = htmlWithFlames(r, paths...)
	case "json":
		contents, err = r.JSON()
	default:
		contents = r.Markdown()
	}
	if err == nil && c.IsSet("charts") {
		err = saveCharts(r, c.String("charts"))
	}
	if err != nil {
		return err
	}
	return cmdline.WriteOutput(c.String("o"), contents)
}

func resultsFile(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, benchFile)
	}
	return path
}

func readResults(paths []string) (*results.File, error) {
	all := new(results.File)
	for _, path := range paths {
		f, err := readResultsFile(path)
		if err != nil {
			return nil, err
		}
		all.Benchmarks = append(all.Benchmarks, f.Benchmarks...)
		all.Warnings = append(all.Warnings, f.Warnings...)
	}
	return all, nil
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "lab: warning:", warning)
	}
}

func complexity(pkg, benchmark, name string) string {
	p, err := algos.Find(strings.ToLower(benchmark))
	if err != nil || pkg != bench.Package {
		return ""
	}
	implementation, _ := p.Implementation(name)
	return implementation.Complexity
}

func saveCharts(r *report.Report, folder string) error {
	charts, err := r.Charts()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for file, svg := range charts {
		if err := os.WriteFile(filepath.Join(folder, file), svg, 0o666); err != nil {
			return err
		}
	}
	return nil
}
