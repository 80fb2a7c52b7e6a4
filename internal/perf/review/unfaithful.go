package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// unbuiltChanges returns an entry without a fate for each kind of change that the sides, as they are built here, do not show.
// Its name is one that a trailer can accept.
func (r *review) unbuiltChanges(ctx context.Context, s *sides) (entries []entry, err error) {
	inGit, err := s.new.Repository.ChangedFiles(ctx, s.own.Revision, s.new.Revision)
	for _, change := range []struct{ name, detail string }{
		{"submodule", s.movedSubmodule(inGit)},
		{"generator", s.changedGenerator(r.Policy)},
		{"toolchain", s.overriddenToolchain()},
	} {
		if change.detail != "" {
			entries = append(entries, entry{Entry: &measure.Entry{Key: results.Key{Name: change.name}, Detail: change.detail}})
		}
	}
	return entries, err
}

func (s *sides) movedSubmodule(changed []string) string {
	for _, empty := range slices.Concat(s.new.Tree.EmptySubmodules, s.own.Tree.EmptySubmodules) {
		// A submodule's path stands for those inside it, too.
		if slices.ContainsFunc(changed, func(file string) bool { return strings.HasPrefix(empty+"/", file+"/") }) {
			return fmt.Sprintf("%s changes, and is not checked out; run `git submodule update --init --recursive`", empty)
		}
	}
	return ""
}

var (
	generateLine  = regexp.MustCompile(`(?m)^//go:generate\s.*`)
	toolchainLine = regexp.MustCompile(`(?m)^\s*toolchain\s+(\S+)`)
)

// linesOf returns a file's matches on each side, as the last group of each. A file that is missing has none.
func (s *sides) linesOf(file string, pattern *regexp.Regexp) pair.Of[string] {
	return pair.Map(s.revisions(), func(revision *side.Side) (lines string) {
		contents, _ := os.ReadFile(revision.Path(file))
		for _, match := range pattern.FindAllStringSubmatch(string(contents), -1) {
			lines += strings.TrimSpace(match[len(match)-1])
		}
		return lines
	})
}

// changedGenerator takes any file for a generator or its input, except prose, tests, and the code of the test binaries.
func (s *sides) changedGenerator(rules *policy.Policy) string {
	generated := diff.SharedSources(s.revisions())
	if generated == "" {
		return ""
	}
	compiled := map[string]bool{}
	for _, revision := range s.revisions().Both() {
		for _, tested := range revision.Packages {
			for _, p := range tested.Dependencies() {
				for _, source := range p.Sources() {
					compiled[source] = true
				}
			}
		}
	}
	for _, file := range s.changed {
		isCode := compiled[s.new.Path(file)] || compiled[s.own.Path(file)] || strings.HasSuffix(file, "_test.go")
		commands := s.linesOf(file, generateLine)
		if !impact.IsProse(file) && !rules.Ignores(file) && (!isCode || commands.Old != commands.New) {
			return fmt.Sprintf("%s changes, and may go into %s, which git ignores and both sides share; give -prepare 'go generate ./...', or set prepare in %s",
				file, generated, policy.FileName)
		}
	}
	return ""
}

// overriddenToolchain finds a new toolchain line that made no difference to the build.
// That is as it should be only where the go command was free to switch, and already had a later toolchain than both lines.
func (s *sides) overriddenToolchain() string {
	for _, file := range s.changed {
		lines := s.linesOf(file, toolchainLine)
		if base := path.Base(file); base != "go.mod" && base != "go.work" || lines.Old == lines.New {
			continue
		}
		for _, p := range s.new.Packages {
			old, builder := s.own.Package(p.ImportPath), p.Builder
			isInForce := s.new.Path(file) == builder.Workspace || s.new.Path(file) == p.Module.Graph[p.ImportPath].GoMod
			if old == nil || !isInForce || old.Builder.GoVersion != builder.GoVersion {
				continue
			}
			if !builder.MaySwitch || slices.Contains(lines.Both(), p.Module.GoVersion) {
				return fmt.Sprintf("the toolchain line of %s changes, yet both sides were built with %s; give -old-env GOTOOLCHAIN=%s -new-env GOTOOLCHAIN=%s",
					file, builder.GoVersion, cmp.Or(lines.Old, "local"), cmp.Or(lines.New, "local"))
			}
		}
	}
	return ""
}

// checkPointers refuses to compare the contents of a file with its Git LFS pointer.
func (s *sides) checkPointers(facts Facts) error {
	for _, file := range s.changed {
		mayRead := func(p *Package) bool { return p.WhyItReads(file, impact.Trace{}) != "" }
		for _, revision := range s.revisions().Both() {
			if revision.Tree.IsPointer(file) && slices.ContainsFunc(facts.Packages, mayRead) {
				return revision.PointerError(file)
			}
		}
	}
	return nil
}
