package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is how many links one path may lead through, as on Linux.
const maxLinks = 40

// ReadFile returns a revision's file at a slash path from the root, through links and submodules.
// The error wraps [fs.ErrNotExist] if the revision has no such file.
func (r *Repository) ReadFile(ctx context.Context, rev Revision, path string) ([]byte, error) {
	if !filepath.IsLocal(path) {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	}
	var contents []byte
	var err error
	if rev.IsWorkingTree() {
		contents, err = r.readWorkingFile(ctx, path)
	} else {
		contents, err = r.readCommitted(ctx, rev, path, maxLinks)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s in %v: %w", path, rev, err)
	}
	return contents, nil
}

func (r *Repository) readWorkingFile(ctx context.Context, name string) ([]byte, error) {
	contents, err := os.ReadFile(filepath.Join(r.Root, name))
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return contents, err
	}
	entries, err := r.index(ctx, name)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 || entries[0].name != path.Clean(name) || !r.isLeftOut(entries[0]) {
		return nil, fs.ErrNotExist
	}
	if entries[0].mode == linkMode {
		target, err := r.readLink(ctx, entries[0])
		if err != nil {
			return nil, err
		}
		return os.ReadFile(target)
	}
	return r.readBlob(ctx, entries[0])
}

func (r *Repository) readCommitted(ctx context.Context, revision Revision, name string, linksLeft int) ([]byte, error) {
	name = path.Clean(name)
	e, err := r.lookUp(ctx, revision, name)
	if err != nil {
		return nil, err
	}
	rest := strings.TrimPrefix(name, e.name)
	switch {
	case e.mode == linkMode && linksLeft == 0:
		return nil, syscall.ELOOP
	case e.mode == linkMode:
		target, err := r.readLink(ctx, e)
		if err != nil {
			return nil, err
		}
		if inner, inside := relativeTo(r.Root, target+rest); inside {
			return r.readCommitted(ctx, revision, inner, linksLeft-1)
		}
		return os.ReadFile(target + rest)
	case e.mode == submoduleMode && rest != "":
		submodule, err := r.submoduleAt(ctx, revision, e)
		if err != nil {
			return nil, err
		}
		if submodule == nil {
			return nil, fs.ErrNotExist
		}
		return submodule.readCommitted(ctx, Revision{Hash: e.hash}, rest[1:], linksLeft)
	case rest != "":
		return nil, fs.ErrNotExist
	case e.mode == folderMode || e.mode == submoduleMode:
		return nil, syscall.EISDIR
	}
	return r.readBlob(ctx, e)
}

// lookUp returns what a commit has at a path, or else at the nearest path above it.
func (r *Repository) lookUp(ctx context.Context, revision Revision, name string) (entry, error) {
	args := []string{"-t", revision.Hash, "--"}
	for above := name; above != "."; above = path.Dir(above) {
		args = append(args, above)
	}
	records, err := r.records(ctx, "ls-tree", args...)
	if err != nil {
		return entry{}, r.explainPartial(ctx, err)
	}
	var nearest entry
	for _, record := range records {
		description, listed, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(description); strings.HasPrefix(name+"/", listed+"/") {
			nearest = entry{mode: fields[0], hash: fields[2], name: listed}
		}
	}
	if nearest.name == "" {
		return entry{}, fs.ErrNotExist
	}
	return nearest, nil
}

// readBlob converts line endings and runs filters, as a checkout does.
func (r *Repository) readBlob(ctx context.Context, e entry) ([]byte, error) {
	contents, err := r.git(ctx, "cat-file", "--filters", "--path="+e.name, e.hash)
	return []byte(contents), r.explainPartial(ctx, err)
}

// readLink returns the absolute path that a tracked link names.
func (r *Repository) readLink(ctx context.Context, e entry) (string, error) {
	target, err := r.git(ctx, "cat-file", "blob", e.hash)
	return linkDestination(filepath.Join(r.Root, e.name), target), r.explainPartial(ctx, err)
}
