package profiling

import (
	"fmt"

	"github.com/google/pprof/profile"
)

// Stack returns the names of a sample's functions, the innermost first.
func Stack(sample *profile.Sample) []string {
	var names []string
	for _, location := range sample.Location {
		for _, line := range LinesOf(location) {
			names = append(names, line.Function.Name)
		}
	}
	return names
}

// Innermost returns the line that a sample fell in, and then those that it was inlined into. Without symbols there are none.
func Innermost(sample *profile.Sample) []profile.Line {
	locations := WithoutPreemption(sample.Location)
	if len(locations) == 0 {
		return nil
	}
	return locations[0].Line
}

// WithoutPreemption gives a sample that arrived with the scheduler's signal to the code that was interrupted.
// On a busy machine, half of the samples may arrive so.
func WithoutPreemption(locations []*profile.Location) []*profile.Location {
	if len(locations) > 1 && LinesOf(locations[0])[0].Function.Name == "runtime.asyncPreempt" {
		return locations[1:]
	}
	return locations
}

// LinesOf returns a location's lines, the innermost first. Without symbols, its address is the name.
func LinesOf(location *profile.Location) []profile.Line {
	if len(location.Line) == 0 {
		return []profile.Line{{Function: &profile.Function{Name: fmt.Sprintf("%#x", location.Address)}}}
	}
	return location.Line
}
