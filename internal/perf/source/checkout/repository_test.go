//go:build unix

package checkout

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// forked has a topic branch, checked out, and a main that has moved on.
const forked = `commit first; commit fork; git branch topic; commit later; git checkout -q topic; commit work
`

func TestMergeBase(t *testing.T) {
	t.Parallel()
	f := setUp(t, forked+`git checkout -q --orphan stranger; commit; git checkout -q topic`)
	for _, pair := range [][2]string{{"main", "topic"}, {"main", workingTree}, {workingTree, "main"}} {
		if base, err := f.MergeBase(t.Context(), f.revision(pair[0]), f.revision(pair[1])); err != nil || base != f.revision("main^") {
			t.Error(pair, base, err)
		}
	}
	if _, err := f.MergeBase(t.Context(), f.revision("stranger"), Revision{}); !errors.Is(err, ErrUnknownRevision) {
		t.Error(err)
	}
}

func TestAShallowCloneIsToldWhatToFetch(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "main")
	for options, fails := range map[string]string{"--no-single-branch": "MergeBase", "--single-branch": "BaseBranch"} {
		f := setUp(t, forked+`git clone -q --depth 1 `+options+` "file://$PWD" ../clone; cd ../clone`)
		if _, err := f.Resolve(t.Context(), "HEAD^"); !errors.Is(err, ErrUnknownRevision) || !strings.Contains(err.Error(), "--unshallow") {
			t.Error(err)
		}
		_, err := f.BaseBranch(t.Context())
		if fails == "MergeBase" {
			_, err = f.MergeBase(t.Context(), f.revision("origin/main"), Revision{})
		}
		f.cure(err)
		name, err := f.BaseBranch(t.Context())
		must(t, err)
		if base, err := f.MergeBase(t.Context(), f.revision(name), Revision{}); err != nil || base.Subject != "fork" {
			t.Error(fails, base, err)
		}
	}
}

func TestBaseBranch(t *testing.T) {
	f := setUp(t, `git checkout -qb topic; commit`)
	// Each step adds to those before it.
	for _, step := range []struct{ script, github, gitlab, want string }{
		{script: "git tag main", want: "topic"},
		{script: "git branch other"},
		{script: "git branch master", want: "master"},
		{script: "git branch main", want: "heads/main"},
		{script: "git remote add upstream ../none; git update-ref refs/remotes/upstream/main HEAD", want: "upstream/main"},
		{script: "git remote add origin ../none; git update-ref refs/remotes/origin/main HEAD", want: "origin/main"},
		{script: "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk", want: "origin/main"},
		{script: "git update-ref refs/remotes/origin/trunk HEAD", want: "origin/trunk"},
		{script: "git branch release/1", github: "release/1", want: "release/1"},
		{script: "git update-ref refs/remotes/origin/release/1 HEAD", gitlab: "release/1", want: "origin/release/1"},
	} {
		shell(t, f.Root, step.script)
		t.Setenv("GITHUB_BASE_REF", step.github)
		t.Setenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", step.gitlab)
		if got, err := f.BaseBranch(t.Context()); got != step.want || errors.Is(err, ErrUnknownRevision) != (got == "") {
			t.Errorf("after %s: %q, %v", step.script, got, err)
		}
	}
}

func TestTrailers(t *testing.T) {
	t.Parallel()
	f := setUp(t, `commit "$(printf 'base\n\nAccept: too early')"
		commit "$(printf 'café\n\nAccept: not in the last paragraph\n\nAccept: A is\n  folded\nOther: no\naccept: B: é')"
		commit 'Accept: a subject'
		commit "$(printf 'last\r\n\r\nAccept: C\r\n')"
		git config i18n.logOutputEncoding ISO-8859-1`)
	first, last := f.revision("HEAD~2"), f.revision("HEAD")
	got, err := f.Trailers(t.Context(), f.revision("HEAD~3"), Revision{}, "Accept")
	if want := []Trailer{{first, "not in the last paragraph"}, {first, "A is folded"}, {first, "B: é"}, {last, "C"}}; err != nil || !slices.Equal(got, want) || first.Subject != "café" {
		t.Errorf("%q, %v, and the subject %q", got, err, first.Subject)
	}
}

func TestChangedFiles(t *testing.T) {
	t.Parallel()
	f := setUp(t, withSubmodule+`mkdir a b; echo ignored > .gitignore
		for file in a/renamed a/edited a/reverted a/touched a/deleted a/assumed a/skipped a/mode b/same b/edited; do echo $file > $file; done; commit
		git mv a/renamed 'a/né w'; echo new | tee a/reverted b/edited; commit
		git sparse-checkout set --sparse-index a; git config core.sparseCheckout false
		git update-index --assume-unchanged a/assumed; git update-index --skip-worktree a/skipped
		echo newer | tee a/edited a/assumed a/skipped untracked ignored sub/f; echo a/reverted > a/reverted
		touch -t 200101010000 a/touched; rm a/deleted; chmod +x a/mode`)
	defer f.staysUnchanged()()
	const sinceOld = "a/assumed,a/deleted,a/edited,a/mode,a/né w,a/renamed,a/skipped,b/edited,sub,untracked"
	for pair, want := range map[[2]string]string{
		{"HEAD^", "HEAD"}:          "a/né w,a/renamed,a/reverted,b/edited",
		{"HEAD~3", "HEAD~2"}:       "sub",
		{"HEAD^", workingTree}:     sinceOld,
		{workingTree, "HEAD^"}:     sinceOld,
		{workingTree, workingTree}: "",
	} {
		if got, err := f.ChangedFiles(t.Context(), f.revision(pair[0]), f.revision(pair[1])); err != nil || strings.Join(got, ",") != want {
			t.Errorf("%q: %q, %v", pair, got, err)
		}
	}
}

func TestReadFile(t *testing.T) {
	t.Parallel()
	f := setUp(t, withSubmodule+`mkdir a b; echo old | tee a/f a/deleted b/f 'a/*'; echo theirs > ../outside
		ln -s "$PWD/a" absolute; ln -s absolute/f chain; ln -s ../outside outward; ln -s nowhere dangling; commit
		git sparse-checkout set a; echo new | tee a/f untracked sub/f; rm a/deleted`)
	defer f.staysUnchanged()()
	for name, want := range map[string][2]string{
		"a/f": {"old", "new"}, "a/*": {"old", "old"}, "a/deleted": {"old", absent}, "untracked": {absent, "new"}, "b/f": {"old", "old"},
		"chain": {"old", "new"}, "outward": {"theirs", "theirs"}, "dangling": {absent, absent}, "sub/f": {"new", "new"},
		"a/f/below": {absent, absent}, "a/none": {absent, absent}, "sub/none": {absent, absent},
	} {
		for i, revision := range []Revision{f.revision("HEAD"), {}} {
			contents, err := f.ReadFile(t.Context(), revision, name)
			if errors.Is(err, fs.ErrNotExist) {
				contents, err = []byte(absent), nil
			}
			if err != nil || strings.TrimSpace(string(contents)) != want[i] {
				t.Errorf("%s in %v: %q, %v", name, revision, contents, err)
			}
		}
	}
	for _, name := range []string{"a", "../outside"} {
		if _, err := f.ReadFile(t.Context(), f.revision("HEAD"), name); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAChangeHasLandedAfterASquashOrARebase(t *testing.T) {
	t.Parallel()
	const branch = `seq 9 > f; commit; git checkout -qb topic; sed -i.old s/2/two/ f; rm f.old; commit; git tag first; echo g > g; commit; git tag second
		git checkout -q main; sed -i.old s/5/five/ f; rm f.old; commit
		`
	for landing, want := range map[string]bool{
		"true":                                false,
		"git cherry-pick second":              false,
		"git cherry-pick first":               true,
		"git merge -q --squash topic; commit": true,
		"git merge -q --squash topic; commit; git checkout -q topic; git merge -q --no-edit main": true,
	} {
		f := setUp(t, branch+landing+"; git checkout -q topic; echo h > h; commit")
		if got, err := f.HasLanded(t.Context(), f.revision("first"), f.revision("topic"), f.revision("main")); got != want || err != nil {
			t.Errorf("after %s: %v, %v", landing, got, err)
		}
	}
}
