// Package annotate says what the compiler did with each line of a benchmark's code: which
// bounds it checks, what it allocates, and which calls it left in.
package annotate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Line is a line of a file, which has an absolute path.
type Line struct {
	File   string
	Number int
}

// Decisions returns the compiler's decisions in words, for the lines of some files of a package's
// test binary. It leaves out those of other modules, which would have to be compiled with their tests.
func Decisions(ctx context.Context, p *gotest.Package, files []string) (map[Line][]string, error) {
	dirs := ownPackages(p)
	var packages []string
	for path, dir := range dirs {
		if slices.ContainsFunc(files, func(file string) bool { return filepath.Dir(file) == dir }) {
			packages = append(packages, path)
		}
	}
	calls, err := remainingCalls(ctx, p, packages, files)
	if err != nil {
		return nil, err
	}
	for _, callees := range calls {
		for _, callee := range callees {
			if path, _ := splitSymbol(callee); dirs[path] != "" {
				packages = append(packages, path)
			}
		}
	}
	slices.Sort(packages)
	decisions, err := p.Module.DecisionsInTest(ctx, p.ImportPath, slices.Compact(packages))
	if err != nil {
		return nil, err
	}
	return describe(decisions, calls, dirs), nil
}

// ownPackages returns the folders of p and of what its tests import from modules that are not downloaded, by import path.
func ownPackages(p *gotest.Package) map[string]string {
	dirs := map[string]string{p.ImportPath: p.Dir}
	for _, imported := range p.Dependencies() {
		if !imported.Standard && imported.Version == "" {
			dirs[imported.Tested()] = imported.Dir
		}
	}
	return dirs
}

// A declaration is a function, as "F" or "(*T).M", and its package's folder.
type declaration struct{ dir, name string }

func describe(decisions []compiled.Decision, calls map[Line][]string, dirs map[string]string) map[Line][]string {
	checks := map[Line]int{}
	allocations := map[Line][]string{}
	inlining := map[declaration]compiled.Decision{}
	for _, d := range decisions {
		line := Line{d.File, d.Line}
		switch _, function, _ := strings.Cut(d.Function, "."); d.Kind {
		case compiled.BoundsCheck:
			checks[line]++
		case compiled.MovedToHeap, compiled.EscapesToHeap:
			if !d.IsOfLiteral() {
				allocations[line] = append(allocations[line], describeAllocation(d))
			}
		case compiled.CanInline, compiled.CannotInline:
			key := declaration{filepath.Dir(d.File), function}
			// The first is at the declaration. Later ones are of its literals, or of calls in it.
			if _, seen := inlining[key]; !seen && compiled.WithoutTypeArguments(d.Subject) == function {
				inlining[key] = d
			}
		}
	}
	words := maps.Clone(allocations)
	for line, count := range checks {
		text := fmt.Sprintf("%d bounds checks", count)
		if count == 1 {
			text = "1 bounds check"
		}
		words[line] = slices.Insert(words[line], 0, text)
	}
	for line, callees := range calls {
		for _, callee := range callees {
			path, name := splitSymbol(callee)
			words[line] = append(words[line], describeCall(callee, inlining[declaration{dirs[path], name}]))
		}
	}
	for line := range words {
		words[line] = ordered.Distinct(words[line])
	}
	return words
}

// describeAllocation gives the last step of the value's way to the heap, which is the one that decides.
func describeAllocation(d compiled.Decision) string {
	text := "allocates " + d.Subject
	switch {
	case d.Kind == compiled.MovedToHeap:
		text = "moves " + d.Subject + " to the heap"
	case d.Subject == "append":
		text = "allocates a larger slice when append needs one"
	}
	if len(d.Flow) == 0 {
		return text
	}
	last := d.Flow[len(d.Flow)-1]
	reason := cmp.Or(stepsInWords[last.Text[strings.LastIndexByte(last.Text, '(')+1:]], "it is stored where it outlives its scope")
	if last.File != d.File || last.Line != d.Line {
		reason += fmt.Sprintf(", at %s:%d", filepath.Base(last.File), last.Line)
	}
	return text + ", since " + reason
}

// stepsInWords has the ends of the compiler's notes on a step.
var stepsInWords = map[string]string{
	"return)": "it is returned", "call parameter)": "it is passed to a function that may keep it", "interface-converted)": "it is put in an interface",
	"captured by a closure)": "a closure uses it", "send)": "it is sent on a channel", "too large for stack)": "it is too large for the stack",
	"non-constant size)": "its size is not known in advance",
}

// describeCall takes what the compiler decided at the callee's declaration, if that is known.
func describeCall(callee string, d compiled.Decision) string {
	if callee == indirect {
		return "a call through an interface or a function value is not inlined"
	}
	path, name := splitSymbol(callee)
	text := path[strings.LastIndexByte(path, '/')+1:] + "." + name + " is not inlined"
	switch d.Kind {
	case compiled.CannotInline:
		return text + ": " + d.Reason
	case compiled.CanInline:
		return fmt.Sprintf("%s here, though at a cost of %d it can be elsewhere", text, d.Cost)
	}
	return text
}
