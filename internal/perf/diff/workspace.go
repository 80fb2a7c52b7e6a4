package diff

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// A Workspace keeps sides open until their comparison has been explained.
type Workspace struct {
	scratch string
	mu      sync.Mutex
	opened  []*side.Side
}

// Open opens a side under a name that no other has.
func (w *Workspace) Open(ctx context.Context, spec side.Spec, name string) (*side.Side, error) {
	opened, err := side.Open(ctx, spec, filepath.Join(w.scratch, name))
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.opened = append(w.opened, opened)
	}
	return opened, err
}

// OpenBoth opens the two sides of a comparison.
func (w *Workspace) OpenBoth(ctx context.Context, specs pair.Of[side.Spec]) (sides pair.Of[*side.Side], err error) {
	var opening errgroup.Group
	if specs.New.Prepare != "" {
		opening.SetLimit(1) // the user's command may not expect company
	}
	opening.Go(func() (err error) {
		sides.Old, err = w.Open(ctx, specs.Old, "old")
		return err
	})
	opening.Go(func() (err error) {
		sides.New, err = w.Open(ctx, specs.New, "new")
		return err
	})
	err = opening.Wait()
	return sides, err
}

func (w *Workspace) close() {
	for _, s := range w.opened {
		_ = s.Close() // what is left goes with the scratch folder
	}
}

// SharedSources names the inputs that two revisions share because git ignores them, or returns "".
func SharedSources(sides pair.Of[*side.Side]) string {
	const maxNamed = 3
	shared := sides.New.IgnoredSources
	if sides.New.Prepare != "" || sides.Old.Revision == sides.New.Revision {
		return ""
	}
	names := strings.Join(shared[:min(len(shared), maxNamed)], ", ")
	if len(shared) > maxNamed {
		names += fmt.Sprintf(" and %d more", len(shared)-maxNamed)
	}
	return names
}

// WarnOfGenerated returns a warning if there are [SharedSources].
func WarnOfGenerated(sides pair.Of[*side.Side]) []results.Note {
	names := SharedSources(sides)
	if names == "" {
		return nil
	}
	return []results.Note{{Kind: results.Generated,
		Text: fmt.Sprintf("both sides were built with today's %s, which git ignores; to generate that for each side, give -prepare 'go generate ./...'", names)}}
}
