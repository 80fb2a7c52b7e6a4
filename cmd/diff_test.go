//go:build unix

package cmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCtrlCEndsADiffAndKeepsItsSamples(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds both sides")
	}
	repository, temporary, out := t.TempDir(), t.TempDir(), t.TempDir()
	for file, text := range map[string]string{
		"go.mod":    "module example.com/p\ngo 1.26\n",
		"p_test.go": "package p\nimport \"testing\"\nfunc BenchmarkIdle(b *testing.B) { for b.Loop() {} }\n",
	} {
		if err := os.WriteFile(filepath.Join(repository, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run(t, repository, "sh", "-c", "git init && git add . && git -c user.name=test -c user.email=test@example.com commit -m first")
	t.Chdir(repository)
	t.Setenv("TMPDIR", temporary)
	interruptAt(t, "round 2 ", func(string) {}, "lab", "diff", "-old", "HEAD", "-rounds", "9999", "-benchtime", "1ms", "-out", out)
	kept, err := os.ReadFile(filepath.Join(out, "new.txt"))
	if _, reportErr := os.Stat(filepath.Join(out, "report.html")); err != nil || reportErr != nil || !strings.Contains(string(kept), "\nBenchmarkIdle") {
		t.Errorf("%v, %v:\n%s", err, reportErr, kept)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
