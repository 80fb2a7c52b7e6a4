package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/render/report"
	"github.com/algolab/algolab/internal/perf/review"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// reviewFile holds a review's Markdown, whatever the format.
const reviewFile = "review.md"

func presentReview(ctx context.Context, r *review.Review, result *review.Result) *report.Review {
	shown := &report.Review{Outcome: result.Outcome, Reason: result.Reason, IsPlan: r.DryRun, Marker: "algolab review", Link: sourceLinks(ctx, r.Sides.New)}
	if r.Shards > 1 {
		shown.Marker += fmt.Sprintf(" %d/%d", r.Shard, r.Shards)
	}
	for _, f := range result.Uncovered {
		shown.Uncovered = append(shown.Uncovered, report.Function{Package: f.Package, Name: f.Name, File: f.File, Line: f.Line})
	}
	return shown
}

// sourceLinks is [report.Review.Link] in a job of GitHub or GitLab. It links only the files that are committed.
func sourceLinks(ctx context.Context, fresh side.Spec) func(file string) string {
	site := ""
	if name := os.Getenv("GITHUB_REPOSITORY"); name != "" {
		site = cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + name + "/blob/"
	} else if project := os.Getenv("CI_PROJECT_URL"); project != "" {
		site = project + "/-/blob/"
	}
	commit, err := fresh.Repository.Resolve(ctx, cmp.Or(fresh.Revision.Hash, "HEAD"))
	links := map[string]string{}
	return func(file string) string {
		if _, known := links[file]; !known && site != "" && err == nil {
			links[file] = ""
			if _, err := fresh.Repository.ReadFile(ctx, commit, file); err == nil {
				links[file] = site + commit.Hash + "/" + strings.ReplaceAll(url.PathEscape(file), "%2F", "/")
			}
		}
		return links[file]
	}
}

func printPlan(plan report.Comparison, format string) error {
	switch format {
	case "text":
		plan.Title = ""
	case "github":
		format = "markdown"
	}
	text, err := render(plan, format)
	if err == nil {
		err = cmdline.WriteOutput("", text)
	}
	if outcome, reason := plan.Outcome(); err == nil && outcome != review.Planned {
		return gateError(outcome, reason)
	}
	return err
}

// publishReview also saves the Markdown, for a comment. In GitHub's format, that goes to the job's summary too.
func publishReview(page, table report.Comparison, format string, dir outdir.Dir) error {
	comment := page.Markdown()
	saveErr := dir.Write(reviewFile, comment)
	if format != "github" {
		return errors.Join(saveErr, publish(page, table, format, dir))
	}
	return errors.Join(saveErr, publish(page, table, "markdown", dir), cmdline.WriteOutput("", page.Annotations()), addToJobSummary(comment))
}

func addToJobSummary(markdown []byte) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = summary.Write(markdown)
	return errors.Join(err, summary.Close())
}
