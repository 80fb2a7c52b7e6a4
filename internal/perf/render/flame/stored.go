package flame

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A stored profile is plain pprof, with the rest in comments that have these prefixes.
// pprof's own tools hide a comment that starts with "#".
const (
	benchmarkComment  = "benchmark: "
	packageComment    = "package: "
	revisionComment   = "revision: "
	operationsComment = "operations: "
	reportedComment   = "reported: " // a value and its unit
	rangeComment      = "range: "    // Least and Most
	sourceComment     = "#source: "  // an excerpt as JSON, in format versions 2 and 3
)

// Captured returns a profile that was just taken, with its source. The go command
// looks for that from the folder dir.
func Captured(ctx context.Context, c *profiling.Capture, dir string) Profile {
	return newProfile(c.Data, c.Run).WithSource(ctx, dir)
}

// SourceSuffix is added to a profile's name for the file beside it that holds its source.
// People share a .pprof file, and nobody expects code in it.
const SourceSuffix = ".source.json"

// storedSource is the contents of that file.
type storedSource struct {
	// Profile is the checksum of the profile, in case another takes its name.
	Profile  uint32    `json:"profile"`
	Excerpts []excerpt `json:"excerpts"`
}

// A Folder is where profiles are stored.
type Folder interface {
	Write(file string, contents []byte) error
}

// Save stores the profile, and its source beside it. Neither holds a path of this machine.
func (p Profile) Save(out Folder, file string) error {
	contents, err := p.encode()
	if err == nil {
		err = out.Write(file, contents)
	}
	if err != nil || len(p.excerpts) == 0 {
		return err
	}
	byPlace := func(a, b excerpt) int { return comparePlaces(a.place, b.place) }
	source, err := json.Marshal(storedSource{crc32.ChecksumIEEE(contents), slices.SortedFunc(maps.Values(p.excerpts), byPlace)})
	if err != nil {
		return err
	}
	return out.Write(file+SourceSuffix, source)
}

// ReadFile is [Read] for a profile that may have been saved with its source.
func ReadFile(path string) (Profile, error) {
	file, err := os.Open(path)
	if err != nil {
		return Profile{}, err
	}
	defer file.Close()
	checksum := crc32.NewIEEE()
	p, err := Read(io.TeeReader(file, checksum), path)
	if err != nil {
		return p, err
	}
	var source storedSource
	contents, _ := os.ReadFile(path + SourceSuffix) // a profile stands without it
	if json.Unmarshal(contents, &source) == nil && source.Profile == checksum.Sum32() {
		for _, e := range source.Excerpts {
			p.excerpts[e.place] = e
		}
	}
	return p, nil
}

func (p Profile) encode() ([]byte, error) {
	data := p.data.Copy()
	portable := portableFiles(data)
	for _, function := range data.Function {
		function.Filename = portable[function.Filename]
	}
	for _, mapping := range data.Mapping {
		mapping.File = baseName(mapping.File)
	}
	data.Comments = comments(p.Run)
	var contents bytes.Buffer
	err := data.Write(&contents)
	return contents.Bytes(), err
}

func comments(r profiling.Run) []string {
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
