package gotest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Fingerprint is the same for two builds that would do the same.
type Fingerprint [sha256.Size]byte

// Fingerprint covers the package's test binary and its testdata. The binary names
// its source files, so only trees whose paths are equally long can match.
func (p *Package) Fingerprint(ctx context.Context) (Fingerprint, error) {
	path, err := p.Binary(ctx, 0)
	if err != nil {
		return Fingerprint{}, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return Fingerprint{}, err
	}
	hash := sha256.New()
	hash.Write(bytes.ReplaceAll(binary, []byte(filepath.ToSlash(p.Builder.scratch)), nil))
	testdata := os.DirFS(filepath.Join(p.Dir, "testdata"))
	err = fs.WalkDir(testdata, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, _ := fs.ReadFile(testdata, name) // a link may lead nowhere
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(contents))
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Fingerprint(hash.Sum(nil)), err
}
