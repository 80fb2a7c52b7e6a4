package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// initRepository gives the copy a repository of its own, so that git run there sees the revision and not the user's.
// It borrows the user's objects as alternates, has copies of the refs, and has no remote or hook.
//
// The result reads the user's objects and settings, but its working tree and index are the copy's.
func (c *copier) initRepository(ctx context.Context, r *Repository, revision Revision, at string) (*Repository, error) {
	answer, err := r.git(ctx, "rev-parse", "--show-object-format", "--absolute-git-dir",
		"--git-path", "objects", "--git-path", "shallow", "--git-path", "info/exclude")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(answer, "\n"), "\n")
	if len(lines) != 5 {
		return nil, fmt.Errorf("git cannot share the objects of %q, whose path has a line break", r.Root)
	}
	objectFormat, gitDir, objects, shallow, exclude := lines[0], lines[1], lines[2], lines[3], lines[4]
	refs, err := r.git(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/replace", "refs/tags")
	if err != nil {
		return nil, err
	}

	// Git would follow a link on the way to its working tree, and makeFolder allows none.
	own := path.Join(at, ".git")
	if err := c.makeFolder(own); err != nil {
		return nil, err
	}
	root := filepath.Join(c.tree.Root, at)
	if _, err := (&Repository{Root: root}).git(ctx, "init", "--quiet", "--template=", "--object-format="+objectFormat); err != nil {
		return nil, err
	}
	if err := c.detachHead(ctx, r, revision, own); err != nil {
		return nil, err
	}
	for name, contents := range map[string]string{"packed-refs": refs, "objects/info/alternates": r.absolute(objects) + "\n"} {
		if err := c.create(path.Join(own, name), strings.NewReader(contents), 0o666); err != nil {
			return nil, err
		}
	}
	for name, from := range map[string]string{"shallow": shallow, "info/exclude": exclude} {
		if err := c.copyFile(path.Join(own, name), r.absolute(from)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return &Repository{Root: root, gitDir: gitDir, indexFile: filepath.Join(root, ".git", "index")}, nil
}

func (c *copier) detachHead(ctx context.Context, r *Repository, revision Revision, gitDir string) error {
	head, err := r.commit(ctx, revision)
	if errors.Is(err, ErrUnknownRevision) { // nothing has been committed yet
		return nil
	}
	if err != nil {
		return err
	}
	return c.root.WriteFile(path.Join(gitDir, "HEAD"), []byte(head.Hash+"\n"), 0o666)
}
