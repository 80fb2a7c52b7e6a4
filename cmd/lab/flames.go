package main

import (
	"path/filepath"

	"github.com/algolab/algolab/internal/perf/causes/explain"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/flame"
)

// storedFlames draws the profiles that lab bench saved beside a file of results.
func storedFlames(resultsPath string) (map[results.ID][]byte, error) {
	if filepath.Base(resultsPath) != benchFile {
		return nil, nil
	}
	profiles, err := explain.ReadProfiles(filepath.Dir(resultsPath))
	if err != nil {
		return nil, err
	}
	pages := map[results.ID][]byte{}
	for _, p := range profiles {
		if pages[results.ID{Package: p.Package, Name: p.Name}], err = flame.Of(p).Page(); err != nil {
			return nil, err
		}
	}
	return pages, nil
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
