// Package rank says which of some rival implementations wins where, and how each grows with size.
package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// Options say how to read benchmark names. The zero value leaves everything to be found out.
type Options struct {
	// RivalKey is the key, in names or in the configuration, that tells rivals apart.
	RivalKey string
	// RivalLevel is instead the level of the names that does: 0 is the function's name, 1 the part after it.
	RivalLevel *int
	SizeKey    string
	// Base is the implementation that speed-ups are against. In a group that lacks it, that is the first one seen.
	Base string
	// Complexity returns an implementation's documented growth, or "".
	Complexity func(pkg, function, implementation string) string
}

// An OptionError says that an option matches nothing in the results.
type OptionError string

func (e OptionError) Error() string { return string(e) }

// A Ranking says which implementation wins where.
type Ranking struct {
	Groups []*Group
	// Sources is set where several files or commits have the same benchmarks.
	Sources []*Source
	// Trend is set where those differ in their commit.
	Trend    *verdict.History
	Failures []results.Failure
	Warnings []string
}

// A Group is one Benchmark function under one configuration.
type Group struct {
	Name    string `json:"name"`
	Package string `json:"package,omitempty"`
	Setup   Setup  `json:"setup"`
	// Suffix is the GOMAXPROCS suffix. If Scales is true there are several, and each workload has its own.
	Suffix          string    `json:"suffix,omitempty"`
	Scales          bool      `json:"scales,omitempty"`
	Rivalry         Rivalry   `json:"rivals"`
	Implementations []string  `json:"implementations"`
	Base            string    `json:"base"`
	Series          []*Series `json:"series"`

	Config results.Config `json:"-"`
	// Records has the best implementation on the whole first. It is empty if no rivals met.
	Records []*Record `json:"-"`
	Advice  Advice    `json:"-"`

	rivalFlags []string
}

// A Setup is the settings that describe the machine and the build.
type Setup struct {
	OS     string `json:"goos,omitempty"`
	Arch   string `json:"goarch,omitempty"`
	CPU    string `json:"cpu,omitempty"`
	Go     string `json:"go,omitempty"`
	Commit string `json:"commit,omitempty"`
	Tags   string `json:"tags,omitempty"`
	PGO    string `json:"pgo,omitempty"`
	Seed   string `json:"seed,omitempty"`
}

func setupOf(c results.Config) Setup {
	return Setup{c.Get("goos"), c.Get("goarch"), c.Get("cpu"), c.Get("go"), c.Get(commitKey), c.Get("tags"), c.Get("pgo"), c.Get("seed")}
}

// A Series is workloads that differ only in size or, if they have none, in GOMAXPROCS.
type Series struct {
	Name      string      `json:"name"`
	Workloads []*Workload `json:"workloads"`
	Growth    []GrowthFit `json:"growth,omitempty"`
	// CountedGrowth is fitted to the statements executed, where those were counted, as Growth is to times.
	CountedGrowth []GrowthFit `json:"countedGrowth,omitempty"`
	Crossovers    []Crossover `json:"crossovers,omitempty"`

	Parts []Part `json:"-"`
}

// Workloads returns the workloads of all the series.
func (g *Group) Workloads() (all []*Workload) {
	for _, s := range g.Series {
		all = append(all, s.Workloads...)
	}
	return all
}

// Rank analyses the files. Each file's Name is its label, and no two may share one.
func Rank(files []*results.File, options Options) (*Ranking, error) {
	r := new(Ranking)
	rivals, files := options.rivalSlot(), slices.Clone(files)
	for i, file := range files {
		files[i] = r.withoutFailedRivals(file, rivals)
		r.Failures = append(r.Failures, file.Failures...)
		r.Warnings = slices.Concat(r.Warnings, file.Warnings, notedWarnings(file))
	}
	sources := sourcesOf(files)
	if len(sources) > 1 && overlap(sources) {
		r.Sources = sources
		r.Trend = trendOf(sources)
	}
	families := familiesOf(sources, r.Sources != nil, rivals.key)
	if err := checkSlots(families, rivals, slot{key: options.SizeKey}); err != nil {
		return nil, err
	}
	if r.Sources != nil && rivals == (slot{}) {
		rivals.key = SourceKey
	}
	var implementations []string
	for _, f := range families {
		g := f.group(rivals, options.SizeKey)
		g.judge(options)
		r.Groups = append(r.Groups, g)
		implementations = append(implementations, g.Implementations...)
	}
	if options.Base != "" && !slices.Contains(implementations, options.Base) {
		return nil, OptionError(fmt.Sprintf("unknown base %q; known: %s", options.Base, listed(ordered.Distinct(implementations))))
	}
	r.addWarnings()
	return r, nil
}

func (o Options) rivalSlot() slot {
	switch {
	case o.RivalLevel == nil:
		return slot{key: o.RivalKey}
	case *o.RivalLevel == 0:
		return slot{key: functionKey}
	}
	return slot{level: *o.RivalLevel}
}

// familiesOf takes the names apart. The source, the function or a setting
// becomes a part of the name too where it is to be compared across.
func familiesOf(sources []*Source, sideBySide bool, rivalKey string) []*family {
	var ofSource map[string]bool
	if sideBySide {
		ofSource = keysOfSources(sources)
	}
	shortened := map[results.Config]results.Config{}
	var families ordered.Map[familyKey, family]
	for _, source := range sources {
		for _, b := range source.benchmarks {
			config, known := shortened[b.Config]
			if !known {
				config = b.Config.Only(func(key string) bool { return !ofSource[key] && key != rivalKey })
				shortened[b.Config] = config
			}
			function, _, _ := strings.Cut(b.Name, "/")
			var parts []Part
			if sideBySide {
				parts = append(parts, Part{Key: SourceKey, Value: source.Label, separator: "/"})
			}
			if rivalKey == functionKey {
				parts = append(parts, Part{Key: functionKey, Value: function})
				function = "Benchmarks"
			} else if value := b.Config.Get(rivalKey); value != "" {
				parts = append(parts, Part{Key: rivalKey, Value: value})
			}
			key := familyKey{b.Package, function, config}
			f := families.At(key, func() family { return family{familyKey: key} })
			f.benchmarks = append(f.benchmarks, b)
			f.names = append(f.names, append(parts, splitName(b.Name)...))
		}
	}
	return families.Values
}

// checkSlots refuses a key or a level that no name has.
func checkSlots(families []*family, slots ...slot) error {
	for _, s := range slots {
		if s == (slot{}) || slices.ContainsFunc(families, func(f *family) bool { return f.has(s) }) {
			continue
		}
		if s.key == "" {
			return OptionError(fmt.Sprintf("no benchmark's name has a level %d; level 0 is the function's name, and each slash starts the next", s.level))
		}
		var keys []string
		for _, f := range families {
			for _, part := range slices.Concat(f.names...) {
				if part.Key != "" {
					keys = append(keys, part.Key)
				}
			}
		}
		return OptionError(fmt.Sprintf("no benchmark has the key %q; keys in the names: %s", s.key, cmp.Or(listed(ordered.Distinct(keys)), "none")))
	}
	return nil
}

// listed joins the first few of some names, for a message.
func listed(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (g *Group) judge(options Options) {
	g.Base = g.Implementations[0]
	if slices.Contains(g.Implementations, options.Base) {
		g.Base = options.Base
	}
	for _, s := range g.Series {
		slices.SortStableFunc(s.Workloads, func(a, b *Workload) int { return cmp.Compare(a.Position, b.Position) })
		for _, w := range s.Workloads {
			w.judge(g.Base, g.Rivalry)
		}
		s.Growth = g.fitGrowth(s, results.Time, options)
		s.CountedGrowth = g.fitGrowth(s, results.Statements, options)
		s.findCrossovers()
	}
	if g.Scales {
		g.measureScaling()
	}
	g.Records = g.records()
	g.Advice = g.advice()
}
