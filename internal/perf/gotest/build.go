// Package gotest builds a package's tests, and lists and samples its benchmarks.
// It adds nothing to the package: all it uses are the test binary's own flags.
package gotest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/process"
)

// A Builder runs the go command on one tree, with one set of build flags.
type Builder struct {
	Tree *checkout.Tree
	// GoVersion is that of the toolchain which the tree selects.
	GoVersion string

	flags []string
	// linkFlags are the user's own, which ours must join and not replace.
	linkFlags   string
	scratch     string
	environment []string
	packages    int
}

// NewBuilder prepares to build a tree. Binaries and temporary files go below scratch.
func NewBuilder(ctx context.Context, tree *checkout.Tree, flags []string, scratch string) (*Builder, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("the Go toolchain is needed to build benchmarks, and go is not on PATH")
	}
	temporary := filepath.Join(scratch, "tmp")
	if err := os.MkdirAll(temporary, 0o777); err != nil {
		return nil, err
	}
	b := &Builder{Tree: tree, flags: flags, scratch: scratch}
	// So that a build or a benchmark that is killed leaves nothing behind.
	b.environment = []string{"GOTMPDIR=" + temporary, "TMPDIR=" + temporary, "TMP=" + temporary}
	if workspace := os.Getenv("GOWORK"); filepath.IsAbs(workspace) {
		b.environment = append(b.environment, "GOWORK="+tree.Translate(workspace))
	}
	settings, err := b.Go(ctx, "env", "GOVERSION", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	goVersion, defaultFlags, _ := strings.Cut(string(settings), "\n")
	b.GoVersion = strings.TrimSpace(goVersion)
	b.linkFlags = lastLinkFlags(slices.Concat(strings.Fields(defaultFlags), flags))
	return b, nil
}

func lastLinkFlags(flags []string) (value string) {
	for i, flag := range flags {
		name, attached, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch {
		case name != "ldflags":
		case hasValue:
			value = attached
		case i+1 < len(flags):
			value = flags[i+1]
		}
	}
	return value
}

// A BuildError is what the go command said when it failed.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return e.Output }

// Go runs the go command in the user's folder of the tree, and returns its standard output.
func (b *Builder) Go(ctx context.Context, args ...string) ([]byte, error) {
	cmd := b.command(ctx, b.Tree.Dir, "go", args...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && complaints.Len() > 0:
		return nil, &BuildError{b.relative(complaints.String())}
	}
	return output, err
}

// relative takes the copy's temporary path out of a message.
func (b *Builder) relative(message string) string {
	return strings.ReplaceAll(strings.TrimSpace(message), b.Tree.Root+string(filepath.Separator), "")
}

func (b *Builder) command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := process.Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), b.environment...)
	return cmd
}

// Layouts is how many builds of each package take turns.
//
// Where the linker happens to put a hot loop can change its speed by a tenth. That is
// luck and no regression, so each build has its functions in another random order.
const Layouts = 32

// Binary returns the package's test binary in one of the [Layouts], and links it on first use.
func (p *Package) Binary(ctx context.Context, layout int) (string, error) {
	path := p.binaryPath(layout)
	if p.linked[layout] {
		return path, nil
	}
	linkFlags := []string{"-s", "-w", "-buildid="} // go test strips too, and it links in half the time
	goVersion, _, _ := strings.Cut(p.Builder.GoVersion, " ")
	if !isBefore(goVersion, "go1.23") {
		linkFlags = append(linkFlags, fmt.Sprintf("-randlayout=%d", layoutSeed+layout))
	}
	if !isBefore(goVersion, "go1.25") {
		linkFlags = append(linkFlags, "-funcalign=64")
	}
	err := p.Build(ctx, path, linkFlags)
	p.linked[layout] = err == nil
	return path, err
}

// binaryPath ends as Windows requires, which does no harm elsewhere.
func (p *Package) binaryPath(layout int) string {
	return filepath.Join(p.folder, fmt.Sprintf("%d.test.exe", layout))
}

func isBefore(goVersion, release string) bool {
	return version.IsValid(goVersion) && version.Compare(goVersion, release) < 0
}

// Build writes the package's test binary, with flags beyond the builder's for the linker and for the go command.
func (p *Package) Build(ctx context.Context, path string, linkFlags []string, flags ...string) error {
	b := p.Builder
	// The user's flags come last, to win, unless they start with a pattern of packages.
	joined := slices.Concat(linkFlags, []string{b.linkFlags})
	if b.linkFlags != "" && !strings.HasPrefix(b.linkFlags, "-") {
		joined = slices.Concat([]string{b.linkFlags}, linkFlags)
	}
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-o", path}, b.flags, flags, []string{"-ldflags=" + strings.Join(joined, " "), p.ImportPath})
	_, err := b.Go(ctx, args...)
	return err
}

// Command returns a command that runs a test binary in the package's folder, as go test does.
func (p *Package) Command(ctx context.Context, binary string, args ...string) *exec.Cmd {
	return p.Builder.command(ctx, p.Dir, binary, args...)
}
