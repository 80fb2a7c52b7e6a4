package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/algolab/algolab/algos/problem"
)

// withProgress makes a solve that takes over a second show how far it is, if standard
// error is a terminal. It replaces Solve, so other wrappers go around it.
func withProgress(implementation problem.Implementation[problem.Input]) problem.Implementation[problem.Input] {
	if implementation.SolveWatched == nil || !term.IsTerminal(int(os.Stderr.Fd())) {
		return implementation
	}
	implementation.Solve = func(input problem.Input) ([]int, error) {
		var progress problem.Progress
		stop := showProgress(os.Stderr, &progress, time.Second)
		defer stop()
		return implementation.SolveWatched(input, &progress)
	}
	return implementation
}

// showProgress keeps one line up to date, starting after a delay. Calling stop wipes it.
func showProgress(terminal io.Writer, progress *problem.Progress, delay time.Duration) (stop func()) {
	started, finished := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Add(1)
	timer := time.AfterFunc(delay, func() {
		defer drawing.Done()
		for {
			done, total := progress.Read()
			line := fmt.Sprintf("solve: %d%% done, %d s", 100*done/max(total, 1), int(time.Since(started).Seconds()))
			fmt.Fprint(terminal, "\r", line)
			select {
			case <-finished:
				fmt.Fprint(terminal, "\r", strings.Repeat(" ", len(line)), "\r")
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
	return func() {
		if !timer.Stop() {
			close(finished)
			drawing.Wait()
		}
	}
}
