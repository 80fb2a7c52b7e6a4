// Package checkout reads the revisions of a git repository, and copies them to other folders.
// It only ever reads the repository: its files, index, refs and objects stay as they are.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repository is a git working tree, and a folder in it.
type Repository struct {
	Root string
	// Folder is where the user is, relative to Root.
	Folder string

	// gitDir and indexFile, if set, replace those that git would find from Root.
	gitDir, indexFile string
	// lfsStorage is a temporary folder for Git LFS, which without one does not run.
	lfsStorage string
}

// Name is what to call the repository in a page that may leave this machine.
func (r *Repository) Name() string { return filepath.Base(r.Root) }

// A Revision is a commit. The zero Revision is the working tree, with its untracked files.
type Revision struct {
	Hash, Subject string
	// isIndex makes it what is staged on top of that commit.
	isIndex bool
}

// IndexName stands for what git add has staged, unless a branch or a tag has that name.
const IndexName = "INDEX"

// Index returns what is staged.
func (r *Repository) Index(ctx context.Context) (Revision, error) {
	head, err := r.Resolve(ctx, "HEAD")
	return Revision{Hash: head.Hash, isIndex: true}, err
}

// IsWorkingTree reports whether the revision is the files as they are now.
func (r Revision) IsWorkingTree() bool { return r.Hash == "" }

func (r Revision) String() string {
	if r.IsWorkingTree() {
		return "the working tree"
	}
	if r.isIndex {
		return "the staged files"
	}
	return fmt.Sprintf("%.12s", r.Hash)
}

// ErrUnknownRevision is wrapped by an error that the user cures by naming another revision.
var ErrUnknownRevision = errors.New("unknown revision")

// Find returns the repository that holds a folder.
func Find(ctx context.Context, folder string) (*Repository, error) {
	output, err := (&Repository{Root: folder}).git(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is needed to read revisions, and is not on PATH")
	}
	if err != nil {
		return nil, fmt.Errorf("revisions can only be compared inside a git repository: %w", err)
	}
	root, prefix, _ := strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	return &Repository{Root: filepath.Clean(root), Folder: filepath.Clean(prefix)}, nil
}

// Resolve returns the commit that a name such as HEAD^ stands for.
func (r *Repository) Resolve(ctx context.Context, name string) (Revision, error) {
	hash, err := r.git(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if ctx.Err() != nil {
		return Revision{}, ctx.Err()
	}
	if err != nil || strings.HasPrefix(hash, "^") {
		return Revision{}, r.explainShallow(ctx, fmt.Errorf("%w %q in %s", ErrUnknownRevision, name, r.Root))
	}
	revisions, err := r.log(ctx, "-1", strings.TrimSpace(hash))
	if err != nil {
		return Revision{}, err
	}
	return revisions[0], nil
}

// commit returns the revision itself, or HEAD for the working tree.
func (r *Repository) commit(ctx context.Context, revision Revision) (Revision, error) {
	if revision.IsWorkingTree() {
		return r.Resolve(ctx, "HEAD")
	}
	return revision, nil
}

// MergeBase returns the commit where two revisions forked. The working tree stands for HEAD.
func (r *Repository) MergeBase(ctx context.Context, a, b Revision) (Revision, error) {
	a, err := r.commit(ctx, a)
	if err != nil {
		return Revision{}, err
	}
	b, err = r.commit(ctx, b)
	if err != nil {
		return Revision{}, err
	}
	hash, err := r.git(ctx, "merge-base", a.Hash, b.Hash)
	_, failedSilently := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return r.Resolve(ctx, strings.TrimSpace(hash))
	case !failedSilently:
		return Revision{}, err
	case r.isShallow(ctx):
		return Revision{}, fmt.Errorf("cannot find where %v and %v forked; %s", a, b, shallowAdvice)
	}
	return Revision{}, fmt.Errorf("%w: %v and %v have no common ancestor", ErrUnknownRevision, a, b)
}

// FirstParents returns the commits after old, up to and with newest, the oldest first.
func (r *Repository) FirstParents(ctx context.Context, old, newest Revision) ([]Revision, error) {
	if _, err := r.git(ctx, "merge-base", "--is-ancestor", old.Hash, newest.Hash); err != nil {
		return nil, r.explainShallow(ctx, fmt.Errorf("%v is not an ancestor of %v", old, newest))
	}
	return r.log(ctx, "--first-parent", "--reverse", old.Hash+".."+newest.Hash)
}

func (r *Repository) log(ctx context.Context, args ...string) (revisions []Revision, err error) {
	commits, err := r.formatLog(ctx, "", args...)
	for _, commit := range commits {
		revisions = append(revisions, parseRevision(commit))
	}
	return revisions, err
}

// formatLog returns each commit's hash and subject, followed by more in git's format.
func (r *Repository) formatLog(ctx context.Context, more string, args ...string) ([]string, error) {
	options := []string{"--no-show-signature", "--encoding=UTF-8", "--format=%H %s" + more}
	return r.records(ctx, "log", slices.Concat(options, args, []string{"--"})...)
}

func parseRevision(heading string) Revision {
	hash, subject, _ := strings.Cut(heading, " ")
	return Revision{Hash: hash, Subject: subject}
}
