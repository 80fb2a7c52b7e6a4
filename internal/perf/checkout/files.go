package checkout

import (
	"errors"
	"io"
	"io/fs"
	"os"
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

func copyAll(from, to string) error {
	return filepath.Walk(from, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return copyEntry(path, to+path[len(from):], info)
	})
}

// copyEntry copies a file or a link, and makes the folders above it.
func copyEntry(from, to string, info fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		return copyFile(from, to, info.Mode().Perm())
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return link(target, to)
	}
	return nil
}

func copyFile(from, to string, permissions fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

func link(target, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.Symlink(target, path)
}
