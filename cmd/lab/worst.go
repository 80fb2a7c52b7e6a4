package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
	"github.com/algolab/algolab/internal/process"
	"github.com/algolab/algolab/internal/worst"
)

func worstCommand() *cli.Command {
	return &cli.Command{
		Name: "worst", Usage: "search for the input that an implementation is slowest on", ArgsUsage: "PROBLEM|PACKAGE -impl NAME",
		Description: "An argument with a dot or a slash is a package whose benchmarks use bench/rivals.\n\n" +
			"Examples:\n  lab worst . -impl quicksort -n 128\n  lab worst jelly -impl cover -n 16",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "impl", Usage: "search against the implementation `NAME`"},
			&cli.IntFlag{Name: "n", Usage: "search inputs of size `N`", DefaultText: "a small one of the benchmarks' sizes"},
			&cli.StringFlag{Name: "shape", Usage: "start only from the shape `S`", DefaultText: "every shape"},
			&cli.DurationFlag{Name: "time", Value: 10 * time.Second, Usage: "search for `D`"},
			&cli.StringFlag{Name: "bench", Value: ".", Usage: "in a package with several problems, take the one whose benchmark matches `REGEXP`"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT` is text or json"},
			seedFlag(), cacheOutFlag(),
		}, sideflags.Flags()...),
		Action: runWorst,
	}
}

func runWorst(ctx context.Context, c *cli.Command) error {
	arguments, _ := sideflags.Arguments(c)
	if len(arguments) != 1 || c.String("impl") == "" {
		return command.Usagef("usage: %s %s; see %[1]s -h", c.FullName(), c.ArgsUsage)
	}
	format, err := cmdline.Choice(c, "format", "text", "json")
	if err != nil {
		return err
	}
	search, err := parseSearch(ctx, c, arguments[0])
	if err != nil {
		return err
	}
	dir, err := outdir.PrepareInCache(c.String("out"), "worst")
	if err != nil {
		return err
	}
	defer removeIfUnused(c, dir)
	scratch, removeScratch, err := process.Scratch("worst")
	if err != nil {
		return err
	}
	defer removeScratch()
	search.Scratch = scratch
	result, stopped := search.Run(cmdline.Interruptible(ctx))
	if errors.Is(stopped, worst.ErrUsage) || errors.Is(stopped, side.ErrNothingToMeasure) {
		stopped = command.WithCode(command.BadUsage, stopped)
	}
	if result == nil {
		return stopped
	}
	found := worstFound{Search: search, Result: result, target: arguments[0]}
	saveErr := found.save(dir)
	if result.Finding != "" {
		stopped = cmp.Or(stopped, command.WithCode(command.Failure, fmt.Errorf("%s failed", search.Rival)))
	}
	return cmp.Or(found.print(format), saveErr, stopped)
}

func parseSearch(ctx context.Context, c *cli.Command, target string) (s *worst.Search, err error) {
	s = &worst.Search{
		Rival: c.String("impl"), N: c.Int("n"), Shape: c.String("shape"), Time: c.Duration("time"), Seed: c.Uint64("seed"),
		Progress: race.NewProgress(os.Stderr, false),
	}
	switch {
	case s.Time <= 0 || c.IsSet("n") && s.N <= 0:
		return nil, command.Usagef("-time and -n must be positive")
	case c.IsSet("test"):
		return nil, command.Usagef("-test has no meaning here: the search checks the answers itself")
	}
	if s.Selection, err = sideflags.Selection(c); err != nil {
		return nil, err
	}
	if s.Spec, err = sideflags.Spec(c, []string{target}, ""); err != nil || sideflags.IsPackage(target) {
		return s, err
	}
	p, err := algos.Find(target)
	if err != nil {
		return nil, err
	}
	s.N = cmp.Or(s.N, p.Sizes.Smaller[0])
	if _, err := p.Implementation(s.Rival); err != nil {
		return nil, err
	}
	if _, err := p.Generate(cmp.Or(s.Shape, p.Shapes[0].Name), s.N, s.Seed); err != nil {
		return nil, err
	}
	function, _, _ := strings.Cut(bench.Workload{Problem: p.Name}.String(), "/")
	s.Bench, s.Spec.Patterns = gotest.Pattern(function+"/phase="+string(bench.Solve)), []string{bench.Package}
	return s, sideflags.NeedCheckout(ctx, bench.Package, "lab worst builds "+p.Name)
}

// worstFound is a search that has ended.
type worstFound struct {
	*worst.Search
	*worst.Result
	// target is the command's argument, and file where the input was saved.
	target, file string
}

// save names the file for its contents, so that it replaces no other input.
func (w *worstFound) save(dir outdir.Dir) error {
	if w.Worst == nil {
		return nil
	}
	contents, ending := append(slices.Clone(w.Worst.File), '\n'), worst.SavedSuffix
	if !sideflags.IsPackage(w.target) {
		contents, ending = []byte(w.Worst.Text), ".in"
	}
	name := fmt.Sprintf("worst-%s-%.3x%s", url.PathEscape(w.Rival), sha256.Sum256(contents), ending)
	if err := dir.Write(name, contents); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	w.file = dir.Path(name)
	return nil
}

func (w *worstFound) print(format string) error {
	if format == "json" {
		return w.printJSON()
	}
	text := w.Text(w.Rival)
	if w.file == "" {
		return cmdline.WriteOutput("", []byte(text))
	}
	text += "\nsaved: " + w.file + "\n"
	flags, last := sideflags.Repeat(w.Spec)
	profile := []string{"profile", w.target, "-impl", w.Rival, "-input", w.file}
	if sideflags.IsPackage(w.target) {
		text += "Copy it into the package's testdata, and Test and Bench will run it.\n"
		profile = slices.Concat(profile, []string{"-bench", gotest.Pattern(w.Problem)}, flags, last)
	}
	if w.Finding == "" {
		text += "for its flame graph, run: " + shellquote.Join(profile...) + "\n"
	}
	return cmdline.WriteOutput("", []byte(text))
}

func (w *worstFound) printJSON() error {
	document := struct {
		Version int    `json:"version"`
		Rival   string `json:"impl"`
		N       int    `json:"n"`
		Unit    string `json:"unit"`
		Typical int64  `json:"typical"`
		// WorstShape is the count of the slowest input that any shape gave, and Shape names that shape.
		WorstShape int64        `json:"worstShape"`
		Shape      string       `json:"shape,omitempty"`
		Worst      int64        `json:"worst"`
		File       string       `json:"file,omitempty"`
		Trials     int          `json:"trials"`
		Clock      *worst.Clock `json:"clock,omitempty"`
		Lines      []worst.Line `json:"lines,omitempty"`
		Finding    string       `json:"finding,omitempty"`
	}{Version: 1, Rival: w.Rival, Unit: "stmts", File: w.file, Trials: w.Trials, Clock: w.Clock, Lines: w.Lines, Finding: w.Finding}
	if w.Start != nil {
		document.Typical, document.WorstShape = w.Typical.Statements, w.Start.Statements
		document.Shape, _ = w.Start.Recipe()
	}
	if w.Worst != nil {
		document.Worst = w.Worst.Statements
		_, document.N = w.Worst.Recipe()
	}
	encoded, err := json.MarshalIndent(document, "", "  ")
	return cmp.Or(err, cmdline.WriteOutput("", append(encoded, '\n')))
}
