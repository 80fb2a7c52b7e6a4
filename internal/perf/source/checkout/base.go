package checkout

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// BaseBranch returns a name for [Repository.Resolve] of the branch that this one is to be merged into:
// the pull request's base, else the remote's default branch, else main or master.
// The remote's branch is preferred to the local one, which may be stale.
func (r *Repository) BaseBranch(ctx context.Context) (name string, err error) {
	remote, err := r.mainRemote(ctx)
	if err != nil {
		return "", err
	}
	branches, err := r.branches(ctx)
	if err != nil {
		return "", err
	}
	onRemote := func(branch string) string { return branches["refs/remotes/"+remote+"/"+branch] }
	find := func(branch string) string { return cmp.Or(onRemote(branch), branches["refs/heads/"+branch]) }

	if base := cmp.Or(os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")); base != "" {
		if name = find(base); name == "" {
			return "", fmt.Errorf("the pull request's base, %s, has not been fetched: run `%s`, or give actions/checkout `fetch-depth: 0`",
				base, r.fetchCommand(ctx, remote, base))
		}
		return name, nil
	}
	name = cmp.Or(onRemote("HEAD"), find("main"), find("master"))
	if refs := slices.Collect(maps.Keys(branches)); name == "" && len(refs) == 1 && strings.HasPrefix(refs[0], "refs/heads/") {
		return branches[refs[0]], nil // the only branch there is
	}
	if name == "" {
		return "", fmt.Errorf("%w: there is no %s/HEAD, main or master to take for the base branch; name it, or fetch it as in `%s`",
			ErrUnknownRevision, remote, r.fetchCommand(ctx, remote, "main"))
	}
	return name, nil
}

// mainRemote is origin, unless the repository has only others.
func (r *Repository) mainRemote(ctx context.Context) (string, error) {
	output, err := r.git(ctx, "remote")
	remotes := strings.Fields(output)
	if len(remotes) == 0 || slices.Contains(remotes, "origin") {
		return "origin", err
	}
	return remotes[0], nil
}

// branches maps each ref to the shortest name that no tag shares. A symbolic ref has its target's.
func (r *Repository) branches(ctx context.Context) (map[string]string, error) {
	const format = "--format=%(refname) %(symref:short) %(refname:short)"
	output, err := r.git(ctx, "-c", "core.warnAmbiguousRefs=true", "for-each-ref", format, "refs/heads", "refs/remotes")
	branches := map[string]string{}
	for line := range strings.Lines(output) {
		ref, names, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		target, short, _ := strings.Cut(names, " ")
		branches[ref] = cmp.Or(target, short)
	}
	return branches, err
}

func (r *Repository) fetchCommand(ctx context.Context, remote, branch string) string {
	command := []string{"git", "fetch"}
	if r.isShallow(ctx) {
		command = append(command, "--unshallow")
	}
	return shellquote.Join(append(command, remote, branch+":refs/remotes/"+remote+"/"+branch)...)
}
