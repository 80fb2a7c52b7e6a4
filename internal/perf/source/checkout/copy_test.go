//go:build unix

package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type files = map[string]string

// withSubmodule has a submodule whose f is old in the first commit, and new in the second.
const withSubmodule = `
git init -q ../inner; (cd ../inner; echo old > f; echo '*.gen' > .gitignore; commit)
git submodule -q add "file://$PWD/../inner" sub; commit
(cd ../inner; echo new > f; commit); git -C sub pull -q; commit
`

func TestCheckouts(t *testing.T) {
	for _, test := range []struct {
		name, script, old string
		inOld, inToday    files
	}{
		{
			"a folder that moved behind a link",
			`mkdir data; echo old > data/f; commit; echo edited > data/f; mv data ../elsewhere; ln -s "$PWD/../elsewhere" data`,
			"HEAD", files{"data/f": "old"}, files{"data/f": "edited"},
		},
		{
			"a folder that became a relative link outward",
			`mkdir data; echo old > data/f; commit; echo edited > data/f; mv data ../elsewhere; ln -s ../elsewhere data`,
			"HEAD", files{"data/f": "old"}, files{"data/f": "edited"},
		},
		{
			"a link that became a folder with an ignored file",
			`mkdir ../elsewhere; ln -s "$PWD/../elsewhere" data; echo '*.log' > .gitignore; commit; rm data; mkdir data; echo log > data/a.log; echo f > data/f`,
			"HEAD", files{"data/a.log": absent}, files{"data/a.log": "log"},
		},
		{
			"links into the repository",
			`ln -s "$PWD" ../alias; echo old > f; ln -s "$PWD/f" direct; ln -s "$PWD/../alias/f" aliased; ln -s ../repo/f back; ln -s ../alias root; commit; echo new > f`,
			"HEAD",
			files{"direct": "old", "aliased": "old", "back": "old", "root/f": "old", "../alias/f": "old"},
			files{"direct": "new", "aliased": "new", "back": "new", "root/f": "new"},
		},
		{
			"a merge conflict",
			`commit; git checkout -qb topic; ln -s theirs link; echo theirs > f; commit; git checkout -q main
			echo ours > ours; ln -s ours link; echo ours > f; commit; git merge topic || echo merged > f`,
			"HEAD", files{"link": "ours", "f": "ours"}, files{"link": "ours", "f": "merged"},
		},
		{
			"a sparse checkout",
			`mkdir a b; echo old | tee a/f a/deleted b/f; ln -s "$PWD/a/f" b/link; commit; echo new > b/f; commit
			git sparse-checkout set --sparse-index a; rm a/deleted; echo new > a/f`,
			"HEAD^", files{"b/f": "old", "a/deleted": "old", "b/link": "old"}, files{"b/f": "new", "a/deleted": absent, "b/link": "new"},
		},
		{
			"edits that git is told to overlook",
			`echo old | tee f g; commit; git update-index --skip-worktree f; git update-index --assume-unchanged g; echo new | tee f g`,
			"HEAD", files{"f": "old", "g": "old"}, files{"f": "new", "g": "new"},
		},
		{
			"each revision's own attributes, and the user's filters",
			`git config filter.upper.smudge 'tr a-z A-Z'; echo 'f filter=upper' > .gitattributes; echo old > f; commit; : > .gitattributes`,
			"HEAD", files{"f": "OLD"}, files{"f": "old"},
		},
		{
			"a submodule's ignored files", withSubmodule + `echo made > sub/a.gen`,
			"HEAD^", files{"sub/f": "old", "sub/a.gen": "made"}, files{"sub/f": "new", "sub/a.gen": "made"},
		},
		{
			"a submodule that moved", withSubmodule + `git mv sub moved; commit`,
			"HEAD~2", files{"sub/f": "old", "moved/f": absent}, files{"sub/f": absent, "moved/f": "new"},
		},
		{
			"a submodule that was removed", withSubmodule + `git rm -q sub; commit`,
			"HEAD^", files{"sub/f": "new"}, files{"sub/f": absent},
		},
		{
			"SHA-256", `git init -q --object-format=sha256 ../long; cd ../long; echo old > f; commit; echo new > f`,
			"HEAD", files{"f": "old"}, files{"f": "new"},
		},
		{
			"no commit yet", `echo new > f`,
			workingTree, files{"f": "new"}, files{"f": "new"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, test.script)
			checkFiles(t, f.copy(test.old), test.inOld)
			checkFiles(t, f.copy(workingTree), test.inToday)
		})
	}
}

func TestInAHook(t *testing.T) {
	f := setUp(t, withSubmodule+`git worktree add -q ../linked; cd ../linked; git submodule -q update --init
		mkdir go; echo old > go/f; commit; echo new > go/f`)
	gitDir := filepath.Join(f.home, "repo/.git/worktrees/linked")
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(gitDir, "index"))
	found, err := Find(t.Context(), filepath.Join(f.Root, "go"))
	if err != nil || found.Root != f.Root || found.Folder != "go" {
		t.Fatal(found, err)
	}
	checkFiles(t, f.copy("HEAD"), files{"go/f": "old", "sub/f": "new"})
	checkFiles(t, f.copy(workingTree), files{"go/f": "new", "sub/f": "new"})
}

func TestEnvironDropsWhatGitCallsLocal(t *testing.T) {
	names := strings.Fields(shell(t, t.TempDir(), "git rev-parse --local-env-vars"))
	for _, name := range append(names, "GIT_SSH_COMMAND") {
		t.Setenv(name, "set")
		want := slices.Contains([]string{"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT", "GIT_SSH_COMMAND"}, name)
		if got := slices.Contains(Environ(), name+"=set"); got != want {
			t.Errorf("%s is kept: %v", name, got)
		}
	}
}

func TestGitInACopySeesItsRevisionAndNotTheUsers(t *testing.T) {
	f := setUp(t, `mkdir p; echo old > p/f; echo worktrees > .gitignore; commit; git tag -am one v1; echo new > p/g; commit
		git worktree add -q worktrees/linked; echo staged > h; git add h`)
	head := f.revision("HEAD")
	defer f.staysUnchanged()()
	for name, want := range map[string]string{
		"HEAD^":     f.revision("HEAD^").Hash + " v1 .gitignore p/f",
		workingTree: head.Hash + " v1-1-g" + head.Hash[:7] + " .gitignore h p/f p/g A h",
	} {
		tree := f.copy(name)
		output := shell(t, filepath.Join(tree.Root, "p"), `git rev-parse --show-toplevel HEAD; git describe; cd ..; git ls-files; git status --porcelain`)
		if got := strings.Join(strings.Fields(output), " "); got != tree.Root+" "+want {
			t.Errorf("git says %q, want the root and %q", got, want)
		}
		shell(t, tree.Root, `echo more > more; git add more; git tag v2; git branch -D main; git config a.b c; git -C worktrees/linked reset -q --hard; git gc -q`)
	}
}

func TestTheTemporaryFolderMayBeInTheRepository(t *testing.T) {
	for _, ignore := range []string{"tmp", "nothing"} {
		f := setUp(t, `echo `+ignore+` > .gitignore; commit; mkdir -p tmp/algolab-diff-1; echo kept > tmp/kept; echo log > tmp/algolab-diff-1/log`)
		t.Setenv("TMPDIR", filepath.Join(f.Root, "tmp"))
		for _, folder := range []string{"algolab-diff-1/old", "elsewhere"} {
			tree, err := f.Copy(t.Context(), Revision{}, filepath.Join(f.Root, "tmp", folder))
			must(t, err)
			checkLayout(t, Revision{}, readLayout(t, tree.Root), layout{".gitignore": ignore + "\n", "tmp/kept": "kept\n"})
		}
	}
}

func TestTheRepositoryMayBeNamedLikeAScratchFolder(t *testing.T) {
	f := setUp(t, `mkdir algolab-main; cd algolab-main; git init -q; echo a > tracked; commit; echo b > untracked`)
	t.Setenv("TMPDIR", filepath.Dir(f.Root))
	checkLayout(t, Revision{}, readLayout(t, f.copy(workingTree).Root), layout{"tracked": "a\n", "untracked": "b\n"})
	changed, err := f.ChangedFiles(t.Context(), f.revision("HEAD"), Revision{})
	if err != nil || !slices.Equal(changed, []string{"untracked"}) {
		t.Errorf("changed: %q, %v", changed, err)
	}
}

func TestAShallowSubmoduleIsNamedWithItsCure(t *testing.T) {
	t.Parallel()
	f := setUp(t, withSubmodule+`git clone -q --recurse-submodules --shallow-submodules . ../clone; cd ../clone`)
	_, err := f.Copy(t.Context(), f.revision("HEAD^"), t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "the submodule sub ") {
		t.Fatal(err)
	}
	f.cure(err)
	checkFiles(t, f.copy("HEAD^"), files{"sub/f": "old"})
}

func TestASubmoduleThatIsNotCheckedOutIsEmptyOnEverySide(t *testing.T) {
	t.Parallel()
	f := setUp(t, withSubmodule+`git submodule -q deinit sub`)
	for _, name := range []string{"HEAD^", workingTree} {
		tree := f.copy(name)
		entries, err := os.ReadDir(filepath.Join(tree.Root, "sub"))
		if err != nil || len(entries) > 0 || !slices.Equal(tree.EmptySubmodules, []string{"sub"}) {
			t.Error(name, entries, err, tree.EmptySubmodules)
		}
	}
}

func TestAPartialCloneIsNotFetchedInto(t *testing.T) {
	t.Parallel()
	for _, filter := range []string{"blob:none", "tree:0"} {
		f := setUp(t, `echo old > f; commit; echo new > f; commit; git config uploadpack.allowFilter true
			git clone -q --filter=`+filter+` "file://$PWD" ../clone; cd ../clone`)
		check := f.staysUnchanged()
		_, readErr := f.ReadFile(t.Context(), f.revision("HEAD^"), "f")
		_, copyErr := f.Copy(t.Context(), f.revision("HEAD^"), t.TempDir())
		check()
		for _, err := range []error{readErr, copyErr} {
			if err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "partial clone") {
				t.Fatal(filter, err)
			}
		}
		f.cure(copyErr)
		checkFiles(t, f.copy("HEAD^"), files{"f": "old"})
	}
}

func TestWhatCannotBeReadIsNotTakenForDeleted(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	f := setUp(t, `mkdir p out; echo f > p/f; echo out > .gitignore; commit; echo x | tee out/a out/b; chmod 0 out/a`)
	checkFiles(t, f.copy(workingTree), files{"out/a": absent, "out/b": "x"})
	for _, name := range []string{"p", "p/f"} {
		must(t, os.Chmod(filepath.Join(f.Root, name), 0))
		if _, err := f.Copy(t.Context(), Revision{}, t.TempDir()); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("with %s unreadable: %v", name, err)
		}
		must(t, os.Chmod(filepath.Join(f.Root, name), 0o700))
	}
}

// largeIgnored makes a file that is too large to copy, and takes no room.
const largeIgnored = `printf 'out\n*_gen.go\n' > .gitignore; commit; mkdir -p out/data out/p out/m@v1
dd if=/dev/null of=out/data/large bs=1048576 seek=40 2>/dev/null; ln out/data/large out/m@v1/large
echo user | tee a_gen.go out/p/p.go out/p/embedded out/m@v1/m.go
`

func TestIgnoredGoFilesAreNeverTheUsers(t *testing.T) {
	t.Parallel()
	f := setUp(t, largeIgnored)
	defer f.staysUnchanged()()
	tree := f.copy("HEAD")
	if !slices.Equal(tree.Ignored, []string{"a_gen.go", "out"}) {
		t.Error(tree.Ignored)
	}
	checkLayout(t, Revision{}, readLayout(t, filepath.Join(tree.Root, "out")), layout{
		"data": linkMark + f.Root + "/out/data", "m@v1": linkMark + f.Root + "/out/m@v1", "p/p.go": "user\n", "p/embedded": "user\n",
	})
	shell(t, tree.Root, `echo generated | tee a_gen.go out/p/p.go out/p/new.go`)
}

func TestWithoutThePrivilegeToMakeLinks(t *testing.T) {
	original := symlink
	t.Cleanup(func() { symlink = original })
	symlink = func(_ *os.Root, target, name string) error {
		return &os.LinkError{Op: "symlink", Old: target, New: name, Err: errNoPrivilege}
	}
	f := setUp(t, `ln -s "$PWD/f" link; `+largeIgnored+`git config core.symlinks false`)
	checkFiles(t, f.copy("HEAD"), files{"link": f.Root + "/f", "out/p/p.go": "user", "out/m@v1/m.go": absent})
	if _, err := f.Copy(t.Context(), Revision{}, t.TempDir()); err == nil || !strings.Contains(err.Error(), "Developer Mode") {
		t.Error(err)
	}
}
