package process

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

// Scratch makes a temporary folder, named for the label, and returns its absolute path.
// That is the same in every run unless it is in use, so that Go's build cache knows what is built there.
// Calling remove removes it. On Unix so does the end of this process, even by SIGKILL.
func Scratch(label string) (dir string, remove func(), err error) {
	parent, err := realTempDir()
	if err != nil {
		return "", nil, err
	}
	dir = filepath.Join(parent, "algolab-"+label)
	if err = os.Mkdir(dir, 0o700); errors.Is(err, fs.ErrExist) {
		dir, err = os.MkdirTemp(parent, "algolab-"+label+"-")
	}
	if err != nil {
		return "", nil, err
	}
	return removable(dir)
}

// realTempDir has no link in it, as that of macOS has, so that a program run there reports the same paths as ours.
func realTempDir() (string, error) {
	path, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// maxTempDir leaves a socket in b.TempDir the room that it has under go test, within the limit of about 104 bytes.
const maxTempDir = 24

// TempDir makes a folder to be another program's TMPDIR, with a path that is hardly longer than the usual one.
// It is removed as that of [Scratch] is.
func TempDir() (dir string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", nil, err
	}
	if len(parent) > maxTempDir && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	if dir, err = os.MkdirTemp(parent, ""); err != nil {
		return "", nil, err
	}
	return removable(dir)
}

func removable(dir string) (string, func(), error) {
	remove, err := remover(dir)
	if err != nil {
		os.Remove(dir)
		return "", nil, err
	}
	return dir, sync.OnceFunc(remove), nil
}
