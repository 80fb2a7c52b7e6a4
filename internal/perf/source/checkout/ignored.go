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
)

// An allowance is how much may still be copied of one ignored file or folder, besides its Go files.
type allowance struct {
	files int
	bytes int64
}

// quickToCopy takes some tenths of a second.
var quickToCopy = allowance{files: 2000, bytes: 32 << 20}

func (c *copier) addIgnored(ctx context.Context, r *Repository, at string) error {
	names, err := r.ignored(ctx)
	if err != nil {
		return err
	}
	for _, ignored := range names {
		name := path.Join(at, ignored)
		if _, err := c.root.Lstat(name); err == nil { // the revision has its own, or it came with its folder
			continue
		}
		left := quickToCopy
		if err := c.copyOrLink(ctx, name, filepath.Join(r.Root, ignored), &left); err != nil {
			return fmt.Errorf("the ignored %s: %w", name, err)
		}
		if _, err := c.root.Lstat(name); err == nil {
			c.tree.Ignored = append(c.tree.Ignored, name)
		}
	}
	return nil
}

// copyOrLink copies what is small, since go:embed refuses links, and links to the rest.
// It copies Go files at any size, or go generate would rewrite the user's.
func (c *copier) copyOrLink(ctx context.Context, name, from string, left *allowance) error {
	info, err := os.Lstat(from)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil, c.isOwnOutput(from):
	case info.Name() == ".git" && !info.IsDir(): // a linked worktree's, which leads to the user's .git
	case left == nil, isLink(info), isGoFile(from, info.Mode()), c.take(from, left):
		err = c.copyIgnored(ctx, name, from, info, nil)
	case holdsGoFiles(from):
		err = c.copyIgnored(ctx, name, from, info, left)
	default:
		err = c.link(name, from)
	}
	// Most ignored files are of no use to a build, so one that cannot be had is left out.
	for _, harmless := range []error{fs.ErrNotExist, fs.ErrPermission, errOccupied, errNoPrivilege} {
		if errors.Is(err, harmless) {
			return nil
		}
	}
	return err
}

// copyIgnored copies a file, a link or a folder. With no allowance, all of the folder is copied.
func (c *copier) copyIgnored(ctx context.Context, name, from string, info fs.FileInfo, left *allowance) error {
	if !info.IsDir() {
		return c.copyEntry(name, from, info.Mode())
	}
	children, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := c.makeFolder(name); err != nil {
		return err
	}
	for _, child := range children {
		if err := c.copyOrLink(ctx, path.Join(name, child.Name()), filepath.Join(from, child.Name()), left); err != nil {
			return err
		}
	}
	return nil
}

// take subtracts a file or folder from an allowance, if it fits.
func (c *copier) take(from string, left *allowance) (fits bool) {
	after := *left
	fits = true
	_ = filepath.Walk(from, func(file string, info fs.FileInfo, err error) error {
		if err != nil {
			return nil
		}
		if info.IsDir() && c.isOwnOutput(file) {
			return fs.SkipDir
		}
		after.files--
		after.bytes -= info.Size()
		if fits = after.files >= 0 && after.bytes >= 0; !fits {
			return fs.SkipAll
		}
		return nil
	})
	if fits {
		*left = after
	}
	return fits
}

func isGoFile(file string, mode fs.FileMode) bool {
	return mode.IsRegular() && filepath.Ext(file) == ".go"
}

func holdsGoFiles(folder string) (holds bool) {
	_ = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && isForeign(entry.Name()):
			return fs.SkipDir
		case isGoFile(file, entry.Type()):
			holds = true
			return fs.SkipAll
		}
		return nil
	})
	return holds
}

// isForeign reports whether a folder is one that ./... passes over, or that holds downloads.
// Those can have a hundred thousand files, and nothing generates code there.
func isForeign(name string) bool {
	isDownloadedModule := strings.Contains(name, "@v")
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata" || name == "node_modules" || isDownloadedModule
}
