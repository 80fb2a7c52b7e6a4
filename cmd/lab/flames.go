package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/algolab/algolab/internal/perf/flame"
	"github.com/algolab/algolab/internal/perf/profiling"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

const (
	// profilesFolder is where -profile saves, beside the results.
	profilesFolder = "profiles"
	// oldSuffix ends the name of the old side's profile in a diff.
	oldSuffix = ".old.pprof"
)

// readProfiles returns those in a folder of results, by the name of their file.
func readProfiles(dir string) (map[string]flame.Profile, error) {
	profiles := map[string]flame.Profile{}
	entries, _ := os.ReadDir(filepath.Join(dir, profilesFolder)) // most results have none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".pprof" {
			continue
		}
		file, err := os.Open(filepath.Join(dir, profilesFolder, entry.Name()))
		if err != nil {
			return nil, err
		}
		profiles[entry.Name()], err = flame.Read(file, file.Name())
		file.Close()
		if err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// storedFlames draws the profiles that lab bench saved beside a file of results.
func storedFlames(resultsPath string) (map[results.ID][]byte, error) {
	if filepath.Base(resultsPath) != benchFile {
		return nil, nil
	}
	profiles, err := readProfiles(filepath.Dir(resultsPath))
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

// A question is a benchmark that changed, and the measure of a profile that can say why.
type question struct {
	pkg, benchmark string
	mode           profiling.Mode
	measure        string
	row            *verdict.Row
}

// questions returns one for each row that got better or worse. Rows that the same
// graph would answer, such as ns/op and MB/s, share the first one's.
func questions(c *verdict.Comparison) (all []question) {
	asked := map[question]bool{}
	for _, row := range c.Rows {
		q := question{pkg: row.Package, benchmark: row.Benchmark, mode: profiling.CPU, measure: "cpu"}
		switch row.Unit {
		case results.Bytes:
			q.mode, q.measure = profiling.Memory, "alloc_space"
		case results.Allocs:
			q.mode, q.measure = profiling.Memory, "alloc_objects"
		}
		changed := row.Verdict == verdict.Worse || row.Verdict == verdict.Better
		if changed && !asked[q] {
			asked[q] = true
			q.row = row
			all = append(all, q)
		}
	}
	return all
}

// An explanation is the difference between the profiles of a row's two sides.
type explanation struct {
	row   *verdict.Row
	graph flame.Graph
}

// storedExplanations finds, among the profiles that lab diff saved in dir, those of the rows that changed.
func storedExplanations(c *verdict.Comparison, dir string) (explanations []explanation, err error) {
	profiles, err := readProfiles(dir)
	if err != nil {
		return nil, err
	}
	for _, q := range questions(c) {
		for file, old := range profiles {
			stem, isOld := strings.CutSuffix(file, oldSuffix)
			p, paired := profiles[stem+".pprof"]
			if !isOld || !paired || p.Package != q.pkg || p.Name != q.benchmark {
				continue
			}
			p, err := p.Measuring(q.measure)
			if err != nil {
				continue // it is the benchmark's other profile
			}
			graph, err := flame.Diff(p, old)
			if err != nil {
				return nil, err
			}
			explanations = append(explanations, explanation{q.row, graph})
		}
	}
	return explanations, nil
}

// storedDiffFlames draws the profiles beside two result files, if one lab diff wrote both.
func storedDiffFlames(c *verdict.Comparison, oldPath, newPath string) (map[*verdict.Row][]byte, error) {
	dir := filepath.Dir(oldPath)
	if filepath.Base(oldPath) != oldFile || filepath.Clean(newPath) != filepath.Join(dir, newFile) {
		return nil, nil
	}
	explanations, err := storedExplanations(c, dir)
	if err != nil {
		return nil, err
	}
	return pagesOf(explanations)
}

// pagesOf draws the explanations as [report.Comparison] takes them.
func pagesOf(explanations []explanation) (pages map[*verdict.Row][]byte, err error) {
	pages = map[*verdict.Row][]byte{}
	for _, e := range explanations {
		if pages[e.row], err = e.graph.Page(); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// writeExplanations prints the functions and lines behind each change.
func writeExplanations(w io.Writer, explanations []explanation) error {
	for _, e := range explanations {
		if _, err := fmt.Fprintf(w, "\n%s", e.graph.Text()); err != nil {
			return err
		}
	}
	return nil
}
