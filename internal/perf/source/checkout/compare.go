package checkout

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Digest is the same for two files that a program cannot tell apart.
type Digest [sha256.Size]byte

// Digests has one for each file and link of a tree, by slash path from its root.
type Digests map[string]Digest

// Digests reads the whole tree as it is now, with what a command has generated in it. It follows no link.
func (t *Tree) Digests() (Digests, error) {
	digests := Digests{}
	err := fs.WalkDir(os.DirFS(t.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			digests[name], err = digestOf(filepath.Join(t.Root, name))
		}
		return err
	})
	return digests, err
}

// Differing returns the sorted paths that only one tree has, or that differ.
func (d Digests) Differing(other Digests) []string {
	all := maps.Clone(d)
	maps.Copy(all, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return d[name] == other[name] })
}

func digestOf(path string) (Digest, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Digest{}, err
	}
	if isLink(info) {
		target, err := os.Readlink(path)
		return sha256.Sum256([]byte("a link to " + target)), err
	}
	file, err := os.Open(path)
	if err != nil {
		return Digest{}, err
	}
	defer file.Close()
	hash := sha256.New()
	fmt.Fprintln(hash, "executable:", info.Mode()&0o100 != 0)
	_, err = io.Copy(hash, file)
	return Digest(hash.Sum(nil)), err
}

func sameContents(a, b string) bool {
	if !isRegular(a) || !isRegular(b) {
		return false
	}
	first, firstErr := digestOf(a)
	second, secondErr := digestOf(b)
	return first == second && firstErr == nil && secondErr == nil
}
