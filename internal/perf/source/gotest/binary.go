package gotest

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// A Layout is one way to link a test binary.
//
// Where the linker happens to put a hot loop can change its speed by a tenth. That is
// luck and no regression, so each layout has its functions in another random order.
type Layout struct {
	Number int
	// OrdinaryAlignment lets a function start in either half of a 64-byte block, as go test does.
	// Without it, code that did not change has the same luck on both sides, but an edit that moves a loop looks like a change.
	OrdinaryAlignment bool
}

// layoutSeed is new for each run, so that two runs do not share their luck.
// Both sides of one run use it, so that they share as much as they can.
var layoutSeed = 1 + rand.IntN(1<<30)

// stripped links in half the time. A constant build ID lets equal code give
// equal binaries. An empty one would leave out the UUID that macOS requires.
var stripped = []string{"-s", "-w", "-buildid=algolab"}

// Binary returns the package's test binary in a layout, and links it if need be.
// It is linked as the packages are that it is compared with.
func (p *Package) Binary(ctx context.Context, layout Layout, rivals ...*Package) (string, error) {
	return p.build(ctx, slices.Concat(stripped, layoutFlags(layout, append([]*Package{p}, rivals...))), p.Builder.overlayFlag)
}

// layoutFlags are only those that all the toolchains have, or the flags would be part of the comparison.
func layoutFlags(layout Layout, packages []*Package) (flags []string) {
	anyIsBefore := func(release string) bool {
		return slices.ContainsFunc(packages, func(p *Package) bool { return p.Builder.IsBefore(release) })
	}
	if !anyIsBefore("go1.23") {
		flags = append(flags, fmt.Sprintf("-randlayout=%d", layoutSeed+layout.Number))
	}
	if !layout.OrdinaryAlignment && !anyIsBefore("go1.25") {
		flags = append(flags, "-funcalign=64")
	}
	return flags
}

// BinaryWithSymbols returns a test binary that pprof can disassemble.
func (p *Package) BinaryWithSymbols(ctx context.Context) (string, error) {
	return p.build(ctx, nil, p.Builder.overlayFlag)
}

// CountedBinary returns a test binary that reports how often each block of some packages
// ran. Its test files are replaced, or added to, by the given contents.
// It calls while around the build, and tells it whether the build cache lacks the standard library with counters.
func (p *Package) CountedBinary(ctx context.Context, packages []string, testFiles map[string][]byte, while func(compilesStandard bool) (done func())) (string, error) {
	overlayFlag, err := p.Builder.writeOverlay(filepath.Join(p.folder, "counted"), true, testFiles)
	if err != nil {
		return "", err
	}
	// Only atomic counters are right across threads.
	flags := []string{overlayFlag, "-cover", "-covermode=atomic", "-coverpkg=" + strings.Join(packages, ",")}
	// If the dry run fails, so does the build.
	_, commands, _ := p.Builder.Go(ctx, []string{"test", "-c", "-n", "-vet=off"}, append(flags, p.ImportPath)...)
	defer while(bytes.Contains(commands, []byte(" -p fmt ")))()
	// The harness reaches the counters by a linkname.
	return p.build(ctx, slices.Concat(stripped, []string{"-checklinkname=0"}), flags...)
}

func (p *Package) build(ctx context.Context, linkFlags []string, flags ...string) (string, error) {
	b := p.Builder
	name := fnv.New64()
	fmt.Fprint(name, linkFlags, flags)
	path := filepath.Join(p.folder, fmt.Sprintf("%x.test.exe", name.Sum64())) // as Windows requires, which does no harm elsewhere
	if b.store.has(path) {
		return path, nil
	}
	// The user's flags come last, to win, unless they start with a pattern of packages.
	own := b.Flag("ldflags")
	joined := slices.Concat(linkFlags, []string{own})
	if own != "" && !strings.HasPrefix(own, "-") {
		joined = slices.Concat([]string{own}, linkFlags)
	}
	args := slices.Concat(flags, []string{"-ldflags=" + strings.Join(joined, " "), p.ImportPath})
	if _, _, err := b.Go(ctx, []string{"test", "-c", "-vet=off", "-o", path}, args...); err != nil {
		return "", err
	}
	return path, b.store.add(p, path)
}
