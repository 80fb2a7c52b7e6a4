package process

import (
	"os"
	"path/filepath"
	"sync"
)

// Scratch makes a temporary folder, with the label in its name, and returns its
// absolute path. Calling remove removes it. On Unix so does the end of this
// process, even by SIGKILL.
func Scratch(label string) (dir string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", nil, err
	}
	dir, err = os.MkdirTemp(parent, "algolab-"+label+"-")
	if err != nil {
		return "", nil, err
	}
	remove, err = remover(dir)
	if err != nil {
		os.Remove(dir)
		return "", nil, err
	}
	return dir, sync.OnceFunc(remove), nil
}
