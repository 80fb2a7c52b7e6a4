package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
	"github.com/algolab/algolab/internal/process"
)

// sides are the trees that a target builds its test binaries from. They must be closed.
type sides struct {
	opened        []*side.Side
	counts        *counts.Cache
	removeScratch func()
}

func (s *sides) open(ctx context.Context, specs ...side.Spec) error {
	scratch, remove, err := process.Scratch("profile-sides")
	if err != nil {
		return err
	}
	s.removeScratch, s.counts = remove, counts.NewCache(newProgress())
	for i, spec := range specs {
		opened, err := side.Open(ctx, spec, filepath.Join(scratch, fmt.Sprint(i)))
		if err != nil {
			return err
		}
		s.opened = append(s.opened, opened)
	}
	return nil
}

func (s *sides) close() {
	for _, opened := range s.opened {
		_ = opened.Close() // what is left goes with the scratch folder
	}
	if s.removeScratch != nil {
		s.removeScratch()
	}
}

func newProgress() *race.Progress { return race.NewProgress(os.Stderr, cmdline.IsTerminal(os.Stderr)) }
