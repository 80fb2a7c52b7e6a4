package explain

import (
	"context"
	"errors"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// Causes returns what differs in the work of one benchmark on two open sides, the weightiest first.
// It goes by counts and the compiler's decisions, whatever the clock says.
func Causes(ctx context.Context, old, new *gotest.Benchmark, progress *race.Progress) ([]verdict.Cause, error) {
	return nil, errors.ErrUnsupported
}
