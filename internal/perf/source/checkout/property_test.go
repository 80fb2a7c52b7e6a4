//go:build unix

package checkout

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// A layout is the contents of files by slash path. A link's are linkMark and its target.
type layout map[string]string

const linkMark = "-> "

// randomLayout draws on few names, so that a path often changes its kind between two layouts.
// Links lead into the repository, to a folder beside it and to nowhere.
func randomLayout(random *rand.Rand, root string, names []string) layout {
	files := layout{}
	var fill func(folder string, depth int)
	fill = func(folder string, depth int) {
		up := strings.Repeat("../", depth)
		targets := []string{
			"a", "b", up + "b/a", "nowhere", up + "../outside", up + "../outside/a", up + "../outside/nowhere",
			root + "/a", root + "/b/a", root + "/../outside", root + "/../outside/a", root + "/../outside/nowhere",
		}
		for _, name := range names {
			name = path.Join(folder, name)
			switch kind := random.IntN(6); {
			case kind < 2 && depth < 3:
				fill(name, depth+1)
			case kind < 3:
				files[name] = fmt.Sprint(random.Uint32())
			case kind < 5:
				files[name] = linkMark + targets[random.IntN(len(targets))]
			}
		}
	}
	// Several trees in one repository cost no more runs of git than one.
	for tree := range 6 {
		fill(fmt.Sprint(tree), 1)
	}
	fill(".", 0)
	return files
}

// write replaces all of a folder but its .git.
func (l layout) write(t *testing.T, root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			must(t, os.RemoveAll(filepath.Join(root, entry.Name())))
		}
	}
	for name, contents := range l {
		file := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o777))
		if target, isLink := strings.CutPrefix(contents, linkMark); isLink {
			must(t, os.Symlink(target, file))
		} else {
			must(t, os.WriteFile(file, []byte(contents), 0o666))
		}
	}
}

func readLayout(t *testing.T, root string) layout {
	files := layout{}
	must(t, filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(file)
			files[file[len(root)+1:]] = linkMark + target
			return err
		case entry.Type().IsRegular():
			contents, err := os.ReadFile(file)
			files[file[len(root)+1:]] = string(contents)
			return err
		}
		return nil
	}))
	return files
}

func TestRandomTreesAreCopiedAndNothingElseChanges(t *testing.T) {
	seeds := uint64(5)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			home, err := filepath.EvalSymlinks(t.TempDir())
			must(t, err)
			r := &Repository{Root: filepath.Join(home, "repo")}
			layout{"a/a": "1", "a/b": "2", "a/c": "3", "b": "4", "c": "5"}.write(t, filepath.Join(home, "outside"))
			shell(t, home, "git init -q --template= repo; mkdir repo/.git/info; echo ignored > repo/.git/info/exclude")
			committed := randomLayout(random, r.Root, []string{"a", "b", "c"})
			committed.write(t, r.Root)
			shell(t, r.Root, "git add -A; git commit -q --allow-empty -m old")
			today := randomLayout(random, r.Root, []string{"a", "b", "c", "ignored"})
			today.write(t, r.Root)
			head, err := r.Resolve(t.Context(), "HEAD")
			must(t, err)

			before := state(t, home)
			for revision, want := range map[Revision]layout{head: committed.withIgnored(today), {}: today} {
				tree, err := r.Copy(t.Context(), revision, t.TempDir())
				must(t, err)
				checkLayout(t, revision, readLayout(t, tree.Root), want.redirected(r.Root))
				for name := range today {
					// Either may meet a file or a full folder in its way.
					_ = tree.Take(InPlace(t.TempDir()), name+"/a")
					if tree.WriteFile(name, []byte("written")) == nil && read(tree.Root, name) != "written" {
						t.Errorf("%s was not written", name)
					}
				}
				if !maps.Equal(before, state(t, home)) {
					t.Fatalf("the copy of %v changed the user's files", revision)
				}
			}
		})
	}
}

// withIgnored adds today's ignored files, except those in whose place a file or link stands.
func (l layout) withIgnored(today layout) layout {
	all := maps.Clone(l)
	for name, contents := range today {
		isFree := strings.Contains(name, "ignored")
		for above := name; above != "."; above = path.Dir(above) {
			isFree = isFree && l[above] == ""
		}
		if isFree {
			all[name] = contents
		}
	}
	return all
}

// redirected makes the absolute links into a root relative.
func (l layout) redirected(root string) layout {
	all := maps.Clone(l)
	for name, contents := range l {
		if inner, ok := strings.CutPrefix(contents, linkMark+root+"/"); ok && filepath.IsLocal(inner) {
			target, _ := filepath.Rel(path.Dir(name), inner)
			all[name] = linkMark + target
		}
	}
	return all
}

func checkLayout(t *testing.T, revision Revision, got, want layout) {
	t.Helper()
	for name, contents := range want {
		if got[name] != contents {
			t.Errorf("%v has %q in %s, want %q", revision, got[name], name, contents)
		}
	}
	for name := range got {
		if want[name] == "" {
			t.Errorf("%v has a stray %s", revision, name)
		}
	}
}
