//go:build unix

package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestAFileThatDidNotChangeHasTheUsersBytes(t *testing.T) {
	t.Parallel()
	f := setUp(t, `git config filter.upper.smudge 'tr a-z A-Z'; echo '*.txt filter=upper' > .gitattributes
		echo old | tee same.txt changed.txt; commit; echo new > changed.txt; commit`)
	checkFiles(t, f.copy("HEAD^"), files{"same.txt": "old", "changed.txt": "OLD"})
}

func TestGitLFSNeitherDownloadsNorWrites(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("no git-lfs on PATH")
	}
	t.Parallel()
	const history = `git lfs install --local; git lfs track '*.bin'; echo old | tee same.bin changed.bin; commit; echo new > changed.bin; commit
		`
	fetched := setUp(t, history+`echo newer > changed.bin; touch same.bin`)
	checkFiles(t, fetched.copy("HEAD^"), files{"same.bin": "old", "changed.bin": "old"})

	f := setUp(t, history+`GIT_LFS_SKIP_SMUDGE=1 git clone -q . ../clone; cd ../clone; git lfs install --local`)
	old, today := f.copy("HEAD^"), f.copy(workingTree)
	if read(old.Root, "same.bin") != read(today.Root, "same.bin") || !old.IsPointer("changed.bin") || old.IsPointer(".gitattributes") {
		t.Errorf("the old side has %q and %q", read(old.Root, "same.bin"), read(old.Root, "changed.bin"))
	}
}

func TestCopiesAreComparedAndMadeAlike(t *testing.T) {
	t.Parallel()
	f := setUp(t, `mkdir folder; echo old | tee same edited removed script folder/f; ln -s same link; commit
		echo new | tee edited added; rm -r removed folder; echo new > folder; chmod +x script; ln -sf edited link`)
	old, today := f.copy("HEAD"), f.copy(workingTree)
	differing := func() []string {
		before, err := old.Digests()
		must(t, err)
		after, err := today.Digests()
		must(t, err)
		return before.Differing(after)
	}
	want := []string{"added", "edited", "folder", "folder/f", "link", "removed", "script"}
	if got := differing(); !slices.Equal(got, want) {
		t.Fatal(got)
	}
	defer f.staysUnchanged()()
	for _, name := range want {
		must(t, old.Take(today, name))
	}
	if got := differing(); len(got) > 0 {
		t.Errorf("%q still differ", got)
	}
}

func TestTheIndexIsWhatIsStaged(t *testing.T) {
	t.Parallel()
	f := setUp(t, `echo committed | tee same edited removed; commit
		echo staged | tee edited added; git add .; git rm -q removed; echo newer | tee edited announced untracked; git add -N announced`)
	tree := f.copy(IndexName)
	checkFiles(t, tree, files{"same": "committed", "edited": "staged", "added": "staged"})
	for _, name := range []string{"removed", "announced", "untracked"} {
		if _, err := os.Lstat(filepath.Join(tree.Root, name)); err == nil {
			t.Errorf("the copy has %s", name)
		}
	}
}
