package diff

import (
	"cmp"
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
	// Base, which a review gives in place of Old, is the branch that the new side is to be merged into.
	Base string
}

// ErrNothingToCompare is wrapped by the error for a first commit with no changes.
var ErrNothingToCompare = errors.New("nothing to compare")

// Resolve sets the revisions of the sides, and returns a title that says what is compared.
func (c *Config) Resolve(ctx context.Context, names Names) (title string, err error) {
	repository := c.Sides[1].Repository
	if names.New != "" {
		if c.Sides[1].Revision, err = repository.Resolve(ctx, names.New); err != nil {
			return "", err
		}
	}
	switch {
	case names.Base != "":
		names.Old, err = c.oldForBase(ctx, names)
	case names.Old == "":
		names.Old, err = c.defaultOld(ctx, names.New)
	}
	if err != nil {
		return "", err
	}
	if c.Sides[0].Revision, err = ResolveOld(ctx, repository, names.Old, c.Sides[1].Revision); err != nil {
		return "", err
	}
	return fmt.Sprintf("old: %s, new: %s", describe(names.Old, c.Sides[0]), describe(names.New, c.Sides[1])), nil
}

// ResolveOld returns the revision with a name, or for "NAME..." its merge base with the new side.
func ResolveOld(ctx context.Context, repository *checkout.Repository, name string, fresh checkout.Revision) (checkout.Revision, error) {
	branch, wantsBase := strings.CutSuffix(name, "...")
	revision, err := repository.Resolve(ctx, branch)
	if err != nil || !wantsBase {
		return revision, err
	}
	return repository.MergeBase(ctx, revision, fresh)
}

// oldForBase is the merge base, unless the new side is on the base branch itself.
func (c *Config) oldForBase(ctx context.Context, names Names) (string, error) {
	repository := c.Sides[1].Repository
	tip, err := repository.Resolve(ctx, cmp.Or(names.New, "HEAD"))
	if err != nil {
		return "", err
	}
	fork, err := ResolveOld(ctx, repository, names.Base+"...", tip)
	if err != nil || fork != tip {
		return names.Base + "...", err
	}
	if names.New != "" {
		return c.parent(ctx, names.New)
	}
	return c.defaultOld(ctx, "")
}

// defaultOld is what the new side started from.
func (c *Config) defaultOld(ctx context.Context, newName string) (string, error) {
	repository := c.Sides[1].Repository
	if !builtAlike(c.Sides) {
		return "HEAD", nil
	}
	if newName != "" {
		return c.oldForBase(ctx, Names{Base: "HEAD", New: newName})
	}
	if clean, err := repository.IsClean(ctx); err != nil || !clean {
		return "HEAD", err
	}
	return c.parent(ctx, "HEAD")
}

func (c *Config) parent(ctx context.Context, name string) (string, error) {
	if _, err := c.Sides[1].Repository.Resolve(ctx, name+"^"); errors.Is(err, checkout.ErrUnknownRevision) {
		return "", fmt.Errorf("%w: the new side is %s, which has no parent (in a shallow clone, run git fetch --deepen=1)", ErrNothingToCompare, name)
	}
	return name + "^", nil
}

// builtAlike reports whether two sides differ in nothing but their files.
func builtAlike(sides [2]side.Spec) bool {
	return slices.Equal(sides[0].Flags, sides[1].Flags) && slices.Equal(sides[0].Env, sides[1].Env)
}

func describe(name string, spec side.Spec) string {
	description := spec.Revision.String()
	if name != "" {
		description = fmt.Sprintf("%s (%v)", name, spec.Revision)
	}
	if settings := slices.Concat(gotest.Shown(spec.Env), spec.Flags); len(settings) > 0 {
		description += " built with " + shellquote.Join(settings...)
	}
	return description
}
