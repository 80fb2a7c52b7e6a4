package checkout

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
)

// nested returns the repository that is checked out at a path of the working tree, or nil.
func (r *Repository) nested(name string) *Repository {
	if _, err := r.lstat(path.Join(name, ".git")); err != nil {
		return nil
	}
	return &Repository{Root: filepath.Join(r.Root, name)}
}

// submoduleAt returns the repository that holds a submodule of a commit.
// It is nil for one that the user has not checked out, which is then empty on every side.
func (r *Repository) submoduleAt(ctx context.Context, revision Revision, e entry) (*Repository, error) {
	submodule := r.nested(e.name)
	if submodule == nil {
		return r.formerSubmodule(ctx, revision, e)
	}
	if submodule.hasCommit(ctx, e.hash) {
		return submodule, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	remote, err := submodule.mainRemote(ctx)
	if err != nil {
		return nil, fmt.Errorf("the submodule %s: %w", e.name, err)
	}
	cure := shellquote.Join("git", "-C", submodule.Root, "fetch", remote, e.hash)
	return nil, fmt.Errorf("the submodule %s is too shallow or too old to have its commit %.12s: run `%s`", e.name, e.hash, cure)
}

// formerSubmodule finds one that has since been moved or removed. Git keeps its objects under its name.
func (r *Repository) formerSubmodule(ctx context.Context, revision Revision, e entry) (*Repository, error) {
	if r.hasWorkingTree() {
		today, err := r.index(ctx, e.name)
		if err != nil || len(today) > 0 && today[0].name == e.name && today[0].mode == submoduleMode {
			return nil, err
		}
	}
	// This fails if the commit has no .gitmodules, and then the submodule has no name.
	settings, _ := r.records(ctx, "config", "--blob", revision.Hash+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range settings {
		name, matches := strings.CutSuffix(strings.TrimPrefix(setting, "submodule."), ".path\n"+e.name)
		if !matches || !filepath.IsLocal(name) {
			continue
		}
		gitDir, err := r.gitPath(ctx, "modules/"+name)
		if err != nil {
			return nil, err
		}
		if former := (&Repository{Root: gitDir, gitDir: gitDir}); former.hasCommit(ctx, e.hash) {
			return former, nil
		}
	}
	return nil, ctx.Err()
}

// hasWorkingTree is false for a former submodule.
func (r *Repository) hasWorkingTree() bool { return r.Root != r.gitDir }

func (r *Repository) hasCommit(ctx context.Context, hash string) bool {
	_, err := r.git(ctx, "cat-file", "-e", hash+"^{commit}")
	return err == nil
}
