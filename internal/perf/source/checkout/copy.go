package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Copy makes a copy of a revision somewhere below a new folder. It writes nowhere else.
//
// The copy is a small git repository of its own, at that revision. Ignored files are in no
// revision, and a build may need them, so every copy gets today's. A module may reach outside
// its repository, by a relative replace or a go.work above it. So the copy stands among
// links to all that surrounds the repository.
func (r *Repository) Copy(ctx context.Context, revision Revision, folder string) (*Tree, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	t := &Tree{original: realPath(r.Root), surroundings: filepath.Join(realPath(folder), "root")}
	t.Root = t.Translate(t.original)
	t.Dir = filepath.Join(t.Root, r.Folder)
	// This fails for a folder that was used before, whose links could lead anywhere.
	if err := os.Mkdir(t.surroundings, 0o777); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(t.Root, 0o777); err != nil {
		return nil, err
	}
	w, err := openWriter(t.Root)
	if err != nil {
		return nil, err
	}
	defer w.root.Close()
	c := &copier{writer: w, tree: t, temporary: realPath(os.TempDir())}
	if err := c.copyRepository(ctx, &Repository{Root: t.original}, revision, "."); err != nil {
		return nil, fmt.Errorf("cannot copy %v: %w", revision, err)
	}
	if err := w.makeFolder(path.Clean(filepath.ToSlash(r.Folder))); err != nil && !errors.Is(err, errOccupied) {
		return nil, err
	}
	return t, t.linkSurroundings()
}

// A copier fills a tree. Its methods take a repository, which may be a submodule, and the slash path at which the tree has it.
type copier struct {
	*writer
	tree *Tree
	// temporary is the system's temporary folder.
	temporary string
}

// isOwnOutput keeps a copy from holding itself, or another, when it is made inside the repository.
func (c *copier) isOwnOutput(file string) bool {
	return isWithin(file, c.tree.surroundings) || isScratch(file, c.tree.original, c.temporary)
}

func (c *copier) copyRepository(ctx context.Context, r *Repository, revision Revision, at string) error {
	out, err := c.initRepository(ctx, r, revision, at)
	if err != nil {
		return err
	}
	if revision.IsWorkingTree() {
		err = c.copyWorkingTree(ctx, r, out, at)
	} else {
		err = c.copyCommit(ctx, r, out, revision, at)
	}
	if err != nil || !r.hasWorkingTree() {
		return err
	}
	return c.addIgnored(ctx, r, at)
}

// copyCommit does not use git archive, which leaves out what is marked export-ignore, as testdata often is.
func (c *copier) copyCommit(ctx context.Context, r, out *Repository, revision Revision, at string) error {
	if err := r.fillIndex(ctx, out, revision); err != nil {
		return err
	}
	entries, err := out.index(ctx)
	if err != nil {
		return err
	}
	if err := c.checkOut(ctx, out, entries, at); err != nil {
		return err
	}
	for _, e := range entries {
		if e.mode != submoduleMode {
			continue
		}
		submodule, err := r.submoduleAt(ctx, revision, e)
		if err != nil {
			return err
		}
		if err := c.copySubmodule(ctx, submodule, Revision{Hash: e.hash}, path.Join(at, e.name)); err != nil {
			return err
		}
	}
	return c.matchWorkingTree(ctx, r, revision, entries, at)
}

// checkOut has git write entries of the copy's index, since only git can run its filters.
// It must come before any other write below at. Git then starts in a real folder that
// holds no link, and it follows none of those that it makes.
func (c *copier) checkOut(ctx context.Context, out *Repository, entries []entry, at string) error {
	if len(entries) == 0 {
		return nil
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.name
	}
	// With --force, two names that differ only in case make one file, as in the user's checkout on macOS.
	if _, err := out.gitWithInput(ctx, names, "checkout-index", "--force", "--index", "-z", "--stdin"); err != nil {
		return out.explainPartial(ctx, err)
	}
	for _, e := range entries {
		if e.mode != linkMode {
			continue
		}
		if err := c.redirectLink(path.Join(at, e.name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) copySubmodule(ctx context.Context, submodule *Repository, revision Revision, at string) error {
	if submodule == nil {
		c.tree.EmptySubmodules = append(c.tree.EmptySubmodules, at)
		return c.makeFolder(at)
	}
	if err := c.copyRepository(ctx, submodule, revision, at); err != nil {
		return fmt.Errorf("in %s: %w", at, err)
	}
	return nil
}

func (c *copier) copyWorkingTree(ctx context.Context, r, out *Repository, at string) error {
	entries, err := r.index(ctx)
	if err != nil {
		return err
	}
	if err := out.addToIndex(ctx, entries); err != nil {
		return err
	}
	leftOut := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !r.isLeftOut(e) })
	if err := c.checkOut(ctx, out, leftOut, at); err != nil {
		return err
	}
	untracked, err := r.untracked(ctx)
	if err != nil {
		return err
	}
	for _, name := range untracked {
		if !c.isOwnOutput(filepath.Join(r.Root, name)) {
			entries = append(entries, entry{name: name})
		}
	}
	copied := map[string]bool{} // a path in conflict has several entries
	for _, e := range entries {
		if copied[e.name] {
			continue
		}
		copied[e.name] = true
		if err := c.copyWorkingEntry(ctx, r, e, at); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) copyWorkingEntry(ctx context.Context, r *Repository, e entry, at string) error {
	name := path.Join(at, e.name)
	info, err := r.lstat(e.name)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case e.mode == submoduleMode && r.isLeftOut(e):
		return c.copySubmodule(ctx, nil, Revision{}, name)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errOccupied): // deleted, or left out and so checked out already
		return nil
	case err != nil: // what cannot be read must not pass for deleted
		return err
	case !info.IsDir():
		err := c.copyEntry(name, filepath.Join(r.Root, e.name), info.Mode())
		if errors.Is(err, fs.ErrExist) { // on macOS, tracked names that differ only in case are one file
			return nil
		}
		return err
	}
	if nested := r.nested(e.name); nested != nil || e.mode == submoduleMode {
		return c.copySubmodule(ctx, nested, Revision{}, name)
	}
	return nil // a file that became a folder, whose contents are untracked
}

// copyEntry copies a file or a link, and passes over a socket, pipe or device.
func (c *copier) copyEntry(name, from string, mode fs.FileMode) error {
	switch mode.Type() {
	case 0, fs.ModeIrregular: // Windows calls a file in OneDrive irregular
		return c.copyFile(name, from)
	case fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return c.link(name, c.tree.redirect(name, target))
	}
	return nil
}
