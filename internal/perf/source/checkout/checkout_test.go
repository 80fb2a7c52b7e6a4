//go:build unix

package checkout

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// project makes a repository with two commits, changes of every kind, a submodule and a neighbour.
const project = `
mkdir neighbour repo && echo beside > neighbour/file
(cd neighbour && git init -q && git add . && git commit -qm inner)
cd repo && git init -q && mkdir folder
echo 'kept export-ignore' > .gitattributes && echo ignored > .gitignore
for file in kept changed deleted folder/file; do echo old > $file; done
git submodule -q add ../neighbour sub
git add . && git commit -qm 'the first' && git commit -qm 'the second' --allow-empty
echo new > changed && echo new > untracked && echo new > sub/file && echo generated > ignored && rm deleted
echo new > staged && git add staged && touch kept
`

func makeProject(t *testing.T) *Repository {
	t.Helper()
	home := t.TempDir()
	shell(t, home, project)
	r, err := Find(t.Context(), filepath.Join(home, "repo", "folder"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCopiesHaveTheirRevisionAndChangeNothing(t *testing.T) {
	r := makeProject(t)
	before := state(t, r.Root)
	head, err := r.Resolve(t.Context(), "HEAD")
	edits, _, editsErr := r.Edits(t.Context())
	if err != nil || editsErr != nil || len(edits) == 0 || head.Subject != "the second" {
		t.Fatal(head, err, edits, editsErr)
	}
	for revision, want := range map[Revision]map[string]string{
		head: {"changed": "old\n", "deleted": "old\n", "untracked": "", "staged": "", "sub/file": "beside\n"},
		{}:   {"changed": "new\n", "deleted": "", "untracked": "new\n", "staged": "new\n", "sub/file": "new\n"},
	} {
		tree, err := r.Copy(t.Context(), revision, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		maps.Copy(want, map[string]string{"kept": "old\n", "ignored": "generated\n", "../neighbour/file": "beside\n"})
		for file, contents := range want {
			if got, _ := os.ReadFile(filepath.Join(tree.Dir, "..", file)); string(got) != contents {
				t.Errorf("%v has %q in %s", revision, got, file)
			}
		}
		beside := filepath.Join(tree.Root, "..", "neighbour")
		if !tree.Escapes(r.Root) || tree.Escapes(tree.Dir) || tree.Escapes(beside) || !tree.Surrounds(beside) || tree.Surrounds(tree.Dir) {
			t.Errorf("%v does not know its bounds", revision)
		}
	}
	if !maps.Equal(before, state(t, r.Root)) {
		t.Error("the repository changed")
	}
}

func TestRevisions(t *testing.T) {
	r := makeProject(t)
	for _, name := range []string{"nowhere", "--all", "^HEAD", "HEAD~9", ""} {
		if _, err := r.Resolve(t.Context(), name); !errors.Is(err, ErrUnknownRevision) {
			t.Errorf("%q: %v", name, err)
		}
	}
	first, _ := r.Resolve(t.Context(), "HEAD^")
	second, _ := r.Resolve(t.Context(), "HEAD")
	if later, err := r.FirstParents(t.Context(), first, second); err != nil || len(later) != 1 || later[0] != second {
		t.Error(later, err)
	}
	if _, err := r.FirstParents(t.Context(), second, first); err == nil {
		t.Error("a range ran backwards")
	}
}
