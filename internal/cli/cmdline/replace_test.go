package cmdline

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReplacingKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := os.WriteFile(file, []byte("a longer old report"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(file, link); err != nil {
		t.Fatal(err)
	}
	if err := WriteOutput(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	contents, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	entries, _ := os.ReadDir(dir)
	if string(contents) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("the file holds %q, with mode %v, in a folder of %v", contents, info.Mode(), entries)
	}
}
