package checkout

import (
	"cmp"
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

// The modes that git gives to what is not a file.
const (
	folderMode    = "040000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// An entry is a path of git's index.
type entry struct {
	mode, hash, stage, name string
	// Git does not look at the files of these. A sparse checkout marks what it leaves out with skipWorktree.
	skipWorktree, assumeUnchanged bool
}

// index lists the entries at or below some paths, or all. A path in conflict has one for each side.
func (r *Repository) index(ctx context.Context, names ...string) ([]entry, error) {
	records, err := r.records(ctx, "ls-files", append([]string{"--stage", "-v", "--"}, names...)...)
	entries := make([]entry, len(records))
	for i, record := range records {
		description, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(description)
		tag := fields[0]
		entries[i] = entry{
			mode: fields[1], hash: fields[2], stage: fields[3], name: name,
			skipWorktree:    strings.EqualFold(tag, "S"),
			assumeUnchanged: tag == strings.ToLower(tag),
		}
	}
	return entries, r.explainPartial(ctx, err)
}

func (r *Repository) addToIndex(ctx context.Context, entries []entry) error {
	var records []string
	for _, e := range entries {
		records = append(records, fmt.Sprintf("%s %s %s\t%s", e.mode, e.hash, e.stage, e.name))
	}
	_, err := r.gitWithInput(ctx, records, "update-index", "-z", "--index-info")
	return err
}

// fillIndex gives a copy's empty index the files of a commit, or those that are staged.
func (r *Repository) fillIndex(ctx context.Context, out *Repository, revision Revision) error {
	if !revision.isIndex {
		_, err := out.git(ctx, "read-tree", revision.Hash)
		return r.explainPartial(ctx, err)
	}
	entries, indexErr := r.index(ctx)
	// What git add -N has announced is not staged, though the index has an empty file for it.
	announced, diffErr := r.records(ctx, "diff-files", "--name-only", "--diff-filter=A")
	if err := cmp.Or(indexErr, diffErr); err != nil {
		return err
	}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.stage != "0" }); i >= 0 {
		return fmt.Errorf("%s has a conflict, so no version of it is staged", entries[i].name)
	}
	return out.addToIndex(ctx, slices.DeleteFunc(entries, func(e entry) bool { return slices.Contains(announced, e.name) }))
}

// isLeftOut reports whether a sparse checkout has left an entry out of the working tree.
func (r *Repository) isLeftOut(e entry) bool {
	if !e.skipWorktree {
		return false
	}
	_, err := r.lstat(e.name)
	return errors.Is(err, fs.ErrNotExist)
}

// untracked lists the paths that git neither tracks nor ignores. A repository inside this one is one path.
func (r *Repository) untracked(ctx context.Context, options ...string) ([]string, error) {
	names, err := r.records(ctx, "ls-files", append([]string{"--others", "--exclude-standard"}, options...)...)
	for i, name := range names {
		names[i] = path.Clean(name)
	}
	return names, r.explainPartial(ctx, err)
}

// ignored lists the ignored paths. A folder that holds nothing else is listed too, before any of its contents.
func (r *Repository) ignored(ctx context.Context) ([]string, error) {
	return r.untracked(ctx, "--ignored", "--directory")
}

// lstat sees the working tree as git does: what lies behind a link is not in it, and gives errOccupied.
func (r *Repository) lstat(name string) (fs.FileInfo, error) {
	if parent := path.Dir(name); parent != "." {
		info, err := r.lstat(parent)
		if err != nil {
			return nil, err
		}
		if info.Mode().IsRegular() || isLink(info) {
			return nil, &fs.PathError{Op: "lstat", Path: name, Err: errOccupied}
		}
	}
	return os.Lstat(filepath.Join(r.Root, name))
}

// gitPath returns where the repository keeps one of git's own files, such as "index".
func (r *Repository) gitPath(ctx context.Context, name string) (string, error) {
	output, err := r.git(ctx, "rev-parse", "--git-path", name)
	return r.absolute(strings.TrimSuffix(output, "\n")), err
}

func (r *Repository) absolute(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(r.Root, file)
}
