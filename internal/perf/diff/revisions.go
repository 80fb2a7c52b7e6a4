package diff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// Names are what the user calls the two revisions.
type Names struct {
	// Old may end in "...", for its merge base with the new side. If it is empty, it is chosen.
	Old string
	// New is empty for the working tree.
	New string
}

// ErrNothingToCompare is wrapped by the error for a first commit with no changes.
var ErrNothingToCompare = errors.New("nothing to compare")

// Resolve sets the revisions of the sides, and returns a title that says what is compared.
func (c *Config) Resolve(ctx context.Context, names Names) (title string, err error) {
	repository := c.Sides.New.Repository
	if names.New != "" {
		if c.Sides.New.Revision, err = repository.Resolve(ctx, names.New); err != nil {
			return "", err
		}
	}
	if names.Old == "" {
		if names.Old, err = c.defaultOld(ctx, names.New); err != nil {
			return "", err
		}
	}
	if c.Sides.Old.Revision, err = ResolveOld(ctx, repository, names.Old, c.Sides.New.Revision); err != nil {
		return "", err
	}
	return fmt.Sprintf("old: %s, new: %s", describe(names.Old, c.Sides.Old), describe(names.New, c.Sides.New)), nil
}

// ResolveOld returns the revision with a name, or for "NAME..." its merge base with the new side.
func ResolveOld(ctx context.Context, repository *checkout.Repository, name string, fresh checkout.Revision) (checkout.Revision, error) {
	branch, wantsBase := strings.CutSuffix(name, "...")
	revision, err := repository.Resolve(ctx, branch)
	if err != nil && name == checkout.IndexName {
		return repository.Index(ctx)
	}
	if err != nil || !wantsBase {
		return revision, err
	}
	return repository.MergeBase(ctx, revision, fresh)
}

// defaultOld is what the new side started from.
func (c *Config) defaultOld(ctx context.Context, newName string) (string, error) {
	repository := c.Sides.New.Repository
	switch {
	case !c.BuiltAlike():
		return "HEAD", nil
	case newName != "":
		if fork, err := ResolveOld(ctx, repository, "HEAD...", c.Sides.New.Revision); err != nil || fork != c.Sides.New.Revision {
			return "HEAD...", err
		}
		return Parent(ctx, repository, newName)
	}
	if edits, _, err := repository.Edits(ctx); err != nil || len(edits) > 0 {
		return "HEAD", err
	}
	return Parent(ctx, repository, "HEAD")
}

// Parent returns the name of a revision's first parent.
func Parent(ctx context.Context, repository *checkout.Repository, name string) (string, error) {
	if _, err := repository.Resolve(ctx, name+"^"); errors.Is(err, checkout.ErrUnknownRevision) {
		return "", fmt.Errorf("%w: the new side is %s, which has no parent (in a shallow clone, run git fetch --deepen=1)", ErrNothingToCompare, name)
	}
	return name + "^", nil
}

// BuiltAlike reports whether the sides differ in nothing but their files.
func (c Config) BuiltAlike() bool {
	return slices.Equal(c.Sides.Old.Flags, c.Sides.New.Flags) && slices.Equal(c.Sides.Old.Env, c.Sides.New.Env)
}

func describe(name string, spec side.Spec) string {
	description := spec.Revision.String()
	if name != "" {
		description = fmt.Sprintf("%s (%v)", name, spec.Revision)
	}
	if settings := slices.Concat(gotest.Shown(spec.Env), gotest.ShownFlags(spec.Flags)); len(settings) > 0 {
		description += " built with " + shellquote.Join(settings...)
	}
	return description
}
