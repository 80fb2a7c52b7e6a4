package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree is source files that can be built and run.
type Tree struct {
	// Root is the copy of the repository's root, and Dir that of the user's folder.
	Root, Dir string

	// original is the repository's root, and surroundings what stands for the file system's.
	// Both are empty for files that are used in place.
	original, surroundings string
}

// InPlace returns the user's own files, at a folder that need not be in a repository.
func InPlace(dir string) *Tree { return &Tree{Root: dir, Dir: dir} }

// Copy makes a copy of a revision somewhere below a new folder.
//
// A module may reach outside its repository, by a relative replace or a go.work
// above it. So the copy stands among links to all that surrounds the repository.
// Ignored files are in no revision, and a build may need them, so every copy gets today's.
func (r *Repository) Copy(ctx context.Context, revision Revision, folder string) (*Tree, error) {
	t := &Tree{original: r.Root, surroundings: filepath.Join(folder, "root")}
	t.Root = t.Translate(r.Root)
	t.Dir = filepath.Join(t.Root, r.Folder)
	if err := os.MkdirAll(filepath.Dir(t.Root), 0o777); err != nil {
		return nil, err
	}
	if err := os.Mkdir(t.Root, 0o777); err != nil {
		return nil, err
	}
	w, err := openWriter(t.Root)
	if err != nil {
		return nil, err
	}
	defer w.root.Close()
	if err := r.copyRevision(ctx, revision, w, ".", filepath.Join(folder, "index")); err != nil {
		return nil, fmt.Errorf("cannot copy %v: %w", revision, err)
	}
	if err := r.addIgnored(ctx, w); err != nil {
		return nil, fmt.Errorf("cannot copy the ignored files: %w", err)
	}
	if err := w.makeFolder(path.Clean(filepath.ToSlash(r.Folder))); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return t, t.linkSurroundings()
}

// Translate returns where the tree has what the user has at an absolute path.
func (t *Tree) Translate(path string) string {
	if t.surroundings == "" {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return filepath.Join(t.surroundings, path[len(filepath.VolumeName(path)):])
}

// Escapes reports whether a folder is really in the user's repository, and so not of the tree's revision.
func (t *Tree) Escapes(dir string) bool {
	resolved, err := filepath.EvalSymlinks(dir)
	if t.original == "" || err != nil || isWithin(dir, t.Root) {
		return false
	}
	return isWithin(resolved, t.original)
}

// Surrounds reports whether a folder is one that the tree only links to, outside the repository.
func (t *Tree) Surrounds(dir string) bool {
	return t.original != "" && isWithin(dir, t.surroundings) && !isWithin(dir, t.Root)
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// linkSurroundings is content with what it can do: a link that is missing and needed fails the build, with a message.
func (t *Tree) linkSurroundings() error {
	w, err := openWriter(t.surroundings)
	if err != nil {
		return err
	}
	defer w.root.Close()
	for inner := t.original; filepath.Dir(inner) != inner; inner = filepath.Dir(inner) {
		outer := filepath.Dir(inner)
		entries, _ := os.ReadDir(outer)
		mirrored := "." + filepath.ToSlash(t.Translate(outer)[len(t.surroundings):])
		for _, entry := range entries {
			_ = w.link(path.Join(mirrored, entry.Name()), filepath.Join(outer, entry.Name()))
		}
	}
	return nil
}

// copyRevision fills the empty folder at a path of the copy.
func (r *Repository) copyRevision(ctx context.Context, revision Revision, w *writer, at, index string) error {
	// Git follows a link in its prefix, and none below it.
	if err := w.makeFolder(at); err != nil {
		return err
	}
	if revision.IsWorkingTree() {
		return r.copyWorkingTree(ctx, w, at)
	}
	root := filepath.Join(w.root.Name(), at)
	// git archive would leave out what is marked export-ignore, which testdata often is.
	privateIndex := []string{"GIT_INDEX_FILE=" + index}
	for _, args := range [][]string{{"read-tree", revision.Hash}, {"checkout-index", "--all", "--prefix=" + root + "/"}} {
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
		if _, err := r.git(ctx, privateIndex, append(settings, args...)...); err != nil {
			return err
		}
	}
	entries, err := r.paths(ctx, privateIndex, "ls-files", "--stage")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		description, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(description)
		const submoduleMode = "160000"
		if fields[0] == submoduleMode {
			err = errors.Join(err, r.copySubmodule(ctx, name, Revision{Hash: fields[1]}, w, at, index))
		}
	}
	return err
}

// copySubmodule leaves empty one that the user has not checked out, as git does.
func (r *Repository) copySubmodule(ctx context.Context, name string, revision Revision, w *writer, at, index string) error {
	if _, err := lstatBelow(r.Root, path.Join(name, ".git")); err != nil {
		return nil
	}
	submodule := &Repository{Root: filepath.Join(r.Root, name)}
	return submodule.copyRevision(ctx, revision, w, path.Join(at, name), index)
}

func (r *Repository) copyWorkingTree(ctx context.Context, w *writer, at string) error {
	names, err := r.paths(ctx, nil, "ls-files", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	// A path in conflict is listed once for each side.
	for _, name := range slices.Compact(names) {
		info, err := lstatBelow(r.Root, path.Clean(name))
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil: // tracked, but deleted
			continue
		case info.IsDir():
			err = r.copySubmodule(ctx, name, Revision{}, w, at, "")
		default:
			err = w.copyEntry(path.Join(at, name), filepath.Join(r.Root, name), info)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addIgnored copies what is small, since go:embed refuses links, and links to the rest.
func (r *Repository) addIgnored(ctx context.Context, w *writer) error {
	names, err := r.paths(ctx, nil, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	for _, name := range names {
		name = path.Clean(name)
		from := filepath.Join(r.Root, name)
		if _, err := w.root.Lstat(name); err == nil { // the revision has its own
			continue
		}
		if isSmall(from) {
			err = w.copyAll(name, from)
		} else {
			err = w.link(name, from)
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}
