package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// isSmall reports whether a file or folder is quick to copy.
func isSmall(path string) bool {
	const mostFiles, mostBytes = 2000, 32 << 20
	files, bytes := 0, int64(0)
	err := filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		files++
		bytes += info.Size()
		if files > mostFiles || bytes > mostBytes {
			return errors.New("too large")
		}
		return nil
	})
	return err == nil
}

// errOccupied says that a copy already has something at a path, or a file or link in place of a folder above it.
var errOccupied = fmt.Errorf("a file or link is in the way: %w", fs.ErrExist)

// A writer makes the files of a copy, by slash paths from its root.
// It cannot reach outside the copy, overwrites nothing and follows no link.
type writer struct {
	root *os.Root
	// folders are the paths that are known to be real folders.
	folders map[string]bool
}

func openWriter(folder string) (*writer, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	return &writer{root, map[string]bool{".": true}}, nil
}

// makeFolder is not Root.MkdirAll, which follows a link that stays inside the root.
func (w *writer) makeFolder(name string) error {
	if w.folders[name] {
		return nil
	}
	if err := w.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	info, err := w.root.Lstat(name)
	switch {
	case err != nil:
		err = w.root.Mkdir(name, 0o777)
	case !info.IsDir():
		err = &fs.PathError{Op: "mkdir", Path: name, Err: errOccupied}
	}
	w.folders[name] = err == nil
	return err
}

func (w *writer) create(name string, contents io.Reader, permissions fs.FileMode) error {
	if err := w.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	return errors.Join(err, file.Close())
}

func (w *writer) link(name, target string) error {
	if err := w.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	return w.root.Symlink(target, name)
}

func (w *writer) copyAll(name, from string) error {
	return filepath.Walk(from, func(file string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return w.copyEntry(name+filepath.ToSlash(file[len(from):]), file, info)
	})
}

// copyEntry copies a file or a link.
func (w *writer) copyEntry(name, from string, info fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		source, err := os.Open(from)
		if err != nil {
			return err
		}
		defer source.Close()
		return w.create(name, source, info.Mode().Perm())
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return w.link(name, target)
	}
	return nil
}

// lstatBelow is Lstat as git sees it: what lies behind a link is not in the working tree.
func lstatBelow(root, name string) (fs.FileInfo, error) {
	if parent := path.Dir(name); parent != "." {
		info, err := lstatBelow(root, parent)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
		}
	}
	return os.Lstat(filepath.Join(root, name))
}
