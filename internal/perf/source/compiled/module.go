// Package compiled says what the compiler made of a side: the packages and files of its test binaries,
// their symbols, and the compiler's decisions. It links nothing and runs none of the user's code.
package compiled

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
)

// Go runs "go VERB... BUILD-FLAGS... ARGS..." in a module's folder, with the side's flags and environment.
type Go func(ctx context.Context, verb []string, args ...string) (stdout, stderr []byte, err error)

// A Module is one module of a side. What it says of the side is found out once.
type Module struct {
	Go        Go
	Root      string // the copy's repository root, absolute
	Dir       string // where the go command runs, absolute
	GoVersion string // of the toolchain, such as "go1.26.8"
	Gcflags   string // the user's last -gcflags value, which ours join
	PGO       string // the user's -pgo value

	// Graph is filled in by [Module.Load].
	Graph  Graph
	Syntax benchsource.Cache
}

// UsesPGO reports whether a profile guides the compiler in the test binary of a package, which may be nil.
func (m *Module) UsesPGO(tested *Package) bool {
	if m.PGO != "" && m.PGO != "auto" {
		return m.PGO != "off"
	}
	if tested == nil || tested.Name != "main" {
		return false
	}
	_, err := os.Stat(filepath.Join(tested.Dir, "default.pgo"))
	return err == nil
}

// listed is what we ask of go list.
type listed struct {
	ImportPath, Name, Dir, DefaultGODEBUG string
	Standard, DepOnly                     bool
	Module                                *listedModule
	Imports, Match                        []string
	Error                                 *struct{ Pos, Err string }

	GoFiles, CgoFiles, SFiles, EmbedFiles, TestGoFiles, XTestGoFiles, InvalidGoFiles []string
	CFiles, CXXFiles, MFiles, HFiles, FFiles, SwigFiles, SwigCXXFiles, SysoFiles     []string
}

type listedModule struct {
	Path, Version, GoMod, GoVersion string
	Replace                         *listedModule
}

// list runs go list for the given fields, which spares it the work for the others. It also returns what the tools printed.
func (m *Module) list(ctx context.Context, fields string, args ...string) ([]listed, []byte, error) {
	stdout, stderr, err := m.Go(ctx, []string{"list"}, append([]string{"-e", "-json=" + fields}, args...)...)
	if err != nil {
		return nil, nil, err
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, stderr, nil
}

// failure is the first line of the package's error, or "".
func (p listed) failure() string {
	if p.Error == nil {
		return ""
	}
	return strings.TrimPrefix(p.Error.Pos+": "+firstMessage(p.Error.Err), ": ")
}

// firstMessage skips the go command's headings and progress.
func firstMessage(output string) string {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "go: downloading ") {
			return strings.TrimSpace(line)
		}
	}
	return "it failed"
}

// compilation is the outcome of compiling test binaries, by [Package.ID].
type compilation struct {
	output   map[string][]byte
	failures map[string]string
}

// compile compiles the packages under test and their tests, adding a flag of the compiler's for the chosen packages.
// The build cache replays what the compiler printed.
func (m *Module) compile(ctx context.Context, tests, chosen []string, flag string, buildFlags ...string) (compilation, error) {
	usersFlags, appliesTo, err := m.usersFlags(ctx, tests, chosen)
	if err != nil {
		return compilation{}, err
	}
	args := append([]string{"-export", "-deps", "-test"}, buildFlags...)
	for _, path := range chosen {
		flags := flag
		if slices.Contains(appliesTo, path) {
			flags = usersFlags + " " + flag
		}
		args = append(args, "-gcflags="+path+"="+flags)
	}
	packages, printed, err := m.list(ctx, "ImportPath,Error,Export", append(args, tests...)...)
	if err != nil {
		return compilation{}, err
	}
	c := compilation{output: splitOutput(printed), failures: map[string]string{}}
	for _, p := range packages {
		if p.Error != nil {
			c.failures[p.ImportPath] = p.failure()
		}
	}
	return c, nil
}

// usersFlags splits Gcflags into the flags and the packages that they are for.
// The go command takes only the last -gcflags that matches a package, so ours must repeat them.
func (m *Module) usersFlags(ctx context.Context, tests, chosen []string) (flags string, paths []string, err error) {
	value := strings.TrimSpace(m.Gcflags)
	if value == "" || value[0] == '-' {
		return value, tests, nil
	}
	pattern, flags, _ := strings.Cut(value, "=")
	if pattern == "all" { // here it means every package, even those that "go list all" leaves out
		return flags, chosen, nil
	}
	packages, _, err := m.list(ctx, "ImportPath", "-find", strings.TrimSpace(pattern))
	for _, p := range packages {
		paths = append(paths, p.ImportPath)
	}
	return flags, paths, err
}

// splitOutput cuts the tools' output at the headings "# ID". A package has one for each tool that ran.
func splitOutput(printed []byte) map[string][]byte {
	output := map[string][]byte{}
	id := ""
	for line := range bytes.Lines(printed) {
		if heading, ok := bytes.CutPrefix(line, []byte("# ")); ok {
			id = string(bytes.TrimSpace(heading))
		} else {
			output[id] = append(output[id], line...)
		}
	}
	return output
}

// err is the first failure, by ID.
func (c compilation) err() error {
	if len(c.failures) == 0 {
		return nil
	}
	id := slices.Min(slices.Collect(maps.Keys(c.failures)))
	return fmt.Errorf("%s does not build: %s", id, c.failures[id])
}
