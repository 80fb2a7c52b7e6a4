package flame

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"
)

// A Run says what a profile was taken of.
type Run struct {
	// Name is the benchmark, or else the name of the profile's file.
	Name string
	// Package and Revision are empty where they are not known or do not matter.
	Package, Revision string
	// Operations is how many times the benchmark ran, or 0 if that is not known.
	Operations int
	// Reported is the benchmark's own figures for the run, by unit, such as "ns/op".
	Reported map[string]float64
	// Least and Most bound the [Statements] of an operation, over the runs that were counted.
	Least, Most float64
}

// A stored profile is plain pprof, with the rest in comments that have these prefixes.
// pprof's own tools hide a comment that starts with "#".
const (
	benchmarkComment  = "benchmark: "
	packageComment    = "package: "
	revisionComment   = "revision: "
	operationsComment = "operations: "
	reportedComment   = "reported: " // a value and its unit
	rangeComment      = "range: "    // Least and Most
	sourceComment     = "#source: "  // an excerpt, as JSON
)

// Captured returns a profile that was just taken, with its source. The go command
// looks for that from the folder dir.
func Captured(ctx context.Context, data *profile.Profile, run Run, dir string) Profile {
	return newProfile(data, run).WithSource(ctx, dir)
}

// Encode returns the profile as a file to store. That holds its run and its source,
// and no path of this machine.
func (p Profile) Encode() ([]byte, error) {
	data := p.data.Copy()
	portable := portableFiles(data)
	for _, function := range data.Function {
		function.Filename = portable[function.Filename]
	}
	for _, mapping := range data.Mapping {
		mapping.File = baseName(mapping.File)
	}
	data.Comments = p.Run.comments()
	for _, at := range slices.SortedFunc(maps.Keys(p.excerpts), comparePlaces) {
		encoded, err := json.Marshal(p.excerpts[at])
		if err != nil {
			return nil, err
		}
		data.Comments = append(data.Comments, sourceComment+string(encoded))
	}
	var contents bytes.Buffer
	err := data.Write(&contents)
	return contents.Bytes(), err
}

func (r Run) comments() []string {
	comments := []string{benchmarkComment + r.Name, operationsComment + strconv.Itoa(r.Operations)}
	if r.Package != "" {
		comments = append(comments, packageComment+r.Package)
	}
	if r.Revision != "" {
		comments = append(comments, revisionComment+r.Revision)
	}
	for _, unit := range slices.Sorted(maps.Keys(r.Reported)) {
		comments = append(comments, reportedComment+strconv.FormatFloat(r.Reported[unit], 'f', -1, 64)+" "+unit)
	}
	if r.Most > 0 {
		comments = append(comments, fmt.Sprint(rangeComment, r.Least, r.Most))
	}
	return comments
}

// readComments skips what it cannot read, since any program may write comments.
func (p *Profile) readComments() {
	p.Reported = map[string]float64{}
	for _, comment := range p.data.Comments {
		key, text, _ := strings.Cut(comment, ": ")
		switch key + ": " {
		case benchmarkComment:
			p.Name = text
		case packageComment:
			p.Package = text
		case revisionComment:
			p.Revision = text
		case operationsComment:
			count, _ := strconv.Atoi(text)
			p.Operations = max(count, 0)
		case reportedComment:
			number, unit, _ := strings.Cut(text, " ")
			if value, err := strconv.ParseFloat(number, 64); err == nil {
				p.Reported[unit] = value
			}
		case rangeComment:
			var least, most float64
			if _, err := fmt.Sscan(text, &least, &most); err == nil && least <= most {
				p.Least, p.Most = least, most
			}
		case sourceComment:
			var e excerpt
			if err := json.Unmarshal([]byte(text), &e); err == nil {
				p.excerpts[e.place] = e
			}
		}
	}
}
