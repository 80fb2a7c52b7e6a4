package explain

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

const (
	// ProfilesFolder is where -profile saves, beside the results.
	ProfilesFolder = "profiles"
	// oldSuffix ends the name of the old side's profile in a diff.
	oldSuffix = ".old.pprof"
)

// ReadProfiles returns those in a folder of results, by the name of their file.
func ReadProfiles(dir string) (map[string]flame.Profile, error) {
	profiles := map[string]flame.Profile{}
	entries, _ := os.ReadDir(filepath.Join(dir, ProfilesFolder)) // most results have none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".pprof" {
			continue
		}
		var err error
		if profiles[entry.Name()], err = flame.ReadFile(filepath.Join(dir, ProfilesFolder, entry.Name())); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// A question is a benchmark that changed, and the measure of a profile that can say why.
type question struct {
	results.ID
	mode    profiling.Mode
	measure string
	row     *verdict.Row
}

func questionOf(row *verdict.Row) question {
	q := question{ID: row.ID(), mode: profiling.CPU, measure: cpuTime}
	switch row.Unit {
	case results.Bytes:
		q.mode, q.measure = profiling.Memory, allocatedBytes
	case results.Allocs:
		q.mode, q.measure = profiling.Memory, allocatedObjects
	}
	return q
}

// questions returns one for each row that got better or worse, unless its count says why. Rows that the same
// graph would answer, such as ns/op and MB/s, share the first one's.
func questions(rows []*verdict.Row) (all []question) {
	asked := map[question]bool{}
	for _, row := range rows {
		q := questionOf(row)
		changed := row.Verdict == verdict.Worse || row.Verdict == verdict.Better
		if changed && row.Unit != results.Statements && !asked[q] {
			asked[q] = true
			q.row = row
			all = append(all, q)
		}
	}
	return all
}

// An Explanation is the difference between the profiles of a row's two sides.
type Explanation struct {
	Row   *verdict.Row
	Graph flame.Graph
}

// Stored finds the profiles that lab diff saved in dir for the rows that changed.
func Stored(c *verdict.Comparison, dir string) (explanations []Explanation, err error) {
	profiles, err := ReadProfiles(dir)
	if err != nil {
		return nil, err
	}
	for _, q := range questions(c.Rows) {
		for file, old := range profiles {
			stem, isOld := strings.CutSuffix(file, oldSuffix)
			p, paired := profiles[stem+".pprof"]
			if !isOld || !paired || p.Package != q.Package || p.Name != q.Name {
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
			explanations = append(explanations, Explanation{q.row, graph})
		}
	}
	return explanations, nil
}
