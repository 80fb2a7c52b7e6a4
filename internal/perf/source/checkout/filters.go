package checkout

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// matchWorkingTree gives a commit's copy the user's own bytes of each file that has not changed since.
// A checkout would give others where the user's files have other line endings, or a filter such as Git LFS has or has not run.
func (c *copier) matchWorkingTree(ctx context.Context, r *Repository, revision Revision, entries []entry, at string) error {
	if !r.hasWorkingTree() {
		return nil
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return e.mode == linkMode || e.mode == submoduleMode || sameContents(filepath.Join(r.Root, e.name), filepath.Join(c.tree.Root, at, e.name))
	})
	if len(entries) == 0 {
		return nil
	}
	changed, err := r.ChangedFiles(ctx, revision, Revision{})
	if err != nil {
		return err
	}
	sameAttributes := !slices.ContainsFunc(changed, func(name string) bool { return path.Base(name) == ".gitattributes" })
	for _, e := range entries {
		name, from := path.Join(at, e.name), filepath.Join(r.Root, e.name)
		if _, isChanged := slices.BinarySearch(changed, e.name); isChanged || !sameAttributes || !isRegular(from) {
			from = r.lfsObject(ctx, filepath.Join(c.tree.Root, name))
		}
		if from == "" {
			continue
		}
		if err := cmp.Or(c.root.Remove(name), c.copyFile(name, from)); err != nil {
			return err
		}
	}
	return nil
}

func isRegular(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode().IsRegular()
}

var lfsPointer = regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\r?\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\s`)

// maxPointerSize is set by the specification of Git LFS.
const maxPointerSize = 1024

// pointedTo returns the ID of the object that a Git LFS pointer stands for, or "" for any other file.
func pointedTo(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() >= maxPointerSize {
		return ""
	}
	contents, _ := os.ReadFile(file) // what cannot be read is no pointer to a benchmark either
	if match := lfsPointer.FindSubmatch(contents); match != nil {
		return string(match[1])
	}
	return ""
}

// IsPointer reports whether a file of a copy is a Git LFS pointer, whose contents have not been fetched.
func (t *Tree) IsPointer(slashPath string) bool {
	return t.original != "" && pointedTo(filepath.Join(t.Root, slashPath)) != ""
}

// lfsObject returns where the repository keeps the contents of a Git LFS pointer, or "".
func (r *Repository) lfsObject(ctx context.Context, pointer string) string {
	id := pointedTo(pointer)
	if id == "" {
		return ""
	}
	configured, _ := r.git(ctx, "config", "lfs.storage") // it is seldom set
	storage := cmp.Or(strings.TrimSpace(configured), "lfs")
	if gitDir, err := r.git(ctx, "rev-parse", "--git-common-dir"); err == nil && !filepath.IsAbs(storage) {
		storage = filepath.Join(r.absolute(strings.TrimSuffix(gitDir, "\n")), storage)
	}
	if object := filepath.Join(storage, "objects", id[:2], id[2:4], id); isRegular(object) {
		return object
	}
	return ""
}
