package main

import (
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/algos/problem"
)

// A screen hands over each write.
type screen chan string

func (s screen) Write(text []byte) (int, error) {
	s <- string(text)
	return len(text), nil
}

func TestProgressIsDrawnAndWiped(t *testing.T) {
	var progress problem.Progress
	progress.Start(200)
	progress.Advance(50)
	writes := make(screen, 1000)
	stop := showProgress(writes, &progress, 0)
	if first := <-writes; !strings.HasPrefix(first, "\rsolve: 25% done") {
		t.Errorf("drew %q", first)
	}
	stop()
	close(writes)
	var last string
	for last = range writes {
	}
	if strings.TrimSpace(last) != "" || len(last) < len("solve: 25% done") {
		t.Errorf("ended with %q", last)
	}
}

func TestQuickSolveDrawsNothing(t *testing.T) {
	writes := make(screen, 1000)
	showProgress(writes, new(problem.Progress), time.Hour)()
	if len(writes) > 0 {
		t.Errorf("drew %q", <-writes)
	}
}
