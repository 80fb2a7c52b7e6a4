package worst

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A request and a report are as bench/rivals/search.go describes them.
type request struct {
	N            int
	Shape        string
	Time         time.Duration
	Seed, Worker uint64
	Report       string
	ReportFrom   int
}

type report struct {
	Trials, Checked               int
	Typical, Start, Worst, Trying *Input
	Finding, Error                string
	Done                          bool
}

// A worker is one process of the search. Counters belong to a process, so each core has its own.
type worker struct {
	request
	entry  gotest.Benchmark
	binary string
}

// run returns why the process ended before its search did, or nil.
func (w *worker) run(ctx context.Context) error {
	text, err := json.Marshal(w.request)
	if err != nil {
		return err
	}
	w.entry.Earlier = gotest.SkipEarlier
	w.entry.Launch.Rivals, w.entry.Launch.Procs, w.entry.Launch.ForceProcs = "search "+string(text), 1, true
	w.entry.Launch.Timeout = timeout + w.Time
	if _, err = w.entry.RunAlone(ctx, w.binary, 1); w.read().Done {
		return nil
	}
	return err
}

// read returns an empty report until there is one.
func (w *worker) read() (r report) {
	if contents, err := os.ReadFile(w.Report); err == nil {
		_ = json.Unmarshal(contents, &r) // it is replaced whole
	}
	return r
}

// runOrExplain returns the last report. If the process dies, as of a stack overflow, it repeats the same steps to learn on which input.
func (w *worker) runOrExplain(ctx context.Context) (report, error) {
	died := w.run(ctx)
	r := w.read()
	if died == nil || ctx.Err() != nil {
		return r, nil
	}
	// Reporting each trial is slow.
	w.ReportFrom, w.Time = max(r.Trials, 1), w.Time+time.Minute
	if again := w.run(ctx); again == nil || w.read().Trying == nil {
		return r, fmt.Errorf("the search failed: %w", died)
	}
	r = w.read()
	shape, n := r.Trying.Recipe()
	r.Finding = fmt.Sprintf("the process dies on shape %s, n=%d:\ninput: %s\n%v", shape, n, r.Trying.Text, died)
	return r, nil
}

// runWorkers ends early once one of them has a finding or an error.
func (s *Search) runWorkers(ctx context.Context, entry *gotest.Benchmark) (*Result, error) {
	binary, err := s.counts.Binary(ctx, entry.Package)
	if err != nil {
		return nil, err
	}
	workers := make([]*worker, runtime.GOMAXPROCS(0))
	reports, failures := make([]report, len(workers)), make([]error, len(workers))
	searching, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	for i := range workers {
		path := filepath.Join(s.Scratch, fmt.Sprintf("report%d.json", i))
		workers[i] = &worker{request{N: s.N, Shape: s.Shape, Time: s.Time, Seed: s.Seed, Worker: uint64(i), Report: path}, *entry, binary}
		running.Go(func() {
			if reports[i], failures[i] = workers[i].runOrExplain(searching); failures[i] != nil || reports[i].Finding+reports[i].Error != "" {
				stop()
			}
		})
	}
	go func() {
		running.Wait()
		stop()
	}()
	s.showProgress(searching, workers)
	running.Wait()

	result := merge(reports)
	result.Problem = problemOf(entry.Name)
	if i := slices.IndexFunc(reports, func(r report) bool { return r.Error != "" }); i >= 0 {
		return nil, fmt.Errorf("%w: %s", ErrUsage, reports[i].Error)
	}
	if result.Finding == "" && result.Start == nil {
		return nil, cmp.Or(ctx.Err(), cmp.Or(failures...), errors.New("the search gave no report"))
	}
	return result, cmp.Or(ctx.Err(), cmp.Or(failures...))
}

func (s *Search) showProgress(until context.Context, workers []*worker) {
	const every = 2 * time.Second
	s.Progress.Printf("searching for %v on %d cores; Ctrl-C keeps the worst so far", s.Time, len(workers))
	for {
		select {
		case <-until.Done():
			return
		case <-time.After(every):
		}
		var reports []report
		for _, w := range workers {
			reports = append(reports, w.read())
		}
		if r := merge(reports); r.Start != nil && r.Finding == "" {
			s.Progress.Printf("%s trials: the worst has %s statements, %s a typical input's", grouped(r.Trials), grouped(r.Worst.Statements), times(r.Worst, r.Typical))
		}
	}
}

// merge prefers the earlier worker's, so that a seed gives the same input where the workers tie.
func merge(reports []report) *Result {
	result := new(Result)
	for _, r := range reports {
		result.Trials, result.Checked = result.Trials+r.Trials, result.Checked+r.Checked
		if r.Start != nil && result.Start == nil {
			result.Typical, result.Start = r.Typical, r.Start
		}
		switch {
		case result.Finding != "":
		case r.Finding != "":
			result.Finding, result.Worst = r.Finding, r.Trying
		case r.Worst != nil && (result.Worst == nil || r.Worst.Statements > result.Worst.Statements):
			result.Worst = r.Worst
		}
	}
	return result
}
