package checkout

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// redirect returns the target for the copy of a link. One that leads into the repository,
// by whatever way, must lead into the copy, or every side would read today's files.
func (t *Tree) redirect(name, target string) string {
	if !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(path.Dir(name), target)) {
		return target
	}
	inner, inside := relativeTo(t.original, linkDestination(filepath.Join(t.original, name), target))
	if !inside {
		return target
	}
	// This cannot fail, as both paths are relative to the root and inside it.
	relative, _ := filepath.Rel(path.Dir(name), inner)
	return relative
}

// redirectLink mends a link that git has checked out.
func (c *copier) redirectLink(name string) error {
	// Where git may not make links, it writes a plain file.
	if info, err := c.root.Lstat(name); err != nil || !isLink(info) {
		return err
	}
	target, err := c.root.Readlink(name)
	if err != nil {
		return err
	}
	redirected := c.tree.redirect(name, target)
	if redirected == target {
		return nil
	}
	if err := c.root.Remove(name); err != nil {
		return err
	}
	return c.link(name, redirected)
}

// linkSurroundings is content with what it can do: a link that is missing and needed fails the build, with a message.
func (t *Tree) linkSurroundings() error {
	w, err := openWriter(t.surroundings)
	if err != nil {
		return err
	}
	defer w.root.Close()
	for inner := t.original; filepath.Dir(inner) != inner; inner = filepath.Dir(inner) {
		outer := filepath.Dir(inner)
		mirrored, _ := relativeTo(t.surroundings, t.Translate(outer))
		entries, _ := os.ReadDir(outer)
		for _, entry := range entries {
			if entry.Name() != ".git" {
				_ = w.link(path.Join(mirrored, entry.Name()), t.neighbour(outer, entry))
			}
		}
	}
	return nil
}

// neighbour returns the target for a link to something beside the repository, which may be another name for it.
func (t *Tree) neighbour(folder string, entry fs.DirEntry) string {
	target := filepath.Join(folder, entry.Name())
	if entry.Type() == fs.ModeSymlink && isWithin(realPath(target), t.original) {
		return t.Translate(target)
	}
	return target
}
