package checkout

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// A Trailer is the value of a "Key: value" line in the body of a commit's message.
type Trailer struct {
	Commit Revision
	Value  string
}

// Trailers returns those with a key, in any case, of the commits in old..new, the oldest first.
// The working tree stands for HEAD.
func (r *Repository) Trailers(ctx context.Context, old, new Revision, key string) ([]Trailer, error) {
	old, err := r.commit(ctx, old)
	if err != nil {
		return nil, err
	}
	new, err = r.commit(ctx, new)
	if err != nil {
		return nil, err
	}
	// Git knows trailers only in the last paragraph, and people and squash merges often add another.
	folded := regexp.MustCompile(`(?im)^` + regexp.QuoteMeta(key) + `:(.*(?:\n[ \t]+\S.*)*)`)
	commits, err := r.formatLog(ctx, "%n%b", "--reverse", old.Hash+".."+new.Hash)
	var trailers []Trailer
	for _, commit := range commits {
		heading, body, _ := strings.Cut(commit, "\n")
		for _, match := range folded.FindAllStringSubmatch(body, -1) {
			trailers = append(trailers, Trailer{parseRevision(heading), strings.Join(strings.Fields(match[1]), " ")})
		}
	}
	return trailers, err
}

// HasLanded reports whether a base has the change of a commit that is not its ancestor, as after a squash or a rebase.
// The commit is one of the branch that ends at tip. It has landed if the base has since gained a commit
// with the same patch as it, or as the branch up to it or up to any later commit.
func (r *Repository) HasLanded(ctx context.Context, commit, tip, base Revision) (bool, error) {
	landed, err := r.patchIDs(ctx, "log", "--no-merges", "--no-show-signature", "--format=commit %H", commit.Hash+".."+base.Hash)
	if err != nil || len(landed) == 0 {
		return false, err
	}
	later, err := r.log(ctx, "--ancestry-path", commit.Hash+".."+tip.Hash)
	if err != nil {
		return false, err
	}
	patches := [][]string{{"show", "--no-show-signature", "--format=", commit.Hash}}
	for _, end := range append(later, commit) {
		patches = append(patches, []string{"diff", base.Hash + "..." + end.Hash})
	}
	for _, patch := range patches {
		ids, err := r.patchIDs(ctx, patch...)
		if err != nil || len(ids) > 0 && slices.Contains(landed, ids[0]) {
			return err == nil, err
		}
	}
	return false, nil
}

// patchIDs takes a git command that can print patches. They get no context, as the base may have changed the lines around them.
func (r *Repository) patchIDs(ctx context.Context, command ...string) (ids []string, err error) {
	patches, err := r.git(ctx, slices.Concat(command, []string{"--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--"})...)
	if err != nil {
		return nil, r.explainPartial(ctx, err)
	}
	output, err := r.pipe(ctx, patches, "patch-id", "--stable")
	for line := range strings.Lines(output) {
		ids = append(ids, strings.Fields(line)[0])
	}
	return ids, err
}
