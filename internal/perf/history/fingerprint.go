package history

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// A fingerprint is the same for two commits at which a package's benchmarks run the same thing.
type fingerprint [sha256.Size]byte

// fingerprintOf covers the test binary, and the files that it may read. A program that it starts may read any.
// The binary names its source files, so only sides whose folders are equally long can match.
func fingerprintOf(ctx context.Context, s *side.Listed, files checkout.Digests, p *gotest.Package) (fingerprint, error) {
	built, err := p.Binary(ctx, gotest.Layout{})
	if err != nil {
		return fingerprint{}, err
	}
	binary, err := os.ReadFile(built)
	if err != nil {
		return fingerprint{}, err
	}
	hash := sha256.New()
	hash.Write(bytes.ReplaceAll(binary, []byte(filepath.ToSlash(s.Folder())), nil))
	access, trace := s.FileAccess(p), s.Trace(s.Reads[p.ImportPath])
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if trace.Program != "" || access.WhyItReads(file, trace) != "" {
			fmt.Fprintln(hash, file, files[file])
		}
	}
	return fingerprint(hash.Sum(nil)), nil
}
