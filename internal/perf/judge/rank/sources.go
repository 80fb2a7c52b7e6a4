package rank

import (
	"cmp"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
)

const commitKey = "commit"

// A Source is the results of one file at one commit. Sources are never pooled.
type Source struct {
	// Label is the file's name, or the commit where one file has several.
	Label  string `json:"label"`
	Commit string `json:"commit,omitempty"`
	// Config is the settings that all its results have.
	Config results.Config `json:"-"`

	benchmarks []*results.Benchmark
}

// sourcesOf divides files by commit, and keeps their order.
func sourcesOf(files []*results.File) (sources []*Source) {
	for _, file := range files {
		var commits ordered.Map[string, Source]
		for _, b := range file.Benchmarks {
			commit := b.Config.Get(commitKey)
			s := commits.At(commit, func() Source { return Source{Label: file.Name, Commit: commit, Config: b.Config} })
			s.Config = sharedSettings(s.Config, b.Config)
			s.benchmarks = append(s.benchmarks, b)
		}
		for _, s := range commits.Values {
			if len(commits.Values) > 1 && len(files) == 1 {
				s.Label = cmp.Or(s.Commit, "no commit")
			} else if len(commits.Values) > 1 {
				s.Label += " at " + cmp.Or(s.Commit, "no commit")
			}
		}
		sources = append(sources, commits.Values...)
	}
	return sources
}

func sharedSettings(a, b results.Config) results.Config {
	if a == b {
		return a
	}
	return a.Only(func(key string) bool { return a.Get(key) == b.Get(key) })
}

// overlap reports whether some benchmark is in two sources, which may then be before and after.
func overlap(sources []*Source) bool {
	seenIn := map[results.ID]*Source{}
	for _, s := range sources {
		for _, b := range s.benchmarks {
			id := results.ID{Package: b.Package, Name: b.Name}
			if other := seenIn[id]; other != nil && other != s {
				return true
			}
			seenIn[id] = s
		}
	}
	return false
}

// keysOfSources returns the keys that describe a source as a whole: they differ between
// sources, and within none. Results are set side by side across these, and across no others.
func keysOfSources(sources []*Source) map[string]bool {
	keys := map[string]bool{}
	common := sources[0].Config
	for _, s := range sources {
		common = sharedSettings(common, s.Config)
	}
	for _, s := range sources {
		for key, value := range s.Config.All() {
			keys[key] = common.Get(key) != value
		}
	}
	for _, s := range sources {
		for _, b := range s.benchmarks {
			if b.Config == s.Config {
				continue
			}
			for key, value := range b.Config.All() {
				if s.Config.Get(key) != value {
					keys[key] = false
				}
			}
		}
	}
	return keys
}
