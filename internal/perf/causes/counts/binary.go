package counts

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Binary is a package's test binary, with counters in all its Go code outside the runtime.
type Binary struct {
	path string
	// dirs has the folder of each package with counters, by import path.
	dirs    map[string]string
	sources map[string]*source
}

// Build builds it. The first build on a machine compiles the standard library again.
func Build(ctx context.Context, p *gotest.Package) (*Binary, error) {
	if p.Builder.IsBefore("go1.23") {
		return nil, fmt.Errorf("counting needs Go 1.23, and this is %s", p.Builder.GoVersion)
	}
	bin := &Binary{sources: map[string]*source{}}
	packages, err := bin.choosePackages(ctx, p)
	if err != nil {
		return nil, err
	}
	testFiles, err := instrumentTests(ctx, p)
	if err != nil {
		return nil, err
	}
	bin.path, err = p.CountedBinary(ctx, packages, testFiles)
	return bin, err
}

func (bin *Binary) choosePackages(ctx context.Context, p *gotest.Package) (chosen []string, err error) {
	output, _, err := p.Builder.Go(ctx, []string{"list", "-deps", "-test", "-json=ImportPath,Dir,Standard,Deps"}, p.ImportPath)
	if err != nil {
		return nil, err
	}
	type listed struct {
		ImportPath, Dir string
		Standard        bool
		Deps            []string
	}
	var all []listed
	var ofRuntime []string
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var l listed
		if err := decoder.Decode(&l); err != nil {
			return nil, err
		}
		if l.ImportPath == "runtime" {
			ofRuntime = l.Deps
		}
		all = append(all, l)
	}
	bin.dirs = map[string]string{p.ImportPath + "_test": p.Dir}
	for _, l := range all {
		path, _, _ := strings.Cut(l.ImportPath, " ")
		if bin.dirs[path] == "" && path != p.ImportPath+".test" && !(l.Standard && isNoisy(path, ofRuntime)) {
			bin.dirs[path] = l.Dir
			chosen = append(chosen, path)
		}
	}
	return chosen, nil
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
	for i, path := range p.TestFiles {
		variable := fmt.Sprint("algolabCounters", i)
		instrumented, err := p.Builder.Tool(ctx, "cover", "-mode=atomic", "-var="+variable, path)
		if err != nil {
			return nil, err
		}
		files[path] = instrumented
		clause, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
		if err != nil {
			return nil, err
		}
		importPath := p.ImportPath
		if clause.Name.Name != p.Name {
			importPath += "_test"
		}
		files[filepath.Join(p.Dir, fmt.Sprintf("algolab_counters%d_test.go", i))] = fmt.Appendf(nil,
			"package %s\nimport algolabTesting \"testing\"\nfunc init() { algolabTesting.LabCountTestFile(%q, %[3]s.Count[:], %[3]s.Pos[:], %[3]s.NumStmt[:]) }\n",
			clause.Name.Name, importPath+"/"+filepath.Base(path), variable)
	}
	return files, nil
}
