package counts

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A binary is a package's test binary, with counters in all its Go code outside the runtime.
type binary struct {
	path string
	// err says why it could not be built.
	err error
	// dirs has the folder of each package with counters, by import path.
	dirs    map[string]string
	sources map[string]*source
	syntax  *benchsource.Cache
}

func build(ctx context.Context, p *gotest.Package, progress *race.Progress) *binary {
	if p.Builder.IsBefore("go1.23") {
		return &binary{err: fmt.Errorf("counting needs Go 1.23, and this is %s", p.Builder.GoVersion)}
	}
	testFiles, err := instrumentTests(ctx, p)
	if err != nil {
		return &binary{err: err}
	}
	bin := &binary{sources: map[string]*source{}, syntax: &p.Module.Syntax}
	bin.path, bin.err = p.CountedBinary(ctx, bin.choosePackages(p), testFiles, func(compilesStandard bool) (done func()) {
		if compilesStandard {
			return progress.While("building with counters, which this once compiles the standard library again")
		}
		return progress.While("building with counters")
	})
	return bin
}

// choosePackages leaves out bench/rivals, which is to a rival what package testing is to a benchmark.
func (bin *binary) choosePackages(p *gotest.Package) (chosen []string) {
	all := p.Dependencies()
	var ofRuntime []string
	if i := slices.IndexFunc(all, func(imported *compiled.Package) bool { return imported.Path == "runtime" }); i >= 0 {
		for _, imported := range p.Module.Graph.Dependencies(all[i]) {
			ofRuntime = append(ofRuntime, imported.Path)
		}
	}
	bin.dirs = map[string]string{p.ImportPath + "_test": p.Dir}
	for _, imported := range all {
		if path := imported.Tested(); bin.dirs[path] == "" && !strings.HasSuffix(path, "/algolab/bench/rivals") && !(imported.Standard && isNoisy(path, ofRuntime)) {
			bin.dirs[path] = imported.Dir
			chosen = append(chosen, path)
		}
	}
	return chosen
}

// isNoisy reports whether a standard package's counts follow the scheduler, the collector or the harness more than the benchmark.
func isNoisy(path string, ofRuntime []string) bool {
	// The runtime imports this one, but most of its work is the user's.
	if path == "internal/strconv" {
		return false
	}
	roots := []string{"runtime", "sync", "testing", "internal/runtime", "internal/sync", "internal/race", "internal/coverage", "internal/testlog"}
	return slices.Contains(ofRuntime, path) || slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

// instrumentTests returns the package's test files with counters, which go test -cover leaves out, and files that register those.
func instrumentTests(ctx context.Context, p *gotest.Package) (map[string][]byte, error) {
	files := map[string][]byte{}
	for i, file := range p.TestFiles {
		path := file.Path
		variable := fmt.Sprint("algolabCounters", i)
		instrumented, err := p.Builder.Tool(ctx, "cover", "-mode=atomic", "-var="+variable, path)
		if err != nil {
			return nil, err
		}
		files[path] = instrumented
		importPath := p.ImportPath
		if file.Name.Name != p.Name {
			importPath += "_test"
		}
		files[filepath.Join(p.Dir, fmt.Sprintf("algolab_counters%d_test.go", i))] = fmt.Appendf(nil,
			"package %s\nimport algolabTesting \"testing\"\nfunc init() { algolabTesting.LabCountTestFile(%q, %[3]s.Count[:], %[3]s.Pos[:], %[3]s.NumStmt[:]) }\n",
			file.Name.Name, importPath+"/"+filepath.Base(path), variable)
	}
	return files, nil
}
