//go:build unix

package checkout

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const shellFunctions = `
export GIT_TEMPLATE_DIR=
git() { command git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always -c init.defaultBranch=main -c maintenance.auto=false "$@"; }
commit() { git add -A; git commit -q --allow-empty -m "${1:-a change}"; }
`

// shell runs a script in a folder, and returns what it prints.
func shell(t *testing.T, folder, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", shellFunctions+script)
	cmd.Dir = folder
	cmd.Env = Environ()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

// A fixture is a repository, and the folder that holds it and all that it links to.
type fixture struct {
	*Repository
	t    *testing.T
	home string
}

// setUp runs a script in a new repository. The fixture is the repository in which the script ends.
func setUp(t *testing.T, script string) fixture {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs git dozens of times")
	}
	home := realPath(t.TempDir())
	lines := strings.Split(strings.TrimSpace(shell(t, home, "git init -q repo; cd repo\n"+script+"\npwd -P")), "\n")
	r, err := Find(t.Context(), lines[len(lines)-1])
	must(t, err)
	return fixture{r, t, home}
}

// workingTree is the name by which a fixture knows the zero Revision.
const workingTree = ""

func (f fixture) revision(name string) Revision {
	if name == IndexName {
		index, err := f.Index(f.t.Context())
		must(f.t, err)
		return index
	}
	f.t.Helper()
	if name == workingTree {
		return Revision{}
	}
	revision, err := f.Resolve(f.t.Context(), name)
	must(f.t, err)
	return revision
}

// copy also checks that copying changed nothing of the user's.
func (f fixture) copy(name string) *Tree {
	f.t.Helper()
	defer f.staysUnchanged()()
	tree, err := f.Copy(f.t.Context(), f.revision(name), f.t.TempDir())
	must(f.t, err)
	return tree
}

// staysUnchanged returns a check that nothing of the user's has changed since this call.
func (f fixture) staysUnchanged() (check func()) {
	before := state(f.t, f.home)
	return func() {
		f.t.Helper()
		if after := state(f.t, f.home); !maps.Equal(before, after) {
			maps.DeleteFunc(after, func(file, now string) bool { return before[file] == now })
			f.t.Errorf("the user's files changed: %v", after)
		}
	}
}

// cure runs the command that an error gives.
func (f fixture) cure(err error) {
	f.t.Helper()
	_, rest, found := strings.Cut(fmt.Sprint(err), "`")
	if !found {
		f.t.Fatalf("the error gives no cure: %v", err)
	}
	command, _, _ := strings.Cut(rest, "`")
	shell(f.t, f.Root, command)
}

// state is every file's size and time, those of .git too.
func state(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
		case strings.Contains(path, "/objects/") && !info.IsDir():
			// Git renews an object's time when it needs one that it already has, as in reading a sparse index.
			files[path] = fmt.Sprint(info.Size())
		default:
			files[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return nil
	}))
	return files
}

// absent is what read returns for a file that is not there.
const absent = "(absent)"

func read(root, name string) string {
	contents, err := os.ReadFile(root + "/" + name)
	if err != nil {
		return absent
	}
	return strings.TrimSuffix(string(contents), "\n")
}

func checkFiles(t *testing.T, tree *Tree, want map[string]string) {
	t.Helper()
	for name, contents := range want {
		if got := read(tree.Root, name); got != contents {
			t.Errorf("%s has %q, want %q", name, got, contents)
		}
	}
}
