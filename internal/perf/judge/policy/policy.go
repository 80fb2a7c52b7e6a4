// Package policy reads what a team has decided about its benchmarks:
// the policy file at the repository's root, and the trailers that accept a regression.
package policy

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// FileName is the policy file's, at the root of a repository.
const FileName = ".algolab.toml"

// A Policy is a parsed policy file. The zero Policy stands for no file.
type Policy struct {
	// Threshold is a fraction, or nil if the file gives none.
	Threshold *float64
	// Units is nil if the file gives none, and ["all"] for every unit, which [ParseUnits] makes nil.
	Units   []string
	Prepare string
	Args    []string
	Rules   []Rule

	ignore []string
}

// Ignores reports whether the policy says that no benchmark reads a file, given by its slash path from the root.
// A glob that matches a folder covers all that is in it.
func (p *Policy) Ignores(slashPath string) bool {
	for name := path.Clean(slashPath); name != path.Dir(name); name = path.Dir(name) {
		if slices.ContainsFunc(p.ignore, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			return true
		}
	}
	return false
}

// A Row is one unit of one benchmark.
type Row struct {
	// Dir is the package's folder from the root, as "." or "./codec", and Package its import path.
	Dir, Package string
	// Name has neither "Benchmark" nor the GOMAXPROCS suffix.
	Name string
	// Unit may be empty for [Policy.Unmatched], and then stands for any.
	Unit string
	// AnyBelow makes the row stand, except in [Policy.RuleFor], for a benchmark whose sub-benchmarks are unknown.
	AnyBelow bool
}

// A Rule gives some rows a threshold of their own, or skips them.
type Rule struct {
	// Threshold is a fraction. It is nil if and only if Skip is set.
	Threshold *float64
	Skip      bool
	// Unit is empty for a rule on every unit.
	Unit string
	// Line is where the rule starts in the file.
	Line int

	// Each of these matches everything if it is nil.
	packages *packagePattern
	bench    *benchPattern
}

// RuleFor returns the last rule that matches a row.
// For a row with no Unit, that is the last one which holds for every unit.
func (p *Policy) RuleFor(row Row) (Rule, bool) {
	row.AnyBelow = false
	for _, rule := range slices.Backward(p.Rules) {
		if rule.matchesBenchmark(row) && (rule.Unit == "" || rule.Unit == row.Unit) {
			return rule, true
		}
	}
	return Rule{}, false
}

// Skips reports whether the rules skip a benchmark in every unit, with all its sub-benchmarks.
func (p *Policy) Skips(row Row) bool {
	exact := row
	exact.AnyBelow = false
	for _, rule := range slices.Backward(p.Rules) {
		switch {
		case !rule.Skip && rule.matchesBenchmark(row):
			return false
		case rule.Skip && rule.Unit == "" && rule.matchesBenchmark(exact):
			return true
		}
	}
	return false
}

// Unmatched returns the rules that match none of the rows. A rule that a later one overrides still matches.
func (p *Policy) Unmatched(rows []Row) (unmatched []Rule) {
	for _, rule := range p.Rules {
		matches := func(row Row) bool {
			return rule.matchesBenchmark(row) && (rule.Unit == "" || row.Unit == "" || rule.Unit == row.Unit)
		}
		if !slices.ContainsFunc(rows, matches) {
			unmatched = append(unmatched, rule)
		}
	}
	return unmatched
}

func (r Rule) matchesBenchmark(row Row) bool {
	if r.packages != nil && !r.packages.matches(row) {
		return false
	}
	return r.bench == nil || r.bench.matches(row.Name, row.AnyBelow)
}
