package review

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// gather finds the facts that need no benchmark to run.
func (s *sides) gather(ctx context.Context, builtAlike bool) (facts Facts, uncovered []impact.Function, err error) {
	for _, file := range s.changed {
		facts.Changes = append(facts.Changes, Change{file, s.onlyCommentsDiffer(file)})
	}
	analyses := map[*compiled.Module]*impact.Analysis{}
	var changed []impact.Function
	reached := map[impact.Function]bool{}
	for _, module := range s.new.Modules {
		if analyses[module], err = s.analyze(ctx, module); err != nil {
			return facts, nil, err
		}
		changed = append(changed, analyses[module].Changed...)
		for function, isReached := range analyses[module].Reached {
			reached[function] = reached[function] || isReached
		}
	}
	for _, p := range s.new.Packages {
		facts.Packages = append(facts.Packages, s.describe(p, analyses[p.Module]))
	}
	for _, old := range s.own.Packages {
		i := slices.IndexFunc(facts.Packages, func(p *Package) bool { return p.ImportPath == old.ImportPath })
		if i < 0 {
			i, facts.Packages = len(facts.Packages), append(facts.Packages, &Package{ImportPath: old.ImportPath, FileAccess: s.own.FileAccess(old)})
		}
		s.addRemoved(facts.Packages[i], old)
	}
	for _, p := range facts.Packages {
		for i := range p.Functions {
			if !builtAlike {
				p.Functions[i].CodeChange = "the sides are built in different ways"
			}
		}
	}
	return facts, slices.DeleteFunc(ordered.Distinct(changed), func(f impact.Function) bool { return reached[f] }), nil
}

func (s *sides) onlyCommentsDiffer(file string) bool {
	if path.Ext(file) != ".go" || !impact.IsSource(file) {
		return false
	}
	before, oldErr := os.ReadFile(s.old.Path(file))
	after, newErr := os.ReadFile(s.new.Path(file))
	isCgo := bytes.Contains(after, []byte(`"C"`)) // whose comments are code
	return oldErr == nil && newErr == nil && !isCgo && benchsource.Code(before) == benchsource.Code(after)
}

// analyze asks the compiler, once for a module, which functions the change can reach.
func (s *sides) analyze(ctx context.Context, module *compiled.Module) (*impact.Analysis, error) {
	modules := pair.Of[*compiled.Module]{Old: &compiled.Module{Root: s.old.Tree.Root}, New: module}
	for _, old := range s.old.Modules {
		if s.old.Relative(old.Dir) == s.new.Relative(module.Dir) {
			modules.Old = old
		}
	}
	var packages []string
	for _, p := range s.new.Packages {
		if p.Module == module {
			packages = append(packages, p.ImportPath)
		}
	}
	return impact.Analyze(ctx, modules, packages, s.changed)
}

func functionsOf(s *side.Side, importPath string) []string {
	if p := s.Package(importPath); p != nil {
		return p.Functions()
	}
	return nil
}

func (s *sides) describe(tested *gotest.Package, analysis *impact.Analysis) *Package {
	p := &Package{ImportPath: tested.ImportPath, FileAccess: s.new.FileAccess(tested), TestdataChanged: len(s.testdata) > 0}
	edited := diff.EditedIn(s.revisions(), p.ImportPath)
	inOwn, inOld := functionsOf(s.own, p.ImportPath), functionsOf(s.old, p.ImportPath)
	for _, name := range tested.Functions() {
		f := Function{Name: name, InOld: slices.Contains(inOwn, name), InNew: true, Edit: edited[name], CodeChange: analysis.Reason(p.ImportPath, name)}
		switch {
		case slices.Contains(inOld, name):
		case f.InOld:
			f.CodeChange = "its new version does not build on the old side"
		case len(s.own.Broken) == 0:
			f.CodeChange = "it is new"
		default: // whether the old side has it cannot be told
			f.InOld, f.CodeChange = true, "the old side cannot be loaded"
		}
		p.Functions = append(p.Functions, f)
	}
	return p
}

// addRemoved adds the functions that only the old side has. They have no compiled code to compare, so their source must do.
func (s *sides) addRemoved(p *Package, old *gotest.Package) {
	kept := functionsOf(s.new, p.ImportPath)
	removed := slices.DeleteFunc(old.Functions(), func(name string) bool { return slices.Contains(kept, name) })
	if len(removed) == 0 {
		return
	}
	var files pair.Of[[]string]
	for _, imported := range old.Dependencies() {
		dir := s.own.Relative(imported.Dir)
		if imported.Standard || dir == "" {
			continue
		}
		files.Old = append(files.Old, imported.Sources()...)
		for _, file := range slices.Concat(imported.GoFiles, imported.CgoFiles) {
			files.New = append(files.New, s.new.Path(path.Join(dir, file)))
		}
		for _, file := range s.changed { // a declaration may have moved to a new file
			if path.Dir(file) == dir && strings.HasSuffix(file, ".go") {
				files.New = append(files.New, s.new.Path(file))
			}
		}
	}
	changed := benchsource.ChangedUnder(old.Module.Syntax.Files(files.Old), new(benchsource.Cache).Files(ordered.Distinct(files.New)))
	for _, name := range removed {
		f := Function{Name: name, InOld: true}
		if changed[name] != "" {
			f.CodeChange = fmt.Sprintf("it reached %s, which changed", changed[name])
		}
		p.Functions = append(p.Functions, f)
	}
}
