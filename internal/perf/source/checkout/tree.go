package checkout

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

// A Tree is source files that can be built and run.
type Tree struct {
	// Root is the copy of the repository's root, and Dir is the copy of the user's folder.
	Root, Dir string
	// Ignored are the ignored files and folders that the copy got from today's working tree,
	// as slash paths from Root. What is in a listed folder is not listed again.
	Ignored []string
	// EmptySubmodules are the slash paths of the submodules that the user has not checked out.
	// What they hold is unknown, which is not the same as removed.
	EmptySubmodules []string

	// original is the repository's root, and surroundings what stands for the file system's.
	// Both are empty for files that are used in place.
	original, surroundings string
}

// InPlace returns the user's own files, at a folder that need not be in a repository.
func InPlace(dir string) *Tree { return &Tree{Root: dir, Dir: dir} }

// Relative returns the slash path from Root to an absolute path, which need not exist.
// It follows no link inside the tree. Root itself is ".".
func (t *Tree) Relative(abs string) (slashPath string, inside bool) { return relativeTo(t.Root, abs) }

// Translate returns where the tree has what the user has at an absolute path.
func (t *Tree) Translate(path string) string {
	if t.surroundings == "" {
		return path
	}
	path = realPath(path)
	return filepath.Join(t.surroundings, path[len(filepath.VolumeName(path)):])
}

// Escapes reports whether a folder is really in the user's repository, and so not of the tree's revision.
func (t *Tree) Escapes(dir string) bool {
	resolved, err := filepath.EvalSymlinks(dir)
	if t.original == "" || err != nil || isWithin(dir, t.Root) {
		return false
	}
	return isWithin(resolved, t.original)
}

// Surrounds reports whether a folder is one that the tree only links to, outside the repository.
func (t *Tree) Surrounds(dir string) bool {
	return t.original != "" && isWithin(dir, t.surroundings) && !isWithin(dir, t.Root)
}

// WriteFile creates or replaces the file at a slash path from Root, and makes the folders above it.
// A link at the path or above it is replaced, and its target stays as it is.
func (t *Tree) WriteFile(path string, data []byte) error {
	return t.edit(path, func(w *writer, name string) error {
		permissions := fs.FileMode(0o666)
		if info, err := w.root.Lstat(name); err == nil && info.Mode().IsRegular() {
			permissions = info.Mode().Perm()
		}
		if err := w.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return w.create(name, bytes.NewReader(data), permissions)
	})
}

// Take makes a slash path from Root what it is in another tree: a file, a link, or nothing.
// A link's target stays as it is, as with [Tree.WriteFile].
func (t *Tree) Take(from *Tree, path string) error {
	return t.edit(path, func(w *writer, name string) error {
		if err := w.root.RemoveAll(name); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
		source := filepath.Join(from.Root, name)
		if info, err := os.Lstat(source); err == nil && !info.IsDir() {
			return (&copier{writer: w, tree: t}).copyEntry(name, source, info.Mode())
		}
		return nil
	})
}

func (t *Tree) edit(name string, change func(w *writer, name string) error) error {
	name = path.Clean(filepath.ToSlash(name))
	switch {
	case t.original == "":
		return &fs.PathError{Op: "change", Path: name, Err: errors.New("these are the user's own files, not a copy")}
	case name == "." || !filepath.IsLocal(name):
		return &fs.PathError{Op: "change", Path: name, Err: errors.New("the path is not inside the copy")}
	}
	w, err := openWriter(t.Root)
	if err != nil {
		return err
	}
	defer w.root.Close()
	if err := w.unlinkParents(name); err != nil {
		return err
	}
	return change(w, name)
}
