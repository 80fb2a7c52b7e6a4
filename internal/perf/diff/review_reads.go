package diff

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// findReaders gives a reason to the functions whose code is unaffected, but that read a changed file or may do so unseen.
// Their code being the same, the two sides do the same until such a read, so it is enough to run the new one.
func (r *review) findReaders(ctx context.Context, p *reviewedPackage) error {
	isOpen := func(f *function) bool { return f.isOurs() && f.reason == "" }
	changed := slices.DeleteFunc(slices.Clone(r.changedFiles), func(file string) bool { return r.Policy.Ignores(file) || file == policy.FileName })
	if len(changed) == 0 || !slices.ContainsFunc(p.functions, isOpen) {
		return nil
	}
	changedData := slices.DeleteFunc(slices.Clone(changed), r.isSource)
	if len(changedData) == 0 && !p.MayReadSource && r.sides[1].Prepare == "" {
		return nil
	}
	if p.UsesCgo && len(changedData) > 0 {
		p.chooseOpen(isOpen, fmt.Sprintf("%s changed, and what its C code reads cannot be seen", changedData[0]))
		return nil
	}
	return r.runOnceEach(ctx, p, isOpen, changed[0])
}

// isSource reports whether a changed file is Go's to build from, in some package.
func (r *review) isSource(file string) bool {
	if slices.ContainsFunc(r.packages, func(p *reviewedPackage) bool { return p.analysis.BuildsFrom(file) }) {
		return path.Ext(file) == ".go" || path.Ext(file) == ".s"
	}
	isData := slices.Contains(strings.Split(file, "/"), "testdata")
	return !isData && (path.Ext(file) == ".go" || slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, path.Base(file)))
}

func (p *reviewedPackage) chooseOpen(isOpen func(*function) bool, reason string) {
	for _, f := range p.functions {
		if isOpen(f) {
			f.reason = reason
		}
	}
}

// runOnceEach starts a new process after a function that reads a changed file,
// since a later one may read the same through a cache that the first has filled.
func (r *review) runOnceEach(ctx context.Context, p *reviewedPackage, isOpen func(*function) bool, changedFile string) error {
	seen := map[*function]bool{}
	isLeft := func(f *function) bool { return isOpen(f) && !seen[f] }
	for slices.ContainsFunc(p.functions, isLeft) {
		listing, err := r.ListPackage(ctx, p.Package, p.parts(func(f *function) gotest.Part { return partIf(isLeft(f), gotest.RunOnce) }))
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil || slices.ContainsFunc(listing.Failures, func(f results.Failure) bool { return f.Name == "" }) {
			p.chooseOpen(isLeft, "it could not be run to see what it reads")
			return nil
		}
		for _, f := range p.functions {
			if !isLeft(f) {
				continue
			}
			seen[f] = true
			if f.reason = r.whyItsReadsMatter(listing.Reads[f.name], changedFile); f.reason != "" {
				p.chooseSharers(f, isLeft)
				break
			}
		}
	}
	return nil
}

// chooseSharers chooses the later functions that may use what a reader has left in a variable of the tests.
func (p *reviewedPackage) chooseSharers(reader *function, isLeft func(*function) bool) {
	var left []string
	for _, f := range p.functions {
		if isLeft(f) {
			left = append(left, f.name)
		}
	}
	shared := benchsource.SharedVariables(p.TestFiles, reader.name, left)
	for _, f := range p.functions {
		if variable, found := shared[f.name]; found {
			f.reason = fmt.Sprintf("it shares %s with Benchmark%s, and %s", variable, reader.name, reader.reason)
		}
	}
}

func (r *review) whyItsReadsMatter(reads []gotest.Read, changedFile string) string {
	for _, read := range reads {
		changed := slices.DeleteFunc(side.Differing(r.sides, read.Path), r.Policy.Ignores)
		if read.Program || len(changed) == 0 {
			continue
		}
		if file, _ := r.sides[1].Locate(read.Path); file != changed[0] {
			return fmt.Sprintf("it reads the folder of %s, which changed", changed[0])
		}
		return fmt.Sprintf("it reads %s, which changed", changed[0])
	}
	if i := slices.IndexFunc(reads, func(read gotest.Read) bool { return read.Program }); i >= 0 {
		return fmt.Sprintf("it starts %s, which may read what changed, such as %s", filepath.Base(reads[i].Path), changedFile)
	}
	return ""
}
