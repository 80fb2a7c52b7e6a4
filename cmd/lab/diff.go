package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/report"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
	"github.com/algolab/algolab/internal/process"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", Usage: "compare a package's benchmarks at two revisions, or with two sets of build flags", ArgsUsage: "[PACKAGE...]",
		Description: "Writes DIR/old.txt, DIR/new.txt and DIR/report.html, and nothing in your repository.\n\n" +
			"Example: lab diff -old main -bench Decode ./...",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "old", Usage: "the old revision `REV`", DefaultText: "HEAD, or HEAD^ if nothing has changed since"},
			&cli.StringFlag{Name: "new", Usage: "the new revision `REV`", DefaultText: "the working tree"},
			&cli.StringFlag{Name: "old-build", Usage: "more build `FLAGS` for the old side"},
			&cli.StringFlag{Name: "new-build", Usage: "more build `FLAGS` for the new side"},
		}, packageFlags(), timingFlags("10s"), gateFlags(results.Time, results.Bytes, results.Allocs),
			[]cli.Flag{
				&cli.BoolFlag{Name: "profile", Usage: "afterwards, profile each benchmark that changed, and show what explains it", HideDefault: true},
				cpuFlag(), tableFormatFlag(), cacheOutFlag(),
			}),
		Action: runDiff,
	}
}

// A diff is one run of the command. Its pairs have the old side first.
type diff struct {
	plan       *measure.Plan
	gate       verdict.Gate
	format     string
	repository *checkout.Repository
	builds     [2]measure.Build
	title      string
	surveys    [2]*measure.Survey
	dir        outdir.Dir
}

func runDiff(ctx context.Context, c *cli.Command) error {
	ctx = cmdline.Interruptible(ctx)
	d, err := newDiff(ctx, c)
	if err != nil {
		return err
	}
	if err := d.announce(); err != nil {
		return err
	}
	scratch, removeScratch, err := process.Scratch("diff")
	if err != nil {
		return err
	}
	defer removeScratch()
	if err := d.survey(ctx, scratch); err != nil {
		return err
	}
	if d.dir, err = outdir.PrepareInCache(c.String("out"), "diff", oldFile, newFile, reportFile, profilesFolder); err != nil {
		return err
	}
	stopped := d.measure(ctx)
	comparison, err := d.judge()
	if err != nil {
		return cmp.Or(stopped, err)
	}
	if stopped != nil {
		comparison.Notes = append(comparison.Notes, "The run ended early, so these rows rest on fewer samples than they would have had.")
	} else if c.Bool("profile") {
		stopped = profileChanges(ctx, d.plan, d.surveys[0], d.surveys[1], d.oldName(), comparison, d.dir)
	}
	return cmp.Or(d.show(comparison), stopped, gateError(comparison))
}

func newDiff(ctx context.Context, c *cli.Command) (d *diff, err error) {
	d = new(diff)
	if d.plan, err = parsePlan(c, c.Args().Slice()); err != nil {
		return nil, err
	}
	if d.gate, err = parseGate(c); err != nil {
		return nil, err
	}
	d.gate.PassesFirstBenchmarks = true
	if d.format, err = parseTableFormat(c); err != nil {
		return nil, err
	}
	for i, own := range []string{"old-build", "new-build"} {
		if d.builds[i].Flags, err = parseBuildFlags(c, "build", own); err != nil {
			return nil, err
		}
	}
	if d.repository, err = checkout.Find(ctx, "."); err != nil {
		return nil, err
	}
	return d, d.chooseRevisions(ctx, c)
}

func (d *diff) chooseRevisions(ctx context.Context, c *cli.Command) (err error) {
	names := [2]string{c.String("old"), c.String("new")}
	if !c.IsSet("old") {
		if names[0], err = d.defaultOld(ctx, c); err != nil {
			return err
		}
	}
	var descriptions [2]string
	for i, name := range names {
		build := &d.builds[i]
		descriptions[i] = build.Revision.String()
		if i == 0 || c.IsSet("new") {
			if build.Revision, err = resolve(ctx, d.repository, name); err != nil {
				return err
			}
			descriptions[i] = fmt.Sprintf("%s (%v)", name, build.Revision)
		}
		if len(build.Flags) > 0 {
			descriptions[i] += " built with " + shellquote.Join(build.Flags...)
		}
	}
	d.title = fmt.Sprintf("old: %s, new: %s", descriptions[0], descriptions[1])
	return nil
}

// defaultOld is HEAD, unless that would compare HEAD with itself.
func (d *diff) defaultOld(ctx context.Context, c *cli.Command) (string, error) {
	clean, err := d.repository.IsClean(ctx)
	if err != nil || !clean || c.IsSet("old-build") || c.IsSet("new-build") {
		return "HEAD", err
	}
	if _, err := d.repository.Resolve(ctx, "HEAD^"); errors.Is(err, checkout.ErrUnknownRevision) {
		return "", command.Usagef("nothing to compare: the working tree is clean, and HEAD has no parent (in a shallow clone, fetch more history)")
	}
	return "HEAD^", nil
}

// announce makes the title the first line of the text, before the wait. The other formats carry their own.
func (d *diff) announce() error {
	_, err := fmt.Fprintln(d.remarks(), report.Printable(d.title+", in "+d.repository.Root))
	return err
}

// remarks is where text beside the table goes. Markdown and JSON have standard output to themselves.
func (d *diff) remarks() *os.File {
	if d.format == "text" {
		return os.Stdout
	}
	return os.Stderr
}

func (d *diff) survey(ctx context.Context, scratch string) error {
	for i, side := range []string{"old", "new"} {
		d.plan.Progress.Printf("building the %s side", side)
		builder, err := d.builds[i].Prepare(ctx, d.repository, filepath.Join(scratch, side))
		if err != nil {
			return err
		}
		if d.surveys[i], err = d.plan.Survey(ctx, builder); err != nil {
			return err
		}
	}
	return d.plan.Check(d.surveys[0], d.surveys[1])
}

func (d *diff) measure(ctx context.Context) (err error) {
	var sides [2]measure.Side
	for i, name := range []string{oldFile, newFile} {
		file, createErr := d.dir.Create(name)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		sides[i] = measure.Side{Survey: d.surveys[i], Results: file}
	}
	return d.plan.Change(ctx, sides[0], sides[1], d.gate)
}

// judge reads the stored files, so that lab compare cannot but agree.
func (d *diff) judge() (*verdict.Comparison, error) {
	return compareFiles(d.dir.Path(oldFile), d.dir.Path(newFile), d.gate)
}

// oldName is what a flame graph calls the old side.
func (d *diff) oldName() string {
	if len(d.builds[0].Flags)+len(d.builds[1].Flags) > 0 {
		return "the old build"
	}
	return d.builds[0].Revision.String()
}

func (d *diff) show(comparison *verdict.Comparison) error {
	explanations, err := storedExplanations(comparison, string(d.dir))
	if err != nil {
		return err
	}
	page := report.Comparison{Comparison: comparison, Title: d.title + ", in " + d.repository.Name()}
	if page.Flames, err = pagesOf(explanations); err != nil {
		return err
	}
	table := page
	if d.format == "text" {
		table.Title = ""
	}
	if err := publish(page, table, d.format, d.dir); err != nil {
		return err
	}
	return writeExplanations(d.remarks(), explanations)
}
