package side

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/gotest"
)

// Path returns where the side has a file, named by its slash path from the root.
func (s *Side) Path(file string) string { return filepath.Join(s.Tree.Root, filepath.FromSlash(file)) }

// Locate returns the slash path from the root of a file that a benchmark has read, if that is the side's own.
func (s *Side) Locate(path string) (file string, inside bool) {
	if file, inside = s.Tree.Relative(path); inside {
		return file, true
	}
	resolved, _ := filepath.EvalSymlinks(path) // a link outside may lead back in
	return s.Tree.Relative(resolved)
}

// A Fingerprint is the same for two things that are alike.
type Fingerprint [sha256.Size]byte

// FingerprintOf covers a listed benchmark's test binary, and the files that it or one before it read. What a program or C code reads
// cannot be seen, so then it covers the revision. The binary names its source files, so only sides whose folders are equally long can match.
func (s *Side) FingerprintOf(ctx context.Context, b *gotest.Benchmark) (Fingerprint, error) {
	binary, err := s.binaryFingerprint(ctx, b.Package)
	hash := sha256.New()
	hash.Write(binary[:])
	files := map[string]bool{}
	readsUnseen := b.Package.UsesCgo
	for _, earlier := range s.Benchmarks[:slices.Index(s.Benchmarks, b)+1] {
		if earlier.Package != b.Package {
			continue
		}
		for _, read := range earlier.Reads {
			readsUnseen = readsUnseen || read.Program
			if file, inside := s.Locate(read.Path); inside {
				files[file] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%q %x\n", file, s.fileFingerprint(file))
	}
	if readsUnseen {
		fmt.Fprint(hash, s.Revision.Hash)
	}
	return Fingerprint(hash.Sum(nil)), err
}

func (s *Side) binaryFingerprint(ctx context.Context, p *gotest.Package) (Fingerprint, error) {
	if known, found := s.fingerprints[p]; found {
		return known, nil
	}
	path, err := p.Binary(ctx, 0)
	if err != nil {
		return Fingerprint{}, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return Fingerprint{}, err
	}
	s.fingerprints[p] = sha256.Sum256(bytes.ReplaceAll(binary, []byte(filepath.ToSlash(s.folder)), nil))
	return s.fingerprints[p], nil
}

// fileFingerprint is the same for two files with the same contents, two folders with the same names in them, or two that are missing.
func (s *Side) fileFingerprint(file string) Fingerprint {
	hash := sha256.New()
	switch info, err := os.Stat(s.Path(file)); {
	case err != nil:
	case info.IsDir():
		entries, _ := os.ReadDir(s.Path(file))
		for _, entry := range entries {
			fmt.Fprintf(hash, "%q", entry.Name())
		}
		fmt.Fprint(hash, "folder")
	case info.Mode().IsRegular():
		if opened, err := os.Open(s.Path(file)); err == nil {
			_, err = io.Copy(hash, opened)
			fmt.Fprint(hash, "file", err, opened.Close())
		}
	}
	return Fingerprint(hash.Sum(nil))
}

// Differs reports whether what the new side has at an absolute path differs on the old side.
func Differs(sides [2]*Side, path string) (file string, differs bool) {
	file, inside := sides[1].Locate(path)
	return file, inside && sides[0].fileFingerprint(file) != sides[1].fileFingerprint(file)
}
