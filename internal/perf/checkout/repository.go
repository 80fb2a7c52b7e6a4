// Package checkout copies a revision of a git repository to another folder.
// It only ever reads the repository: not its index, refs or worktree list changes.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/algolab/algolab/internal/process"
)

// A Repository is a git working tree, and a folder in it.
type Repository struct {
	Root string
	// Folder is where the user is, relative to Root.
	Folder string
}

// Name is what to call the repository in a page that may leave this machine.
func (r *Repository) Name() string { return filepath.Base(r.Root) }

// A Revision is a commit. The zero Revision is the working tree, with its untracked files.
type Revision struct {
	Hash, Subject string
}

// IsWorkingTree reports whether the revision is the files as they are now.
func (r Revision) IsWorkingTree() bool { return r.Hash == "" }

func (r Revision) String() string {
	if r.IsWorkingTree() {
		return "the working tree"
	}
	return fmt.Sprintf("%.12s", r.Hash)
}

// ErrUnknownRevision is wrapped by the error for a name that git does not know.
var ErrUnknownRevision = errors.New("unknown revision")

// Find returns the repository that holds a folder.
func Find(ctx context.Context, folder string) (*Repository, error) {
	output, err := (&Repository{Root: folder}).git(ctx, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is needed to read revisions, and is not on PATH")
	}
	if err != nil {
		return nil, fmt.Errorf("revisions can only be compared inside a git repository: %w", err)
	}
	root, prefix, _ := strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	return &Repository{filepath.Clean(root), filepath.Clean(prefix)}, nil
}

// Resolve returns the commit that a name such as HEAD^ stands for.
func (r *Repository) Resolve(ctx context.Context, name string) (Revision, error) {
	hash, err := r.git(ctx, nil, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if ctx.Err() != nil {
		return Revision{}, ctx.Err()
	}
	if err != nil || strings.HasPrefix(hash, "^") {
		return Revision{}, fmt.Errorf("%w %q in %s", ErrUnknownRevision, name, r.Root)
	}
	revisions, err := r.log(ctx, "-1", strings.TrimSpace(hash))
	if err != nil {
		return Revision{}, err
	}
	return revisions[0], nil
}

// FirstParents returns the commits after old, up to and with newest, the oldest first.
func (r *Repository) FirstParents(ctx context.Context, old, newest Revision) ([]Revision, error) {
	if _, err := r.git(ctx, nil, "merge-base", "--is-ancestor", old.Hash, newest.Hash); err != nil {
		return nil, fmt.Errorf("%v is not an ancestor of %v", old, newest)
	}
	return r.log(ctx, "--first-parent", "--reverse", old.Hash+".."+newest.Hash)
}

func (r *Repository) log(ctx context.Context, args ...string) (revisions []Revision, err error) {
	output, err := r.git(ctx, nil, append(append([]string{"log", "--no-show-signature", "--format=%H %s"}, args...), "--")...)
	for line := range strings.Lines(output) {
		hash, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		revisions = append(revisions, Revision{hash, subject})
	}
	return revisions, err
}

// IsClean reports whether the working tree is HEAD, with no untracked files.
func (r *Repository) IsClean(ctx context.Context) (bool, error) {
	changes, err := r.git(ctx, nil, "status", "--porcelain", "--untracked-files=normal")
	return changes == "", err
}

func (r *Repository) git(ctx context.Context, environment []string, args ...string) (string, error) {
	cmd := process.Command(ctx, "git", args...)
	cmd.Dir = r.Root
	// Without this, git status refreshes the index.
	cmd.Env = append(append(os.Environ(), "GIT_OPTIONAL_LOCKS=0"), environment...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && complaints.Len() > 0:
		return "", errors.New("git: " + strings.TrimSpace(complaints.String()))
	}
	return string(output), err
}

// paths runs a git command that lists paths, each ended by a zero byte.
func (r *Repository) paths(ctx context.Context, environment []string, args ...string) ([]string, error) {
	output, err := r.git(ctx, environment, append(args, "-z")...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}
