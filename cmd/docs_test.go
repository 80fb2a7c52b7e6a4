package cmd_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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
	for _, path := range append(pages, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, string(text)) })
	}
}

// An example is a command of a console block, with the output that it must give.
type example struct{ command, output string }

// examplesIn reads "$ " as the start of a command, and ">" as its next line.
func examplesIn(page string) (examples []example) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if command, isNew := strings.CutPrefix(line, "$ "); isNew {
				examples = append(examples, example{command: command})
				continue
			}
			last := &examples[len(examples)-1]
			if more, continues := strings.CutPrefix(line, ">"); continues && last.output == "" {
				last.command += strings.TrimPrefix(more, " ")
			} else {
				last.output += line
			}
		}
	}
	return examples
}

// TestDocExamples runs the console blocks of each page in one new folder, or at the
// root for the go commands of a page that makes no module. In an output, … stands for any text. Long commands stand in sh blocks, which are not run.
func TestDocExamples(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash on PATH")
	}
	watchSources(t)
	buildCache := strings.TrimSpace(run(t, ".", "go", "env", "GOCACHE"))
	eachPage(t, func(t *testing.T, path, page string) {
		if testing.Short() || slices.Contains([]string{"your-own-code.md", "rivals.md"}, filepath.Base(path)) && !runsLongTests {
			t.Skip("its examples build many binaries")
		}
		t.Parallel()
		dir := t.TempDir()
		environment := append(os.Environ(), "XDG_CACHE_HOME="+t.TempDir(), "GOCACHE="+buildCache, "ALGOLAB="+checkout(t),
			"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
		for _, e := range examplesIn(page) {
			cmd := exec.Command("bash", "-o", "pipefail", "-c", e.command)
			cmd.Dir, cmd.Env = dir, environment
			if strings.HasPrefix(e.command, "go ") && !strings.Contains(page, "go mod init") || strings.HasPrefix(e.command, "scripts/") {
				cmd.Dir = ".."
			}
			got, err := cmd.CombinedOutput()
			pattern := `(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(e.output)), "…", ".*") + `$`
			if err != nil || !regexp.MustCompile(pattern).MatchString(strings.TrimSpace(string(got))) {
				t.Errorf("$ %s%v\ngot:\n%s\nwant:\n%s", e.command, err, got, e.output)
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

func checkout(t *testing.T) string {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// The page's two blocks of Go go into an overlay, so that the checkout stays as it is.
func TestAnImplementationAddedAsThePageSaysPassesTheTests(t *testing.T) {
	if !runsLongTests {
		t.Skip("it runs the solvers' tests again")
	}
	t.Parallel()
	root, dir := checkout(t), t.TempDir()
	page, pageErr := os.ReadFile("../docs/extending.md")
	registry, err := os.ReadFile("../algos/jelly/jelly.go")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	const last = `{Name: "frontier"`
	replace := map[string]string{}
	for file, text := range map[string]string{"mine.go": blocks[0][1], "jelly.go": strings.Replace(string(registry), last, blocks[1][1]+last, 1)} {
		replace[filepath.Join(root, "algos", "jelly", file)] = filepath.Join(dir, file)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
	}
	contents, _ := json.Marshal(map[string]any{"Replace": replace})
	overlay := filepath.Join(dir, "overlay.json")
	if err := errors.Join(pageErr, err, os.WriteFile(overlay, contents, 0o666)); err != nil {
		t.Fatal(err)
	}
	run(t, root, "go", "test", "-overlay", overlay, "./algos", "./algos/jelly", "./bench")
	if names := run(t, root, "go", "run", "-overlay", overlay, "./cmd/solve", "jelly", "-list"); !strings.Contains(names, "mine\n") {
		t.Errorf("it was not added:\n%s", names)
	}
}
