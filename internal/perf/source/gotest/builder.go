// Package gotest builds a package's test binary, and lists and runs its benchmarks.
// It adds nothing to the package.
package gotest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/process"
)

// Options say how a tree is built and run.
type Options struct {
	// Flags are for go build, and TestFlags for the test binary.
	Flags, TestFlags []string
	// Env has the variables, as KEY=VALUE, that the build and the run get beyond the lab's own.
	Env []string
	// Prepare is a shell command, which runs at the root of the copy before the build.
	Prepare string
}

// A Builder runs the go command in one module of a tree.
type Builder struct {
	Options
	Redactor
	Tree *checkout.Tree
	// Dir is where the go command runs.
	Dir string
	// GoVersion is the version of the toolchain that the module selects.
	GoVersion string
	// MaySwitch is true if GOTOOLCHAIN lets a module ask for a later toolchain.
	MaySwitch bool
	// GoEnv has the settings of go env that shape the code, as KEY=VALUE.
	GoEnv []string
	// Workspace is the go.work file in force, or "" or "off".
	Workspace string

	store                 *Store
	program, goroot, goos string
	goflags               []string
	// buildEnv is for the go command alone.
	buildEnv    []string
	overlayFlag string
}

// NewBuilder prepares to build the module that holds a folder of a tree.
func NewBuilder(ctx context.Context, tree *checkout.Tree, dir string, options Options, store *Store) (*Builder, error) {
	b := &Builder{Options: options, Redactor: NewRedactor(options), Tree: tree, Dir: dir, store: store}
	if b.program = b.findGo(); b.program == "" {
		return nil, errors.New("the Go toolchain is needed to build benchmarks, and go is not on PATH")
	}
	shaping := []string{"GOFLAGS", "GOEXPERIMENT", "GOAMD64", "GOARM64", "CGO_ENABLED"}
	output, _, err := b.run(ctx, slices.Concat([]string{"env", "-json", "GOVERSION", "GOROOT", "GOOS", "GOMODCACHE", "GOWORK", "GOTOOLCHAIN"}, shaping))
	if err != nil {
		return nil, err
	}
	var env map[string]string
	if err := json.Unmarshal(output, &env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	b.GoVersion, b.goroot, b.goos, b.goflags = env["GOVERSION"], env["GOROOT"], env["GOOS"], splitGOFLAGS(env["GOFLAGS"])
	b.Workspace, b.MaySwitch = env["GOWORK"], strings.HasSuffix(env["GOTOOLCHAIN"], "auto") || strings.HasSuffix(env["GOTOOLCHAIN"], "path")
	for _, key := range shaping {
		if env[key] != "" {
			b.GoEnv = append(b.GoEnv, key+"="+env[key])
		}
	}
	folder, err := store.newFolder()
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(b.goroot, env["GOMODCACHE"]+string(filepath.Separator)) {
		if err := b.linkToolchain(filepath.Join(folder, "goroot")); err != nil {
			return nil, err
		}
	}
	b.overlayFlag, err = b.writeOverlay(folder, false, nil)
	return b, err
}

// setting returns a variable of the side's own environment.
func (o Options) setting(key string) (value string, found bool) {
	for _, setting := range slices.Backward(o.Env) {
		if value, found = strings.CutPrefix(setting, key+"="); found {
			return value, true
		}
	}
	return "", false
}

func (b *Builder) searchPath() string {
	if path, found := b.setting("PATH"); found {
		return path
	}
	return os.Getenv("PATH")
}

// findGo looks on the side's own PATH, so that two installed toolchains can be compared.
func (b *Builder) findGo() string {
	for _, folder := range filepath.SplitList(b.searchPath()) {
		if program, err := exec.LookPath(filepath.Join(folder, "go")); err == nil && filepath.IsAbs(program) {
			return program
		}
	}
	return ""
}

// linkToolchain gives a downloaded toolchain a path outside the module cache, where no overlay may reach.
func (b *Builder) linkToolchain(link string) error {
	if err := os.Symlink(b.goroot, link); err != nil {
		return fmt.Errorf("cannot use %s from the module cache, so put it on PATH: %w", b.GoVersion, err)
	}
	b.goroot, b.program = link, filepath.Join(link, "bin", "go")
	b.buildEnv = []string{"GOROOT=" + link, "GOTOOLCHAIN=local"}
	return nil
}

// IsBefore reports whether the toolchain is older than a release such as "go1.23".
func (b *Builder) IsBefore(release string) bool {
	return version.IsValid(b.release()) && version.Compare(b.release(), release) < 0
}

// release is GoVersion without the experiments that may follow it.
func (b *Builder) release() string {
	release, _, _ := strings.Cut(b.GoVersion, " ")
	return release
}

// A BuildError is what the go command said when it failed.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return e.Output }

var machineFault = regexp.MustCompile(`(?i).*(no space left on device|disk quota exceeded|not enough space on the disk|/(compile|link|asm): signal: killed).*`)

// MachineFault returns an error if a program's output shows that the machine failed it. No side is to blame for that.
func MachineFault(output string) error {
	if line := machineFault.FindString(output); line != "" {
		return fmt.Errorf("this machine has run out of disk space or memory: %s", line)
	}
	return nil
}

// Go runs a verb of the go command, such as "list", with the user's build flags and then the arguments.
func (b *Builder) Go(ctx context.Context, verb []string, args ...string) (stdout, stderr []byte, err error) {
	return b.run(ctx, slices.Concat(verb, b.Flags, args))
}

// Tool runs one of the toolchain's own programs, such as cover.
func (b *Builder) Tool(ctx context.Context, args ...string) ([]byte, error) {
	stdout, _, err := b.run(ctx, append([]string{"tool"}, args...))
	return stdout, err
}

// asides are the go command's lines that come before an error, and are no part of it.
var asides = regexp.MustCompile(`(?m)^(warning: no packages being|go: downloading) .*\n`)

func (b *Builder) run(ctx context.Context, args []string) (stdout, stderr []byte, err error) {
	cmd := b.Command(ctx, b.Dir, b.program, args...)
	// So that a build that is killed leaves nothing behind.
	cmd.Env = slices.Concat(cmd.Env, []string{"GOTMPDIR=" + b.store.folder}, b.buildEnv)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	stdout, err = cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case err != nil && complaints.Len() > 0:
		output := b.Redact(b.relative(asides.ReplaceAllString(complaints.String(), "")))
		err = cmp.Or(MachineFault(output), error(&BuildError{output}))
	}
	return stdout, complaints.Bytes(), err
}

// relative takes the copy's temporary path out of a message.
func (b *Builder) relative(message string) string {
	return strings.ReplaceAll(strings.TrimSpace(message), b.Tree.Root+string(filepath.Separator), "")
}

// Command returns a command with the builder's environment. As under go test, its toolchain is first on PATH.
func (b *Builder) Command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := process.Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(checkout.Environ(), []string{"PWD=" + dir}, b.store.temporaryEnv(), b.Env)
	if b.goroot != "" {
		cmd.Env = append(cmd.Env, "PATH="+filepath.Join(b.goroot, "bin")+string(filepath.ListSeparator)+b.searchPath())
	}
	return cmd
}
