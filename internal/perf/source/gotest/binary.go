package gotest

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// Layouts is how many builds of each package take turns.
//
// Where the linker happens to put a hot loop can change its speed by a tenth. That is
// luck and no regression, so each build has its functions in another random order.
const Layouts = 32

// layoutSeed is new for each run, so that two runs do not share their luck.
// Both sides of one run use it, so that they share as much as they can.
var layoutSeed = 1 + rand.IntN(1<<30)

// stripped links in half the time. A constant build ID lets equal code give
// equal binaries. An empty one would leave out the UUID that macOS requires.
var stripped = []string{"-s", "-w", "-buildid=algolab"}

// Binary returns the package's test binary in one of the [Layouts], and links it if need be.
// It is linked as the packages are that it is compared with.
func (p *Package) Binary(ctx context.Context, layout int, rivals ...*Package) (string, error) {
	return p.build(ctx, slices.Concat(stripped, layoutFlags(layout, append([]*Package{p}, rivals...))), p.Builder.overlayFlag)
}

// layoutFlags are only those that all the toolchains have, or the flags would be part of the comparison.
func layoutFlags(layout int, packages []*Package) (flags []string) {
	anyIsBefore := func(release string) bool {
		return slices.ContainsFunc(packages, func(p *Package) bool { return p.Builder.IsBefore(release) })
	}
	if !anyIsBefore("go1.23") {
		flags = append(flags, fmt.Sprintf("-randlayout=%d", layoutSeed+layout))
	}
	if !anyIsBefore("go1.25") {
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
func (p *Package) CountedBinary(ctx context.Context, packages []string, testFiles map[string][]byte) (string, error) {
	overlayFlag, err := p.Builder.writeOverlay(filepath.Join(p.folder, "counted"), true, testFiles)
	if err != nil {
		return "", err
	}
	// The harness reaches the counters by a linkname. Only atomic ones are right across threads.
	linkFlags := slices.Concat(stripped, []string{"-checklinkname=0"})
	return p.build(ctx, linkFlags, overlayFlag, "-cover", "-covermode=atomic", "-coverpkg="+strings.Join(packages, ","))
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
