package main

import (
	"os"
	"path/filepath"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/flame"
)

// profilesFolder is where lab bench -profile saves, beside its results.
const profilesFolder = "profiles"

// storedFlames draws the profiles that were saved beside the result files, by benchmark.
func storedFlames(resultFiles ...string) (map[string][]byte, error) {
	pages := map[string][]byte{}
	for _, resultFile := range resultFiles {
		folder := filepath.Join(filepath.Dir(resultFile), profilesFolder)
		entries, _ := os.ReadDir(folder) // most results have none
		for _, entry := range entries {
			if filepath.Base(resultFile) != benchFile || filepath.Ext(entry.Name()) != ".pprof" {
				continue
			}
			contents, name, err := command.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			p, err := flame.Parse(contents, name)
			if err != nil {
				return nil, err
			}
			if pages[p.Name], err = flame.Of(p).Page(); err != nil {
				return nil, err
			}
		}
	}
	return pages, nil
}
