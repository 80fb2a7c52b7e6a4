package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/source/checkout"
)

// An event is what a CI service says of the job that it runs. Its commits are hashes, and are empty where it does not say.
type event struct {
	isPullRequest bool
	// head is the pull request's own commit, where the service does not check that out by itself.
	head string
	// base is what a merge request or a merge queue builds on, and before is what a push started from.
	base, before string
}

func readEvent() (e event, err error) {
	var payload struct {
		Before     string
		MergeGroup struct {
			BaseSHA string `json:"base_sha"`
		} `json:"merge_group"`
		PullRequest struct{ Head struct{ SHA string } } `json:"pull_request"`
	}
	if path := os.Getenv("GITHUB_EVENT_PATH"); path != "" {
		contents, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(contents, &payload)
		}
		if err != nil {
			return e, fmt.Errorf("cannot read the event at GITHUB_EVENT_PATH: %w", err)
		}
	}
	name := os.Getenv("GITHUB_EVENT_NAME")
	e.isPullRequest = strings.HasPrefix(name, "pull_request") || os.Getenv("CI_MERGE_REQUEST_IID") != ""
	if name == "pull_request_target" {
		e.head = payload.PullRequest.Head.SHA
	}
	e.base = cmp.Or(payload.MergeGroup.BaseSHA, os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	// A branch's first push starts from all zeros.
	if before := cmp.Or(payload.Before, os.Getenv("CI_COMMIT_BEFORE_SHA")); strings.Trim(before, "0") != "" {
		e.before = before
	}
	return e, nil
}

// Resolve sets the revisions of the sides. Either name may be empty, for the usual base or the working tree.
// It returns a title that says what is compared, and the revision whose policy judges.
func (r *Review) Resolve(ctx context.Context, baseName, newName string) (title string, base checkout.Revision, err error) {
	repository := r.Sides.New.Repository
	job, err := readEvent()
	if err != nil {
		return "", base, err
	}
	if baseName = cmp.Or(baseName, job.base); baseName == "" {
		if baseName, err = repository.BaseBranch(ctx); errors.Is(err, checkout.ErrUnknownRevision) {
			err = fmt.Errorf("%w; or give -base", err)
		}
	}
	base, baseErr := repository.Resolve(ctx, baseName)
	tip, tipErr := repository.Resolve(ctx, cmp.Or(newName, "HEAD"))
	if err := cmp.Or(err, baseErr, tipErr); err != nil {
		return "", base, err
	}
	fork, err := repository.MergeBase(ctx, base, tip)
	if err != nil {
		return "", base, err
	}
	isOnBase := fork == tip
	if job.isPullRequest && newName == "" && r.BuiltAlike() && (isOnBase || !contains(ctx, repository, tip, job.head)) {
		return "", base, fmt.Errorf("%w: this job is for a pull request, but has not checked it out; run it on pull_request, which does, and not on pull_request_target",
			diff.ErrNothingToCompare)
	}
	names := diff.Names{Old: baseName + "...", New: newName}
	if isOnBase {
		if names.Old, err = r.oldOnTheBase(ctx, newName, job); err != nil {
			return "", base, err
		}
	}
	if title, err = r.Config.Resolve(ctx, names); isOnBase {
		base = r.Sides.Old.Revision
	}
	return title, base, err
}

// contains reports whether a commit is an ancestor of the tip, or is not given.
func contains(ctx context.Context, repository *checkout.Repository, tip checkout.Revision, hash string) bool {
	if hash == "" {
		return true
	}
	fork, err := diff.ResolveOld(ctx, repository, hash+"...", tip)
	return err == nil && fork.Hash == hash
}

// oldOnTheBase names what a push started from, or else what the user's edits did, or else the parent.
func (r *Review) oldOnTheBase(ctx context.Context, newName string, job event) (string, error) {
	repository := r.Sides.New.Repository
	switch {
	case newName != "":
		return diff.Parent(ctx, repository, newName)
	case !r.BuiltAlike():
		return "HEAD", nil
	case job.before != "":
		return job.before + "...", nil
	}
	edits, untracked, err := repository.Edits(ctx)
	if err != nil {
		return "", err
	}
	// An untracked file, such as a report that an earlier step has left, must not hide the last commit.
	isEdit := func(file string) bool { return !slices.Contains(untracked, file) || strings.HasSuffix(file, ".go") }
	parent, err := diff.Parent(ctx, repository, "HEAD")
	if slices.ContainsFunc(edits, isEdit) || err != nil && len(edits) > 0 {
		return "HEAD", nil
	}
	return parent, err
}
