// Package report presents what packages rank and verdict found: a ranking, a comparison or a
// history, for a terminal or as Markdown, JSON or HTML. It judges nothing itself.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// jsonVersion is the version of the JSON formats. Fields may be added without changing it.
const jsonVersion = 1

// A Report presents a ranking.
type Report struct {
	*rank.Ranking
	// Flames holds flame graph pages for the HTML, by the file of results that they were taken with.
	// An ID without a package has a name without a GOMAXPROCS suffix, and matches in any package.
	Flames map[*results.File]map[results.ID][]byte
	// Differences holds a page for a workload's winner against its runner-up.
	Differences map[*rank.Workload][]byte

	groups []*group
}

// A group is a [rank.Group] with the words and colours that it is shown in.
type group struct {
	*rank.Group
	title    string // the name, and whatever else tells the group from its namesakes
	glossary Glossary
	styles   map[string]style
	units    []string // time first
	contests int
	// followsCommits is true if the rivals are commits. The trend then tells their story, and no winner is announced.
	followsCommits bool
}

// New prepares a ranking for showing.
func New(ranking *rank.Ranking, glossary Glossary) *Report {
	r := &Report{Ranking: ranking, Flames: map[*results.File]map[results.ID][]byte{}, Differences: map[*rank.Workload][]byte{}}
	var namesakes ordered.Map[string, []*group]
	styles := map[string]style{}
	for _, ranked := range ranking.Groups {
		g := &group{Group: ranked, units: unitsOf(ranked.Workloads()), contests: len(ranked.Contests())}
		g.followsCommits = ranking.Trend != nil && g.Rivalry == rank.SourceRivals
		if g.Package == glossary.Package {
			g.glossary = glossary
		}
		g.assignStyles(styles)
		ordered.Append(&namesakes, g.Name, g)
		r.groups = append(r.groups, g)
	}
	manyPackages := slices.ContainsFunc(r.groups, func(g *group) bool { return g.Package != r.groups[0].Package })
	for _, groups := range namesakes.Values {
		assignTitles(*groups, manyPackages)
	}
	return r
}

func unitsOf(workloads []*rank.Workload) (all []string) {
	for _, w := range workloads {
		for _, result := range w.Results {
			all = append(all, result.Source.Units...)
		}
	}
	return movedToFront(ordered.Distinct(all), results.Time)
}

func movedToFront(units []string, unit string) []string {
	if at := slices.Index(units, unit); at > 0 {
		return slices.Insert(slices.Delete(units, at, at+1), 0, unit)
	}
	return units
}

// assignStyles gives rivals different styles. Each keeps the one that it had in an earlier group if it can.
func (g *group) assignStyles(earlier map[string]style) {
	g.styles = map[string]style{}
	taken := map[style]bool{0: true}
	for _, name := range g.Implementations {
		if s := earlier[name]; !taken[s] {
			g.styles[name], taken[s] = s, true
		}
	}
	var next style
	for _, name := range g.Implementations {
		if g.styles[name] != 0 {
			continue
		}
		for taken[next] {
			next++
		}
		g.styles[name], taken[next], earlier[name] = next, true, next
	}
}

func assignTitles(namesakes []*group, withPackage bool) {
	first := namesakes[0]
	differing := map[string]bool{}
	suffixesDiffer := false
	for _, g := range namesakes[1:] {
		suffixesDiffer = suffixesDiffer || g.Suffix != first.Suffix
		markDifferences(differing, g.Config, first.Config)
	}
	for _, g := range namesakes {
		g.title = g.Name
		if suffixesDiffer {
			g.title += g.Suffix
		}
		if withPackage && g.Package != "" {
			g.title += " in " + g.Package
		}
		if settings := g.Config.Only(func(key string) bool { return differing[key] }).String(); settings != "" {
			g.title += " (" + settings + ")"
		}
	}
}

func markDifferences(keys map[string]bool, a, b results.Config) {
	for _, config := range []results.Config{a, b} {
		for key := range config.All() {
			keys[key] = keys[key] || a.Get(key) != b.Get(key)
		}
	}
}

// maxSections is how many groups get a section of their own. The rest share one table.
const maxSections = 100

// divideGroups returns the groups that have more to show than a list of figures, and the others.
func (r *Report) divideGroups() (detailed, plain []*group) {
	for _, g := range r.groups {
		hasCurve := slices.ContainsFunc(g.Series, isCurve)
		if (len(g.Implementations) > 1 || hasCurve || g.Scales || len(r.flamesOf(g)) > 0) && len(detailed) < maxSections {
			detailed = append(detailed, g)
		} else {
			plain = append(plain, g)
		}
	}
	return detailed, plain
}

func plainTitle(plain, detailed []*group) string {
	switch {
	case len(plain) == 1:
		return plain[0].title
	case len(detailed) > 0:
		return "Other benchmarks"
	}
	return "Benchmarks"
}

// label names a workload in plain words.
func (g *group) label(w *rank.Workload) string {
	words := make([]string, len(w.Parts))
	for i, part := range w.Parts {
		words[i] = g.glossary.phrase(part)
		if part == w.Along {
			words[i] = g.size(w)
		}
	}
	return cmp.Or(strings.Join(words, ", "), g.Name)
}

func (g *group) size(w *rank.Workload) string {
	return keyWords(w.Along.Key) + " = " + w.Along.Value
}

func (g *group) seriesLabel(s *rank.Series) string {
	return cmp.Or(g.glossary.phrase(s.Parts...), g.Name)
}

// meanings explains the words of the glossary that these results use.
func (r *Report) meanings() (lines []string) {
	explained := map[string]bool{}
	for _, g := range r.groups {
		explain := func(term, shown string) {
			if meaning := g.glossary.Meanings[term]; meaning != "" && !explained[term] {
				lines = append(lines, "“"+shown+"” is "+meaning+".")
				explained[term] = true
			}
		}
		for _, s := range g.Series {
			for _, part := range s.Parts {
				explain(part.String(), g.glossary.phrase(part))
			}
		}
	}
	return lines
}

// machines describes each configuration, and each file if they stand side by side.
func (r *Report) machines() (lines []string) {
	for _, s := range r.Sources {
		lines = append(lines, s.Label+": "+describeConfig(s.Config))
	}
	if len(lines) > 0 {
		return lines
	}
	type setting struct {
		config results.Config
		procs  string
	}
	seen := map[setting]bool{}
	for _, g := range r.groups {
		s := setting{config: g.Config}
		if !g.Scales {
			s.procs = ", GOMAXPROCS " + cmp.Or(strings.TrimPrefix(g.Suffix, "-"), "1")
		}
		if !seen[s] {
			lines = append(lines, describeConfig(s.config)+s.procs)
			seen[s] = true
		}
	}
	return lines
}

func describeConfig(config results.Config) string {
	text := config.Machine()
	for key, value := range config.All() {
		switch key {
		case "cpu", "goos", "goarch", results.PairingKey, results.LayoutsKey:
		case "go":
			text += ", " + value
		default:
			text += fmt.Sprintf(", %s %s", key, value)
		}
	}
	return text
}

// methods says how the benchmarks were measured, where the lab measured them.
func (r *Report) methods() []string {
	var methods ordered.Map[string, []string]
	for _, g := range r.groups {
		for _, w := range g.Workloads() {
			for _, result := range w.Results {
				ordered.Append(&methods, result.Source.Method, result.Benchmark)
			}
		}
	}
	return describeMethods(methods, func(names []string) string { return strings.Join(names, ", ") })
}

// FailureLines says what went wrong in the runs, and so what the report may lack.
func (r *Report) FailureLines() (lines []string) {
	for i, failure := range r.Failures {
		// A wrong rival gives the same long reason in each of its benchmarks.
		if strings.Contains(failure.Name, "/impl=") && slices.ContainsFunc(r.Failures[:i], func(earlier results.Failure) bool {
			return earlier.Reason == failure.Reason && path.Base(earlier.Name) == path.Base(failure.Name)
		}) {
			continue
		}
		lines = append(lines, "The run failed, so results may be missing or wrong: "+failure.String())
	}
	return lines
}

const method = "Times are geometric means, less the highest and lowest fifth of the samples where that is sharper. " +
	"Brackets and ± are 95% confidence intervals. A ratio's interval is a t interval on log ratios, " +
	"round by round where the samples were interleaved and by Welch's method otherwise, corrected for the rivals in its workload. " +
	"A slower rival's time is the fastest's time multiplied by that ratio, so the machine's drift does not touch it. " +
	"A rival ties with the fastest if that interval holds 1 and ends within 10% of it. If it holds 1 and is wider, the ranking is unconfirmed, and has a question mark. " +
	"Growth is the k in cost = c·size^k, fitted to all sizes and to the two largest. The cost is time or, where they were counted, the statements executed (stmts/op)."

// JSON returns the whole analysis for programs.
func (r *Report) JSON() ([]byte, error) {
	type jsonGroup struct {
		*rank.Group
		Config   map[string]string `json:"config,omitempty"`
		Findings []string          `json:"findings,omitempty"`
	}
	document := struct {
		Version  int            `json:"version"`
		Warnings []string       `json:"warnings,omitempty"`
		Failures []jsonFailure  `json:"failures,omitempty"`
		Files    []*rank.Source `json:"files,omitempty"`
		Groups   []jsonGroup    `json:"groups"`
		Steps    []jsonStep     `json:"steps,omitempty"`
	}{
		Version: jsonVersion, Warnings: slices.Concat(r.FailureLines(), r.Warnings), Failures: jsonFailures(r.Failures),
		Files: r.Sources, Groups: []jsonGroup{},
	}
	for _, g := range r.groups {
		document.Groups = append(document.Groups, jsonGroup{g.Group, maps.Collect(g.Config.All()), g.findings()})
	}
	if r.Trend != nil {
		document.Steps = jsonSteps(r.Trend)
	}
	return encodeJSON(document)
}

func encodeJSON[Document any](document Document) ([]byte, error) {
	encoded, err := json.MarshalIndent(document, "", "  ")
	return append(encoded, '\n'), err
}
