package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/process"
)

// ChangedFiles returns the sorted slash paths from the root that differ between two revisions:
// both names of a rename, and the working tree's untracked files too.
// The path of a submodule, or of an untracked repository, stands for all that is in it.
func (r *Repository) ChangedFiles(ctx context.Context, old, new Revision) (names []string, err error) {
	switch {
	case old == new:
		return nil, nil
	case new.IsWorkingTree():
		names, err = r.changedSince(ctx, old)
	case old.IsWorkingTree():
		names, err = r.changedSince(ctx, new)
	default:
		names, err = r.diff(ctx, old.Hash, new.Hash)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Edits returns the files in which the working tree differs from HEAD, and which of them git does not track.
func (r *Repository) Edits(ctx context.Context) (all, untracked []string, err error) {
	head, err := r.Resolve(ctx, "HEAD")
	if err == nil {
		all, err = r.ChangedFiles(ctx, head, Revision{})
	}
	if err == nil {
		untracked, err = r.untracked(ctx)
	}
	return all, untracked, err
}

func (r *Repository) diff(ctx context.Context, hashes ...string) ([]string, error) {
	options := []string{"--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules=none"}
	names, err := r.records(ctx, "diff", slices.Concat(options, hashes, []string{"--"})...)
	return names, r.explainPartial(ctx, err)
}

// changedSince works on a copy of the index, since git diff refreshes it whatever GIT_OPTIONAL_LOCKS says.
func (r *Repository) changedSince(ctx context.Context, old Revision) ([]string, error) {
	scratch, remove, err := process.Scratch("index")
	if err != nil {
		return nil, err
	}
	defer remove()
	private := &Repository{Root: r.Root, indexFile: filepath.Join(scratch, "index"), lfsStorage: scratch}
	if err := r.copyIndex(ctx, private.indexFile); err != nil {
		return nil, err
	}
	if err := private.revealHiddenEdits(ctx); err != nil {
		return nil, err
	}
	commits := []string{old.Hash}
	if old.isIndex {
		commits = nil
	}
	changed, err := private.diff(ctx, commits...)
	if err != nil {
		return nil, err
	}
	untracked, err := r.untracked(ctx)
	temporary := realPath(os.TempDir())
	root := realPath(r.Root)
	untracked = slices.DeleteFunc(untracked, func(name string) bool { return isScratch(filepath.Join(root, name), root, temporary) })
	return append(changed, untracked...), err
}

// copyIndex keeps the file's time, by which git knows which entries were too fresh to trust.
func (r *Repository) copyIndex(ctx context.Context, to string) error {
	from, err := r.gitPath(ctx, "index")
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	contents, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, contents, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// revealHiddenEdits makes git look at the files that the user told it to overlook, since a copy has their edits.
func (r *Repository) revealHiddenEdits(ctx context.Context) error {
	entries, err := r.index(ctx)
	if err != nil {
		return err
	}
	var hidden []string
	for _, e := range entries {
		if (e.assumeUnchanged || e.skipWorktree) && !r.isLeftOut(e) {
			hidden = append(hidden, e.name)
		}
	}
	if len(hidden) == 0 {
		return nil
	}
	for _, option := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if _, err := r.gitWithInput(ctx, hidden, "update-index", option, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}
