// Package results reads the output of any project's go test -bench.
package results

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Time is the unit of the figures that are compared.
const Time = "sec/op"

// A Setup is the machine and build that results came from. Samples from different
// setups are never pooled.
type Setup struct {
	OS     string `json:"goos,omitempty"`
	Arch   string `json:"goarch,omitempty"`
	CPU    string `json:"cpu,omitempty"`
	Go     string `json:"go,omitempty"`
	Commit string `json:"commit,omitempty"`
	Tags   string `json:"tags,omitempty"`
	PGO    string `json:"pgo,omitempty"`
	Seed   string `json:"seed,omitempty"`
}

// Machine describes the part of the setup that is not the build.
func (s Setup) Machine() string {
	if machine := strings.Trim(s.CPU+", "+s.OS+"/"+s.Arch, ", /"); machine != "" {
		return machine
	}
	return "an unnamed machine"
}

func (s Setup) String() string {
	text := s.Machine()
	for _, part := range [][2]string{{"", s.Go}, {"commit ", s.Commit}, {"tags ", s.Tags}, {"pgo ", s.PGO}, {"seed ", s.Seed}} {
		if part[1] != "" {
			text += ", " + part[0] + part[1]
		}
	}
	return text
}

// A Key tells benchmarks apart.
type Key struct {
	Setup   Setup
	Package string
	// Name has neither "Benchmark" nor the GOMAXPROCS suffix, which is in Suffix.
	Name, Suffix string
}

// A Benchmark is all the samples of one key.
type Benchmark struct {
	Key
	// Samples holds the values for each unit, in the order that they were taken.
	Samples map[string][]float64
	// Places says where each time stood among all the results read.
	Places []Place
}

// A Place is a result's file and line.
type Place struct{ File, Line int }

// A Set is the benchmarks of some files, in the order first seen.
type Set struct {
	Benchmarks []*Benchmark
	Warnings   []string

	byKey map[Key]*Benchmark
	files int
}

// logNoise is colour codes, and what CI systems put before each line.
var logNoise = regexp.MustCompile(`\x1b\[[0-9;]*m|(?m)^\d{4}-\d\d-\d\dT[\d:.]+Z `)

// Add reads a file. It is an error for it to have no benchmarks.
func (s *Set) Add(contents []byte, file string) error {
	fallback := transform.Transformer(transform.Nop)
	if len(contents) > 1 && contents[0] != 0 && contents[1] == 0 {
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	contents, _, err := transform.Bytes(unicode.BOMOverride(fallback), contents)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	var text bytes.Buffer
	contents = bytes.ReplaceAll(bytes.ReplaceAll(logNoise.ReplaceAll(contents, nil), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for line := range bytes.Lines(contents) {
		if len(line) > 1<<15 { // too long for benchfmt, and no result
			line = []byte("\n")
		} else if bytes.HasPrefix(line, []byte("--- FAIL")) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s reports a failure: %s", file, bytes.TrimSpace(line)))
		}
		text.Write(line)
	}

	s.files++
	reader, found := benchfmt.NewReader(&text, file), false
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.Result:
			found = s.addResult(record) || found
		case *benchfmt.SyntaxError:
			s.Warnings = append(s.Warnings, "skipped a line that is not a whole result: "+record.Error())
		}
	}
	if err := reader.Err(); err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("%s has no benchmark results, which are lines such as: BenchmarkName-2  100  1234 ns/op", file)
	}
	return nil
}

func (s *Set) addResult(r *benchfmt.Result) bool {
	file, line := r.Pos()
	if seconds, _ := r.Value(Time); !(seconds > 0) || math.IsInf(seconds, 0) {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s:%d: skipped a result with no positive time", file, line))
		return false
	}
	config := func(key string) string { return strings.TrimSpace(r.GetConfig(key)) }
	key := Key{
		Setup:   Setup{config("goos"), config("goarch"), config("cpu"), config("go"), config("commit"), config("tags"), config("pgo"), config("seed")},
		Package: config("pkg"), Name: r.Name.String(),
	}
	if _, parts := r.Name.Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
		key.Suffix = string(parts[len(parts)-1])
		key.Name = strings.TrimSuffix(key.Name, key.Suffix)
	}
	b := s.byKey[key]
	if b == nil {
		if b = (&Benchmark{Key: key, Samples: map[string][]float64{}}); s.byKey == nil {
			s.byKey = map[Key]*Benchmark{}
		}
		s.byKey[key], s.Benchmarks = b, append(s.Benchmarks, b)
	}
	for _, value := range r.Values {
		if !math.IsNaN(value.Value) && !math.IsInf(value.Value, 0) && (value.Unit != Time || len(b.Samples[Time]) == len(b.Places)) {
			b.Samples[value.Unit] = append(b.Samples[value.Unit], value.Value)
		}
	}
	b.Places = append(b.Places, Place{s.files, line})
	return true
}

// Setups returns the different setups, in the order first seen.
func (s *Set) Setups() (setups []Setup) {
	for _, b := range s.Benchmarks {
		if !slices.Contains(setups, b.Setup) {
			setups = append(setups, b.Setup)
		}
	}
	return setups
}
