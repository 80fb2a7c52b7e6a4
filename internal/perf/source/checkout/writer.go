package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

// errOccupied says that a file or link stands in place of a folder.
var errOccupied = fmt.Errorf("a file or link is in the way: %w", fs.ErrExist)

// errNoPrivilege is Windows' ERROR_PRIVILEGE_NOT_HELD, which is not an [fs.ErrPermission].
const errNoPrivilege = syscall.Errno(1314)

// symlink is a variable so that a test can refuse as Windows does.
var symlink = (*os.Root).Symlink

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
	err := symlink(w.root, target, name)
	if errors.Is(err, errNoPrivilege) {
		return fmt.Errorf("%s is a link, and Windows makes those only in Developer Mode or for an administrator: %w", name, err)
	}
	return err
}

func (w *writer) copyFile(name, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil || info.IsDir() { // a junction on Windows
		return err
	}
	return w.create(name, source, info.Mode().Perm())
}

// unlinkParents turns each link above a path into a real folder of links to what it held.
// The path can then be changed with no effect on the link's target.
func (w *writer) unlinkParents(name string) error {
	parent := path.Dir(name)
	if parent == "." {
		return nil
	}
	if err := w.unlinkParents(parent); err != nil {
		return err
	}
	if info, err := w.root.Lstat(parent); err != nil || !isLink(info) {
		return nil
	}
	target := realPath(filepath.Join(w.root.Name(), parent))
	children, _ := os.ReadDir(target) // none if the link dangles, or leads to a file
	if err := w.root.Remove(parent); err != nil {
		return err
	}
	for _, child := range children {
		if err := w.link(path.Join(parent, child.Name()), filepath.Join(target, child.Name())); err != nil {
			return err
		}
	}
	return nil
}
