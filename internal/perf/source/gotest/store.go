package gotest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// maxStoredBytes holds twenty layouts of a large library, so that each is linked only once.
const maxStoredBytes = 500 << 20

// A Store is the folder for one side's binaries. It keeps them within a limit, however many packages there are.
type Store struct {
	folder string
	// temporary is the benchmarks' TMPDIR.
	temporary string

	mu      sync.Mutex
	folders int
	kept    []storedBinary // the oldest first
}

type storedBinary struct {
	pkg  *Package
	path string
	size int64
}

// NewStore keeps binaries below a folder, and gives the benchmarks another for their temporary files.
func NewStore(folder, temporary string) (*Store, error) {
	return &Store{folder: folder, temporary: temporary}, os.MkdirAll(folder, 0o777)
}

func (s *Store) temporaryEnv() []string {
	return []string{"TMPDIR=" + s.temporary, "TMP=" + s.temporary, "GOTMPDIR=" + s.temporary}
}

func (s *Store) newFolder() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders++
	folder := filepath.Join(s.folder, fmt.Sprint(s.folders))
	return folder, os.Mkdir(folder, 0o777)
}

// add takes in a new binary, and makes room by deleting other packages' binaries.
// Failing that, it deletes the package's newest: layouts take turns, so that one is needed last.
func (s *Store) add(pkg *Package, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	total := info.Size()
	for _, binary := range s.kept {
		total += binary.size
	}
	for total > maxStoredBytes && len(s.kept) > 0 {
		i := slices.IndexFunc(s.kept, func(binary storedBinary) bool { return binary.pkg != pkg })
		if i < 0 {
			i = len(s.kept) - 1
		}
		// Windows keeps a binary that is running, until the scratch folder goes.
		if err := os.Remove(s.kept[i].path); err != nil && !errors.Is(err, os.ErrPermission) {
			return err
		}
		total -= s.kept[i].size
		s.kept = slices.Delete(s.kept, i, i+1)
	}
	s.kept = append(s.kept, storedBinary{pkg, path, info.Size()})
	return nil
}

func (s *Store) has(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.kept, func(binary storedBinary) bool { return binary.path == path })
}
