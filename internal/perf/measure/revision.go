package measure

import (
	"context"

	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/gotest"
)

// A Build is a revision, and the flags to build it with.
type Build struct {
	Revision checkout.Revision
	Flags    []string
}

// Prepare copies a revision below a new folder, and returns its builder.
func (b Build) Prepare(ctx context.Context, repository *checkout.Repository, folder string) (*gotest.Builder, error) {
	tree, err := repository.Copy(ctx, b.Revision, folder)
	if err != nil {
		return nil, err
	}
	return gotest.NewBuilder(ctx, tree, b.Flags, folder)
}
