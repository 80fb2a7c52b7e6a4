// Package flame turns pprof profiles into tables, flame graph pages and folded stacks.
package flame

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"
)

// A profile records what was run in comments with these prefixes.
const (
	benchmarkComment  = "benchmark: "
	operationsComment = "operations: "
)

// Record notes in p what was run, and how many times.
func Record(p *profile.Profile, benchmark string, operations int) {
	p.Comments = append(p.Comments, benchmarkComment+benchmark, operationsComment+strconv.Itoa(operations))
}

// A Profile is one measure of a pprof profile.
type Profile struct {
	// Name is the benchmark that was run, or else the file's name.
	Name string
	// Operations is how many times it ran, or 0 if that is not known.
	Operations int

	data    *profile.Profile
	measure int
}

// Parse reads the default measure of a profile.
func Parse(contents []byte, file string) (Profile, error) {
	data, err := profile.ParseData(contents)
	if err == nil && len(data.SampleType) == 0 {
		err = errors.New("it measures nothing")
	}
	if err != nil {
		if bytes.HasPrefix(contents, []byte("go 1.")) {
			err = errors.New("it is an execution trace, which go tool trace opens")
		}
		return Profile{}, fmt.Errorf("%s is not a pprof profile: %w", file, err)
	}
	p := Profile{Name: file, data: data, measure: len(data.SampleType) - 1}
	for _, comment := range data.Comments {
		if name, ok := strings.CutPrefix(comment, benchmarkComment); ok {
			p.Name = name
		} else if count, ok := strings.CutPrefix(comment, operationsComment); ok {
			operations, _ := strconv.Atoi(count)
			p.Operations = max(operations, 0)
		}
	}
	if preferred, err := p.Measuring(data.DefaultSampleType); err == nil {
		return preferred, nil
	}
	return p, nil
}

// Measuring returns another measure of the same profile, such as "inuse_space".
func (p Profile) Measuring(measure string) (Profile, error) {
	if p.measure = slices.IndexFunc(p.data.SampleType, func(t *profile.ValueType) bool { return t.Type == measure }); p.measure < 0 {
		return Profile{}, fmt.Errorf("%s does not measure %s", p.Name, measure)
	}
	return p, nil
}

// Empty reports whether the profile has no samples of its measure.
func (p Profile) Empty() bool {
	return !slices.ContainsFunc(p.data.Sample, func(s *profile.Sample) bool { return s.Value[p.measure] != 0 })
}

func (p Profile) kind() *profile.ValueType { return p.data.SampleType[p.measure] }

// Stack returns the names of a sample's functions, the innermost first.
func Stack(sample *profile.Sample) []string {
	var names []string
	for _, location := range sample.Location {
		for _, line := range location.Line {
			if line.Function != nil {
				names = append(names, line.Function.Name)
			}
		}
		if len(location.Line) == 0 {
			names = append(names, fmt.Sprintf("%#x", location.Address))
		}
	}
	return names
}
