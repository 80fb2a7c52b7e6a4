package side

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/source/gotest"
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

// Fingerprints has one for each listed benchmark. It covers the test binary, and the files that the benchmark or one before it read.
// What a program or C code reads cannot be seen, so then it covers the revision.
// The binary names its source files, so only sides whose folders are equally long can match.
func (s *Side) Fingerprints(ctx context.Context) (map[*gotest.Benchmark]Fingerprint, error) {
	all := map[*gotest.Benchmark]Fingerprint{}
	inputsOf := map[*gotest.Package]*inputs{}
	for _, b := range s.Benchmarks {
		if inputsOf[b.Package] == nil {
			shared, err := s.packageInputs(ctx, b.Package)
			if err != nil {
				return nil, err
			}
			inputsOf[b.Package] = shared
		}
		inputsOf[b.Package].add(b.Reads)
		all[b] = Fingerprint(inputsOf[b.Package].hash.Sum(nil))
	}
	return all, nil
}

// inputs sums up what a package's benchmarks have run and read so far.
type inputs struct {
	side *Side
	hash hash.Hash
	seen map[string]bool
}

// packageInputs returns those that all the benchmarks of a package have.
func (s *Side) packageInputs(ctx context.Context, p *gotest.Package) (*inputs, error) {
	built, err := p.Binary(ctx, 0)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	in := &inputs{s, sha256.New(), map[string]bool{}}
	in.hash.Write(bytes.ReplaceAll(binary, []byte(filepath.ToSlash(s.folder)), nil))
	if p.UsesCgo {
		fmt.Fprint(in.hash, s.Revision.Hash)
	}
	// One that skips itself may have loaded a file for the others.
	for _, skip := range s.Skips {
		if skip.Package == p.ImportPath {
			in.add(s.Reads[gotest.FunctionOf(skip.Name)])
		}
	}
	return in, nil
}

func (in *inputs) add(reads []gotest.Read) {
	if slices.ContainsFunc(reads, func(read gotest.Read) bool { return read.Program }) {
		fmt.Fprint(in.hash, in.side.Revision.Hash)
	}
	var files []string
	for _, read := range reads {
		files = append(files, in.side.filesBehind(read.Path)...)
	}
	slices.Sort(files)
	for _, file := range files {
		if !in.seen[file] {
			in.seen[file] = true
			fmt.Fprintf(in.hash, "%q %x\n", file, in.side.fileFingerprint(file))
		}
	}
}

// filesBehind returns what a read of an absolute path stands for, among the side's own files.
// A listing runs few iterations, and later ones may go on to a folder's other files.
func (s *Side) filesBehind(read string) []string {
	file, inside := s.Locate(read)
	if !inside {
		return nil
	}
	files := []string{file}
	entries, _ := os.ReadDir(s.Path(file))
	for _, entry := range entries {
		files = append(files, path.Join(file, entry.Name()))
	}
	return files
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

// Differing returns the files that differ between the sides, of what the new one has at an absolute path: a file, or a folder and its entries.
func Differing(sides [2]*Side, path string) []string {
	return slices.DeleteFunc(sides[1].filesBehind(path), func(file string) bool {
		return sides[0].fileFingerprint(file) == sides[1].fileFingerprint(file)
	})
}
