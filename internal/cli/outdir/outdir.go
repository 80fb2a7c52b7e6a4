// Package outdir gives a command somewhere to write without losing earlier work.
package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A Dir is a folder that was found to be writable.
type Dir string

// Prepare creates the folder at path, or if path is empty a new one under
// results/local, named for the label and the time. It fails if the folder cannot
// be written or already has one of the files.
func Prepare(path, label string, files ...string) (Dir, error) {
	var err error
	if path == "" {
		path, err = fresh(filepath.Join("results", "local", label+"-"+time.Now().Format("20060102-150405")))
	} else {
		err = os.MkdirAll(path, 0o777)
	}
	var probe string
	if err == nil {
		probe, err = os.MkdirTemp(path, ".probe")
	}
	if err != nil {
		return "", fmt.Errorf("cannot write to the folder %s: %w", path, err)
	}
	for _, file := range files {
		if _, statErr := os.Lstat(filepath.Join(path, file)); statErr == nil && err == nil {
			err = fmt.Errorf("%s already exists and will not be overwritten; give another -out folder", filepath.Join(path, file))
		}
	}
	return Dir(path), errors.Join(err, os.Remove(probe))
}

func fresh(stem string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return stem, err
	}
	for path, attempt := stem, 2; ; path, attempt = fmt.Sprintf("%s-%d", stem, attempt), attempt+1 {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

// Path returns the path of a file in the folder.
func (d Dir) Path(file string) string { return filepath.Join(string(d), file) }

// Create creates a file that must not exist, and any folder that it is in.
func (d Dir) Create(file string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(d.Path(file)), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(d.Path(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// Write writes a file that must not exist.
func (d Dir) Write(file string, contents []byte) error {
	f, err := d.Create(file)
	if err != nil {
		return err
	}
	_, err = f.Write(contents)
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(f.Name()) // a part of a file would later be blamed for not being whole
	}
	return err
}
