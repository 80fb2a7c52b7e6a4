package results

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// The keys by which the lab records how samples were taken.
const (
	// PairingKey has the same value in two files whose k-th samples were taken together.
	PairingKey = "pairing"
	// LayoutsKey is the number of builds that took turns: sample k came from build k mod that.
	LayoutsKey = "layouts"
)

// A Config is the "key: value" lines in force for a result, but for pkg.
// Two are equal if they have the same settings, in any order.
type Config struct {
	lines string // sorted, each "key: value\n"
}

// A Setting is one line of a configuration.
type Setting struct{ Key, Value string }

// NewConfig returns the configuration with the given settings.
func NewConfig(settings ...Setting) Config {
	lines := make([]string, len(settings))
	for i, s := range settings {
		lines[i] = s.Key + ": " + s.Value + "\n"
	}
	slices.Sort(lines)
	return Config{strings.Join(lines, "")}
}

// All yields each key and its value, sorted by key.
func (c Config) All() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for line := range strings.Lines(c.lines) {
			key, value, _ := strings.Cut(line[:len(line)-1], ": ")
			if !yield(key, value) {
				return
			}
		}
	}
}

// Get returns a key's value, or "".
func (c Config) Get(key string) string {
	for k, value := range c.All() {
		if k == key {
			return value
		}
	}
	return ""
}

// Only returns the settings whose keys are kept.
func (c Config) Only(keep func(key string) bool) Config {
	var kept []Setting
	for key, value := range c.All() {
		if keep(key) {
			kept = append(kept, Setting{key, value})
		}
	}
	return NewConfig(kept...)
}

// String returns the settings on one line.
func (c Config) String() string {
	return strings.ReplaceAll(strings.TrimSuffix(c.lines, "\n"), "\n", ", ")
}

// Machine describes the processor and the system.
func (c Config) Machine() string {
	machine := strings.Trim(c.Get("cpu")+", "+c.Get("goos")+"/"+c.Get("goarch"), ", /")
	if machine == "" {
		return "an unnamed machine"
	}
	return machine
}

// Layouts returns the value of [LayoutsKey], or 0.
func (c Config) Layouts() int {
	layouts, _ := strconv.Atoi(c.Get(LayoutsKey))
	return max(layouts, 0)
}
