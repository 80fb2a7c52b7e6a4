package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/report"
)

// glossary explains the names of the problems' benchmarks.
var glossary = report.Glossary{
	Package:   bench.Package,
	PlainKeys: []string{"phase", "shape"},
	Meanings: map[string]string{
		"phase=solve":   "the method alone, on parsed input",
		"phase=total":   "reading, solving and writing",
		"phase=process": "a whole program, from start to exit",
	},
}

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "turn any go test -bench output into a report", ArgsUsage: "[LABEL=]RESULTS...",
		Description: "Each of RESULTS is a file, or a folder that lab bench wrote. Several are shown side by side.\n\n" +
			"Example: lab report -o report.html before=old.txt after=new.txt",
		Flags: append(rivalFlags(),
			&cli.StringFlag{Name: "format", Value: "html", Usage: "`FORMAT` is html, markdown, json or text"},
			ignoreFlag(),
			&cli.StringFlag{Name: "o", Usage: "write to `FILE`", DefaultText: "standard output"},
			&cli.StringFlag{Name: "charts", Usage: "also save each chart as SVG in `DIR`"},
		),
		Action: writeReport,
	}
}

// rivalFlags say how to read benchmark names.
func rivalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "impl-key", Usage: "the `KEY` that tells rivals apart", DefaultText: "impl"},
		&cli.IntFlag{Name: "impl-level", Usage: "rivals are at `LEVEL` of the names: 0 is the function, 1 follows the first slash", HideDefault: true},
		&cli.StringFlag{Name: "size-key", Usage: "the `KEY` in names that gives the size", DefaultText: "n, size or the like"},
		&cli.StringFlag{Name: "base", Usage: "give speed-ups over the implementation `NAME`", DefaultText: "the first"},
	}
}

func parseRivalFlags(c *cli.Command) (rank.Options, error) {
	options := rank.Options{
		// benchstat spells a key of the name with a slash before it.
		RivalKey: strings.TrimPrefix(c.String("impl-key"), "/"), SizeKey: strings.TrimPrefix(c.String("size-key"), "/"),
		Base: c.String("base"), Complexity: complexity,
	}
	switch {
	case !c.IsSet("impl-level"):
	case c.IsSet("impl-key"):
		return options, command.Usagef("give -impl-key or -impl-level, not both")
	case c.Int("impl-level") < 0:
		return options, command.Usagef("-impl-level must be 0 or more")
	default:
		options.RivalLevel = new(c.Int("impl-level"))
	}
	return options, nil
}

// optionAsUsage makes an option that matches nothing an error of usage.
func optionAsUsage(err error) error {
	if mismatch, found := errors.AsType[rank.OptionError](err); found {
		return command.Usagef("%s", escape.Printable(mismatch.Error()))
	}
	return err
}

func writeReport(_ context.Context, c *cli.Command) error {
	format, err := cmdline.Choice(c, "format", "html", "markdown", "json", "text")
	if err != nil {
		return err
	}
	options, err := parseRivalFlags(c)
	if err != nil {
		return err
	}
	labels, paths := labelFiles(c.Args().Slice())
	if err := cmdline.CheckOutput(c.String("o"), format, paths...); err != nil {
		return err
	}
	files := make([]*results.File, len(paths))
	for i, path := range paths {
		if files[i], err = readResultsFile(path, splitList(c.String("ignore"))...); err != nil {
			return err
		}
		files[i].Name = labels[i]
	}
	ranking, err := rank.Rank(files, options)
	if err != nil {
		return optionAsUsage(err)
	}
	r := report.New(ranking, glossary)
	warn(slices.Concat(r.FailureLines(), r.Warnings))
	if format == "html" {
		for i, file := range files {
			if err := addStoredFlames(r, file, paths[i]); err != nil {
				return err
			}
		}
	}
	contents, err := render(r, format)
	if err != nil {
		return err
	}
	if c.IsSet("charts") {
		if err := saveCharts(r, c.String("charts")); err != nil {
			return err
		}
	}
	return cmdline.WriteOutput(c.String("o"), contents)
}

// labelFiles reads arguments of the form FILE or LABEL=FILE. No two get the same label.
func labelFiles(arguments []string) (labels, paths []string) {
	if len(arguments) == 0 {
		arguments = []string{"-"}
	}
	uses := map[string]int{}
	for _, argument := range arguments {
		label, path, labelled := strings.Cut(argument, "=")
		if _, err := os.Stat(argument); err == nil || !labelled || label == "" || path == "" {
			label, path = shortName(argument, arguments), argument
		}
		uses[label]++
		if uses[label] > 1 {
			label = fmt.Sprintf("%s#%d", label, uses[label])
		}
		labels, paths = append(labels, label), append(paths, resultsFile(path))
	}
	return labels, paths
}

// shortName leaves out a folder that all the paths are in.
func shortName(path string, all []string) string {
	folder := func(path string) string { return filepath.Dir(filepath.Clean(path)) }
	switch {
	case command.IsStandard(path):
		return command.Stdin
	case slices.ContainsFunc(all, func(other string) bool { return folder(other) != folder(path) }):
		return path
	}
	return filepath.Base(path)
}

func resultsFile(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, benchFile)
	}
	return path
}

// A presentation is a report, a comparison or a history.
type presentation interface {
	Text() []byte
	Markdown() []byte
	JSON() ([]byte, error)
	HTML() ([]byte, error)
}

func render(p presentation, format string) ([]byte, error) {
	switch format {
	case "html":
		return p.HTML()
	case "json":
		return p.JSON()
	case "markdown":
		return p.Markdown(), nil
	}
	return p.Text(), nil
}

// summariseRun prints the table of a results file, and writes report.html beside it.
func summariseRun(resultsPath string, options rank.Options) (*results.File, error) {
	file, err := readResultsFile(resultsPath)
	if err != nil {
		return nil, err
	}
	return file, summarise(file, resultsPath, options)
}

func summarise(file *results.File, resultsPath string, options rank.Options) error {
	ranking, err := rank.Rank([]*results.File{file}, options)
	if err != nil {
		return optionAsUsage(err)
	}
	r := report.New(ranking, glossary)
	printErr := cmdline.WriteOutput("", r.Text())
	warn(slices.Concat(r.FailureLines(), r.Warnings))
	if err := addStoredFlames(r, file, resultsPath); err != nil {
		return err
	}
	page, err := r.HTML()
	if err != nil {
		return err
	}
	pagePath := filepath.Join(filepath.Dir(resultsPath), reportFile)
	if err := cmdline.WriteOutput(pagePath, page); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "results: %s\nreport:  %s\n", resultsPath, pagePath)
	return printErr
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "lab: warning:", escape.Printable(warning))
	}
}

func complexity(pkg, benchmark, name string) string {
	if pkg != bench.Package {
		return ""
	}
	p, err := algos.Find(strings.ToLower(benchmark))
	if err != nil {
		return ""
	}
	implementation, _ := p.Implementation(name)
	return implementation.Complexity
}

func saveCharts(r *report.Report, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for file, svg := range r.Charts() {
		if err := cmdline.WriteOutput(filepath.Join(folder, file), svg); err != nil {
			return err
		}
	}
	return nil
}
