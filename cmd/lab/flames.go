package main

import (
	"path/filepath"

	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/render/report"
)

// addStoredFlames draws the profiles that lab bench saved beside a file of results, and each winner's against its runner-up's.
func addStoredFlames(r *report.Report, file *results.File, resultsPath string) error {
	if filepath.Base(resultsPath) != benchFile {
		return nil
	}
	stored, err := explain.ReadProfiles(filepath.Dir(resultsPath))
	if err != nil {
		return err
	}
	profiles := map[results.ID]flame.Profile{}
	r.Flames[file] = map[results.ID][]byte{}
	for _, p := range stored {
		id := results.ID{Package: p.Package, Name: p.Name}
		profiles[id] = p
		if r.Flames[file][id], err = flame.Of(p).Page(); err != nil {
			return err
		}
	}
	profileOf := func(result *rank.Result) (flame.Profile, bool) {
		p, found := profiles[result.Source.ID()]
		if !found { // a problem's has neither a package nor a suffix
			p, found = profiles[results.ID{Name: result.Benchmark}]
		}
		return p, found && result.Source.File == file
	}
	for _, g := range r.Groups {
		for _, w := range g.Contests() {
			winner, hasWinner := profileOf(w.Results[0])
			if runnerUp, hasRunnerUp := profileOf(w.Results[1]); hasWinner && hasRunnerUp {
				graph, err := flame.Diff(winner, runnerUp)
				if err == nil {
					r.Differences[w], err = graph.Page()
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// storedDiffFlames draws the profiles beside two result files, if one lab diff wrote both.
func storedDiffFlames(c *verdict.Comparison, oldPath, newPath string) (map[*verdict.Row][]byte, error) {
	dir := filepath.Dir(oldPath)
	if filepath.Base(oldPath) != diff.OldFile || filepath.Clean(newPath) != filepath.Join(dir, diff.NewFile) {
		return nil, nil
	}
	explanations, err := explain.Stored(c, dir)
	if err != nil {
		return nil, err
	}
	return pagesOf(explanations)
}

// pagesOf draws the explanations as [report.Comparison] takes them.
func pagesOf(explanations []explain.Explanation) (pages map[*verdict.Row][]byte, err error) {
	pages = map[*verdict.Row][]byte{}
	for _, e := range explanations {
		if pages[e.Row], err = e.Graph.Page(); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// textOf returns the functions and lines behind each change.
func textOf(explanations []explain.Explanation) (text string) {
	for _, e := range explanations {
		text += "\n" + e.Graph.Text()
	}
	return text
}
