package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	codeBlock    = regexp.MustCompile("(?s)```.*?```")
	relativeLink = regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
)

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	pages, _ := filepath.Glob("../docs/*.md")
	for _, path := range append(pages, "../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, string(text)) })
	}
}

// TestDocExamples runs the console blocks of each page in one new folder, or at the
// root for go commands. What follows a "$ " line must be its output, with … for any
// text. Long commands stand in sh blocks, which are not run.
func TestDocExamples(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash on PATH")
	}
	watchSources(t)
	eachPage(t, func(t *testing.T, _, text string) {
		t.Parallel()
		dir := t.TempDir()
		for _, block := range consoleBlock.FindAllStringSubmatch(text, -1) {
			for _, example := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				line, want, _ := strings.Cut(example, "\n")
				cmd := exec.Command("bash", "-o", "pipefail", "-c", line)
				if cmd.Dir = dir; strings.HasPrefix(line, "go ") || strings.HasPrefix(line, "scripts/") {
					cmd.Dir = ".."
				}
				got, err := cmd.CombinedOutput()
				pattern := `(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", ".*") + `$`
				if err != nil || !regexp.MustCompile(pattern).MatchString(strings.TrimSpace(string(got))) {
					t.Errorf("$ %s\n%v\ngot:\n%s\nwant:\n%s", line, err, got, want)
				}
			}
		}
	})
}

func TestDocLinks(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, link := range relativeLink.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Error(err)
			}
		}
	})
}
