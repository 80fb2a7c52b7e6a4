// Package report works out who wins where, and presents it.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// version is that of the JSON format. Fields may be added without changing it.
const version = 1

// Options say how to read benchmark names.
type Options struct {
	ImplementationKey, SizeKey string
	// Base is the implementation that speed-ups are against. Where it is empty or
	// absent, that is the first one seen.
	Base string
	// Complexity returns an implementation's documented growth, or "".
	Complexity func(pkg, benchmark, implementation string) string
}

// A Report is the analysis of a set of results.
type Report struct {
	Version  int      `json:"version"`
	Warnings []string `json:"warnings,omitempty"`
	Groups   []*Group `json:"groups"`

	// Flames holds flame graph pages by benchmark name, for the HTML.
	Flames map[string][]byte `json:"-"`

	sizeKey         string
	implementations []string // of all groups
	styles          map[string]int
}

// A Group is one Benchmark function on one setup.
type Group struct {
	Name            string    `json:"name"`
	Package         string    `json:"package,omitempty"`
	Setup           Setup     `json:"setup"`
	Suffix          string    `json:"suffix,omitempty"`
	Findings        []string  `json:"findings,omitempty"`
	Implementations []string  `json:"implementations"`
	Base            string    `json:"base"`
	Series          []*Series `json:"series"`

	title string // Name, and whatever else tells the group from the others
}

// A Series is workloads that differ only in size.
type Series struct {
	Name       string      `json:"name"`
	Workloads  []*Workload `json:"workloads"`
	Growth     []Growth    `json:"growth,omitempty"`
	Crossovers []Crossover `json:"crossovers,omitempty"`
}

// A Workload is the rivals on one input.
type Workload struct {
	Name   string  `json:"name"`
	Size   float64 `json:"size,omitempty"`
	Paired bool    `json:"paired"`
	// Results has the fastest first.
	Results []*Result `json:"results"`
}

// A Result is one implementation on one workload.
type Result struct {
	Implementation string           `json:"implementation"`
	Benchmark      string           `json:"benchmark"`
	Samples        int              `json:"samples"`
	Seconds        verdict.Estimate `json:"seconds"`
	// Ratio is the time over the fastest's, and Tie whether that may be 1.
	Ratio verdict.Estimate `json:"ratio"`
	Tie   bool             `json:"tie"`
	// Speedup is the base's time over this one's.
	Speedup *verdict.Estimate `json:"speedup,omitempty"`
	// Metrics holds the median of each other unit.
	Metrics map[string]float64 `json:"metrics,omitempty"`

	source *results.Benchmark
}

// Growth is the k in time = c·size^k.
type Growth struct {
	Implementation string           `json:"implementation"`
	Exponent       verdict.Estimate `json:"exponent"`
	// LastExponent is from the two largest sizes alone, where overheads matter least.
	LastExponent float64 `json:"lastExponent"`
	Documented   string  `json:"documented,omitempty"`
}

// A Crossover is where the lead changes hands.
type Crossover struct {
	From      string  `json:"from"`
	To        string  `json:"to"`
	AfterSize float64 `json:"afterSize"`
	BySize    float64 `json:"bySize"`
}

// New analyses a set of results.
func New(set *results.File, options Options) (*Report, error) {
	r := &Report{Version: version, Warnings: slices.Clone(set.Warnings), sizeKey: options.SizeKey}
	r.sort(set, options)
	if options.Base != "" && !slices.Contains(r.implementations, options.Base) {
		return nil, &problem.UnknownNameError{Kind: "base", Name: options.Base, Known: r.implementations}
	}
	for _, g := range r.Groups {
		if g.Base = g.Implementations[0]; slices.Contains(g.Implementations, options.Base) {
			g.Base = options.Base
		}
		for _, s := range g.Series {
			slices.SortStableFunc(s.Workloads, func(a, b *Workload) int { return cmp.Compare(a.Size, b.Size) })
			for _, w := range s.Workloads {
				w.judge(g.Base)
			}
			s.fitGrowth(g, options)
			s.findCrossovers()
		}
		g.Findings = g.findings(options.SizeKey)
	}
	r.nameGroups(r.setups())
	r.assignStyles()
	r.warnOfNoise()
	return r, nil
}

// sort files each benchmark under its group, series and workload.
func (r *Report) sort(set *results.File, options Options) {
	guessed := false
	for _, b := range set.Benchmarks {
		name := parseName(b.Name, options)
		g := findOrAdd(&r.Groups, &Group{Name: name.group, Package: b.Package, Setup: setupOf(b.Config), Suffix: b.FullName()[len(b.Name):]}, func(a, b *Group) bool {
			return a.Name == b.Name && a.Package == b.Package && a.Setup == b.Setup && a.Suffix == b.Suffix
		})
		s := findOrAdd(&g.Series, &Series{Name: name.series}, func(a, b *Series) bool { return a.Name == b.Name })
		w := findOrAdd(&s.Workloads, &Workload{Name: name.workload, Size: name.size}, func(a, b *Workload) bool { return a.Name == b.Name })
		w.Results = append(w.Results, &Result{Implementation: name.implementation, Benchmark: b.Name, source: b})
		for _, list := range []*[]string{&g.Implementations, &r.implementations} {
			findOrAdd(list, name.implementation, func(a, b string) bool { return a == b })
		}
		guessed = guessed || name.guessed && len(w.Results) > 1
	}
	if guessed {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Some names have no %s= key, so their sub-benchmarks are shown as rivals, though they may be different inputs.", options.ImplementationKey))
	}
}

func findOrAdd[T any](list *[]T, item T, same func(a, b T) bool) T {
	if i := slices.IndexFunc(*list, func(known T) bool { return same(known, item) }); i >= 0 {
		return (*list)[i]
	}
	*list = append(*list, item)
	return item
}

func (r *Report) nameGroups(setups []Setup) {
	for _, g := range r.Groups {
		differs := func(in func(*Group) string) bool {
			return slices.ContainsFunc(r.Groups, func(other *Group) bool { return other.Name == g.Name && in(other) != in(g) })
		}
		if g.title = g.Name; differs(func(g *Group) string { return g.Suffix }) {
			g.title += g.Suffix
		}
		if differs(func(g *Group) string { return g.Package }) {
			g.title += " in " + g.Package
		}
		if len(setups) > 1 {
			g.title += " on " + g.Setup.String()
		}
	}
	if len(setups) > 1 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The results come from %d different machines or builds. They are shown apart, not pooled.", len(setups)))
	}
}

// noisySpread is the typical spread of samples above which a machine is called noisy.
const noisySpread = 0.10

func (r *Report) warnOfNoise() {
	var spreads []float64
	single := 0
	for _, g := range r.Groups {
		for _, w := range g.workloads() {
			for _, result := range w.Results {
				if result.Samples > 1 {
					spreads = append(spreads, verdict.Spread(result.times()))
				} else {
					single++
				}
			}
		}
	}
	if len(spreads) > 0 && median(spreads) > noisySpread {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The machine was noisy: a typical benchmark varied by %.0f%% between samples, so small differences will show as ties. Close other programs, or take more rounds.", 100*median(spreads)))
	}
	if single > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Benchmarks with only one sample (%d here) have no interval, and cannot be told from their rivals. Take at least 6.", single))
	}
}

func (g *Group) workloads() (all []*Workload) {
	for _, s := range g.Series {
		all = append(all, s.Workloads...)
	}
	return all
}

// A Setup is the machine and build that results came from.
type Setup struct {
	OS     string `json:"goos,omitempty"`
	Arch   string `json:"goarch,omitempty"`
	CPU    string `json:"cpu,omitempty"`
	Go     string `json:"go,omitempty"`
	Commit string `json:"commit,omitempty"`
	Tags   string `json:"tags,omitempty"`
	PGO    string `json:"pgo,omitempty"`
	Seed   string `json:"seed,omitempty"`

	all results.Config
}

func (s Setup) String() string { return s.all.String() }

func setupOf(c results.Config) Setup {
	return Setup{c.Get("goos"), c.Get("goarch"), c.Get("cpu"), c.Get("go"), c.Get("commit"), c.Get("tags"), c.Get("pgo"), c.Get("seed"), c}
}

func (r *Report) setups() (setups []Setup) {
	for _, g := range r.Groups {
		findOrAdd(&setups, g.Setup, func(a, b Setup) bool { return a == b })
	}
	return setups
}
