package checkout

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

func isLink(info fs.FileInfo) bool { return info.Mode().Type() == fs.ModeSymlink }

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// realPath makes a path absolute, and resolves its links if it exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// relativeTo returns the slash path from a folder to an absolute path, which need not exist.
// It follows the links that lead into the folder, such as /tmp on macOS, and none inside it.
func relativeTo(folder, path string) (slashPath string, inside bool) {
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative), true
	}
	if !filepath.IsAbs(path) {
		return "", false
	}
	folder = realPath(folder)
	path = filepath.Clean(path)
	var prefixes []string
	for prefix := path; prefix != filepath.Dir(prefix); prefix = filepath.Dir(prefix) {
		prefixes = append(prefixes, prefix)
	}
	for _, prefix := range slices.Backward(prefixes) {
		if resolved := realPath(prefix); isWithin(resolved, folder) {
			return relativeTo(folder, resolved+path[len(prefix):])
		}
	}
	return "", false
}

// linkDestination returns the absolute path that a link's target names.
func linkDestination(link, target string) string {
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(link), target)
}

// isScratch reports whether a path is in a folder that [process.Scratch] made, for this run or another.
// A repository holds those only if the temporary folder is in it.
func isScratch(path, root, temporary string) bool {
	return isWithin(temporary, root) && strings.HasPrefix(path, filepath.Join(temporary, "algolab-"))
}
