package side

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// find looks up the scope's packages, with one go command for each module.
func (s *Side) find(ctx context.Context) error {
	s.Modules, s.Packages, s.Broken, s.IgnoredSources = nil, nil, nil, nil
	var patternsByDir ordered.Map[string, []string]
	lookups := map[string][]lookup{}
	var leftOut []string
	for _, pattern := range s.Patterns {
		found, below := s.lookups(pattern)
		lookups[pattern], leftOut = found, append(leftOut, below...)
		for _, l := range found {
			ordered.Append(&patternsByDir, l.dir, l.pattern)
		}
	}
	missing := map[lookup]string{}
	var reached []string
	for _, dir := range patternsByDir.Keys {
		found, err := s.findIn(ctx, dir, patternsByDir.Get(dir))
		if err := s.addModuleFailure(dir, err); err != nil {
			return err
		}
		for pattern, why := range found.Missing {
			missing[lookup{dir, pattern}] = why
		}
		reached = append(reached, moduleOf(dir))
		for _, p := range found.Packages {
			reached = append(reached, moduleOf(p.Dir)) // in a workspace it may be another
		}
	}
	s.Missing = map[string]string{}
	for pattern, all := range lookups {
		if !slices.ContainsFunc(all, func(l lookup) bool { return missing[l] == "" }) {
			s.Missing[pattern] = missing[all[0]]
		}
	}
	s.noteLeftOut(slices.DeleteFunc(leftOut, func(module string) bool { return slices.Contains(reached, module) }))
	return nil
}

// addModuleFailure passes over a module that was only swept in and has no benchmark, such as a stale example.
func (s *Side) addModuleFailure(dir string, err error) error {
	module := cmp.Or(moduleOf(dir), dir)
	if _, failed := errors.AsType[*gotest.BuildError](err); failed && s.CrossesModules && !mentionsBenchmarks(module) {
		return nil
	}
	return addBuildFailure(&s.Broken, strings.TrimSuffix("./"+s.Relative(module), "/.")+"/...", err)
}

func (s *Side) findIn(ctx context.Context, dir string, patterns []string) (gotest.Found, error) {
	builder, err := s.builderIn(ctx, dir)
	if err != nil {
		return gotest.Found{}, err
	}
	found, err := builder.Find(ctx, patterns)
	if err != nil {
		return gotest.Found{}, err
	}
	for _, p := range found.Packages {
		if s.Package(p.ImportPath) == nil {
			s.Packages = append(s.Packages, p)
		}
	}
	s.Modules = append(s.Modules, found.Module)
	for _, p := range found.Packages {
		s.addIgnoredSources(p)
	}
	return found, nil
}

func (s *Side) addIgnoredSources(tested *gotest.Package) {
	for _, p := range tested.Dependencies() {
		// What a vendor folder or a module cache holds is given by go.mod, and not generated.
		if p.Standard || p.Version != "" {
			continue
		}
		dir := s.Relative(p.Dir)
		for _, input := range slices.Concat(p.GoFiles, p.CgoFiles, p.AsmFiles, p.OtherFiles) {
			file := path.Join(dir, input)
			isIgnored := slices.ContainsFunc(s.Tree.Ignored, func(ignored string) bool { return strings.HasPrefix(file+"/", ignored+"/") })
			if isIgnored && !slices.Contains(s.IgnoredSources, file) {
				s.IgnoredSources = append(s.IgnoredSources, file)
			}
		}
	}
}

func (s *Side) builderIn(ctx context.Context, dir string) (*gotest.Builder, error) {
	if i := slices.IndexFunc(s.builders, func(b *gotest.Builder) bool { return b.Dir == dir }); i >= 0 {
		return s.builders[i], nil
	}
	options := s.options()
	builder, err := gotest.NewBuilder(ctx, s.Tree, dir, options, s.store)
	if module := moduleOf(dir); err == nil && module != "" && !usesModule(builder.Workspace, module) {
		options.Env = append(slices.Clone(options.Env), "GOWORK=off")
		builder, err = gotest.NewBuilder(ctx, s.Tree, dir, options, s.store)
	}
	if err != nil {
		return nil, err
	}
	s.builders = append(s.builders, builder)
	return builder, nil
}

func (s *Side) noteLeftOut(modules []string) {
	if len(modules) == 0 {
		return
	}
	for i, module := range modules {
		modules[i] = "./" + s.Relative(module)
	}
	s.note(results.LeftOut, "as for go test, ... leaves out other modules: %s; name them too, or use lab review",
		strings.Join(ordered.Distinct(modules), ", "))
}
