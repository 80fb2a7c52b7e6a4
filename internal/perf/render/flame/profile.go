// Package flame turns pprof profiles into tables, flame graph pages and folded stacks.
//
// A [Profile] is one measure of a pprof profile. A [Graph] is a profile, or its
// difference from an older one, in figures per operation where the count is known.
package flame

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A profile past these limits is refused. Real ones have a few megabytes.
const (
	maxBytes  = 64 << 20   // after decompression
	maxFrames = 20_000_000 // over all stacks; inlining lets a small file name many
)

var errTooLarge = fmt.Errorf("the limit is %d MiB after decompression, and %d million stack frames", maxBytes>>20, maxFrames/1_000_000)

// A Profile is one measure of a pprof profile.
type Profile struct {
	profiling.Run

	data    *profile.Profile
	measure int // an index of data.SampleType
	// excerpts is the source that is known, and onDisk where its files were found.
	excerpts map[place]excerpt
	onDisk   map[string]string
	// focus and ignore are nil unless the profile is filtered.
	focus, ignore *regexp.Regexp
}

// Read reads the default measure of a profile. The name of its file serves in
// messages, and as its Name if it records no benchmark.
func Read(r io.Reader, file string) (Profile, error) {
	data, err := decode(r)
	if errors.Is(err, errTooLarge) {
		return Profile{}, fmt.Errorf("%s is too large: %w", file, err)
	}
	if err != nil {
		return Profile{}, fmt.Errorf("%s is not a pprof profile: %w", file, err)
	}
	p := newProfile(data, profiling.Run{Name: baseName(file)})
	p.readComments()
	return p, nil
}

func newProfile(data *profile.Profile, run profiling.Run) Profile {
	p := Profile{Run: run, data: data, measure: len(data.SampleType) - 1, excerpts: map[place]excerpt{}}
	if preferred, err := p.Measuring(data.DefaultSampleType); err == nil {
		return preferred
	}
	return p
}

func decode(r io.Reader) (*profile.Profile, error) {
	contents, err := readWithinLimit(r)
	if err == nil && isGzip(contents) {
		contents, err = expand(contents)
	}
	switch {
	case err != nil:
		return nil, err
	case isGzip(contents): // pprof would expand it with no limit
		return nil, errors.New("it is compressed twice; gunzip it once")
	case bytes.HasPrefix(contents, []byte("go 1.")):
		return nil, errors.New("it is an execution trace, which go tool trace opens")
	}
	data, err := profile.ParseData(contents)
	switch {
	case err != nil:
		return nil, err
	case len(data.SampleType) == 0:
		return nil, errors.New("it measures nothing")
	case countFrames(data) > maxFrames:
		return nil, errTooLarge
	}
	return data, nil
}

func isGzip(contents []byte) bool { return bytes.HasPrefix(contents, []byte{0x1f, 0x8b}) }

func expand(compressed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return readWithinLimit(r)
}

func readWithinLimit(r io.Reader) ([]byte, error) {
	contents, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(contents) > maxBytes {
		return nil, errTooLarge
	}
	return contents, err
}

func countFrames(data *profile.Profile) (frames int64) {
	for _, sample := range data.Sample {
		for _, location := range sample.Location {
			frames += int64(max(len(location.Line), 1))
		}
	}
	return frames
}

// Measuring returns another measure of the same profile, such as "inuse_space".
func (p Profile) Measuring(measure string) (Profile, error) {
	var known []string
	for _, sampleType := range p.data.SampleType {
		known = append(known, sampleType.Type)
	}
	p.measure = slices.Index(known, measure)
	if p.measure < 0 {
		return Profile{}, fmt.Errorf("%s does not measure %s, only %s", printable(p.Name), printable(measure), printable(strings.Join(known, ", ")))
	}
	return p, nil
}

// Filtered keeps the stacks that have a function that matches focus, and none
// that matches ignore. Either may be nil.
func (p Profile) Filtered(focus, ignore *regexp.Regexp) Profile {
	p.focus, p.ignore = focus, ignore
	return p
}

func (p Profile) isFiltered() bool { return p.focus != nil || p.ignore != nil }

// samples returns those that pass the filters and have a value.
func (p Profile) samples() []*profile.Sample {
	focused, ignored := matcher(p.focus), matcher(p.ignore)
	return slices.DeleteFunc(slices.Clone(p.data.Sample), func(sample *profile.Sample) bool {
		return sample.Value[p.measure] == 0 || p.focus != nil && !focused(sample) || p.ignore != nil && ignored(sample)
	})
}

// matcher tests a stack for a function whose name matches, in full or as it is shown.
func matcher(pattern *regexp.Regexp) func(*profile.Sample) bool {
	matches := map[string]bool{}
	return func(sample *profile.Sample) bool {
		return slices.ContainsFunc(profiling.Stack(sample), func(name string) bool {
			if _, seen := matches[name]; !seen {
				matches[name] = pattern.MatchString(name) || pattern.MatchString(shortName(name))
			}
			return matches[name]
		})
	}
}

// Empty reports whether the profile has no samples of its measure that pass its filters.
func (p Profile) Empty() bool { return len(p.samples()) == 0 }

func (p Profile) kind() *profile.ValueType { return p.data.SampleType[p.measure] }
