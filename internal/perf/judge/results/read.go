package results

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"
)

// Read reads the output of go test -bench: plain, -v or -json, with any log noise
// around it. Results that differ only in the ignored keys are pooled. It is an
// error for the text to have no results, failures or notes.
func Read(text io.Reader, name string, ignoredKeys ...string) (*File, error) {
	transcripts, err := transcribe(text, name)
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, declared: map[unitProperty]string{}}
	c := collector{file: f, ignoredKeys: ignoredKeys, known: map[identity]*Benchmark{}}
	for _, t := range transcripts {
		if err := c.collect(t); err != nil {
			return nil, err
		}
	}
	if len(f.Benchmarks) == 0 && len(f.Failures) == 0 && len(f.Notes) == 0 {
		return nil, fmt.Errorf("%s has %w, which are lines such as: BenchmarkName-2  100  1234 ns/op", name, ErrNoResults)
	}
	slices.SortStableFunc(f.Failures, func(a, b Failure) int { return a.Line - b.Line })
	for i := range f.Failures {
		f.Failures[i].File = name
	}
	separateSuffixes(f.Benchmarks, transcripts[0].procs)
	return f, nil
}

// An identity tells a file's benchmarks apart.
type identity struct {
	ID
	config Config
}

// A collector files the results of transcripts under their benchmarks.
type collector struct {
	file        *File
	ignoredKeys []string
	known       map[identity]*Benchmark

	// The last result's configuration, which the next one usually shares.
	settings []Setting
	config   Config
}

func (c *collector) collect(t *transcript) error {
	first := len(c.file.Benchmarks)
	c.file.Failures = append(c.file.Failures, t.failures...)
	c.file.Notes = append(c.file.Notes, t.notes...)
	reader := benchfmt.NewReader(&t.clean, c.file.Name)
	for reader.Scan() {
		_, position := reader.Result().Pos()
		line := t.lineOf[position-1]
		switch record := reader.Result().(type) {
		case *benchfmt.Result:
			c.add(record, line)
		case *benchfmt.UnitMetadata:
			c.file.declared[unitProperty{record.Unit, record.Key}] = record.Value
		case *benchfmt.SyntaxError:
			c.file.Warnings = append(c.file.Warnings, fmt.Sprintf("%s:%d: %s", c.file.Name, line, record.Msg))
		}
	}
	for _, b := range c.file.Benchmarks[first:] {
		b.Method = t.methods[b.ID()]
	}
	return reader.Err()
}

func (c *collector) add(r *benchfmt.Result, line int) {
	id := identity{ID{strings.TrimSpace(r.GetConfig("pkg")), r.Name.String()}, c.configOf(r)}
	b := c.known[id]
	if b == nil {
		b = &Benchmark{File: c.file, Config: id.config, Package: id.Package, Name: id.Name, Samples: map[string][]float64{}}
		c.known[id] = b
		c.file.Benchmarks = append(c.file.Benchmarks, b)
	}
	if len(r.Values) == 1 && r.Values[0].Unit == Statements {
		b.CountLines = append(b.CountLines, line)
	} else {
		b.Lines = append(b.Lines, line)
	}
	for _, v := range r.Values {
		value, unit := asPrinted(v)
		switch {
		case unit == Time && !(0 <= value && value < math.Inf(1)):
			reason := fmt.Sprintf("%v ns/op is not a time", value)
			c.file.Failures = append(c.file.Failures, Failure{Package: id.Package, Name: id.Name, Line: line, Reason: reason})
		case math.IsNaN(value) || math.IsInf(value, 0):
			c.file.Warnings = append(c.file.Warnings, fmt.Sprintf("%s:%d: left out %v %s", c.file.Name, line, value, unit))
		case len(b.Samples[unit]) < len(b.LinesOf(unit)): // a unit counts once a line
			if b.Samples[unit] == nil {
				b.Units = append(b.Units, unit)
			}
			b.Samples[unit] = append(b.Samples[unit], value)
		}
	}
}

func (c *collector) configOf(r *benchfmt.Result) Config {
	unchanged := slices.EqualFunc(c.settings, r.Config, func(s Setting, line benchfmt.Config) bool {
		return s.Key == line.Key && s.Value == string(line.Value)
	})
	if unchanged {
		return c.config
	}
	c.settings = c.settings[:0]
	for _, line := range r.Config {
		c.settings = append(c.settings, Setting{line.Key, string(line.Value)})
	}
	c.config = NewConfig(c.settings...).Only(func(key string) bool { return key != "pkg" && !slices.Contains(c.ignoredKeys, key) })
	return c.config
}

// asPrinted undoes benchfmt's change of units, and gives every time per operation in ns.
func asPrinted(v benchfmt.Value) (value float64, unit string) {
	switch {
	case v.OrigUnit != "":
		return v.OrigValue, v.OrigUnit
	case v.Unit == "sec/op":
		return v.Value * 1e9, Time
	}
	return v.Value, v.Unit
}

func tidy(unit string) string {
	_, unit = benchunit.Tidy(1, unit)
	return unit
}
