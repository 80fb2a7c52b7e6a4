package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// A Glossary has the words of one package's benchmark names.
type Glossary struct {
	Package string
	// PlainKeys are the keys whose values speak for themselves: with "shape", shape=star is written as "star".
	PlainKeys []string
	// Meanings explains parts of names, such as "phase=solve", and units.
	Meanings map[string]string
}

// keyWords is what a reader calls a key.
func keyWords(key string) string {
	switch key {
	case "":
		return "size"
	case "n":
		return "N"
	case rank.ProcsKey:
		return "GOMAXPROCS"
	case rank.SourceKey:
		return "file"
	}
	return key
}

// phrase writes parts in plain words, such as "tunnel, N = 100".
func (g Glossary) phrase(parts ...rank.Part) string {
	words := make([]string, len(parts))
	for i, part := range parts {
		words[i] = keyWords(part.Key) + " = " + part.Value
		if part.Key == "" || part.Key == rank.SourceKey || slices.Contains(g.PlainKeys, part.Key) {
			words[i] = part.Value
		}
	}
	return strings.Join(words, ", ")
}

// tooFewRounds stands in for an interval that the samples are too few to give.
const tooFewRounds = "too few rounds"

func interval(e verdict.Estimate, format func(float64) string) string {
	if e.Interval == nil {
		return ""
	}
	return "[" + format(e.Interval.Low) + ", " + format(e.Interval.High) + "]"
}

// margin gives an interval in short, as its longer side.
func margin(e verdict.Estimate) string {
	if e.Interval == nil || e.Value <= 0 || e.Interval.Low == e.Interval.High {
		return ""
	}
	share := max(e.Interval.High/e.Value-1, 1-e.Interval.Low/e.Value)
	if share < 0.0095 {
		return fmt.Sprintf("±%.1f%%", 100*share)
	}
	return fmt.Sprintf("±%.0f%%", 100*share)
}

// inFull gives a value and its interval as a tip says them.
func inFull(e verdict.Estimate, unit string) string {
	text := units.Labelled(e.Value, unit)
	if e.Interval == nil || e.Interval.Low == e.Interval.High {
		return text
	}
	return fmt.Sprintf("%s (95%% interval %s to %s)", text, units.Value(e.Interval.Low, unit), units.Value(e.Interval.High, unit))
}

func formatOf(unit string) func(float64) string {
	return func(value float64) string { return units.Value(value, unit) }
}

// sampleList gives samples as they stand in the results.
func sampleList(samples []float64, unit string) string {
	if len(samples) == 0 {
		return ""
	}
	words := make([]string, len(samples))
	for i, sample := range samples {
		words[i] = strconv.FormatFloat(sample, 'g', 12, 64)
	}
	return strings.Join(words, ", ") + " " + unit
}

func ratioRange(low, high float64) string {
	if units.Ratio(low) == units.Ratio(high) {
		return units.Ratio(low)
	}
	return units.Ratio(low) + " to " + units.Ratio(high)
}

// counted gives "1 row" or "2 rows".
func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}

// maxListed is how many names a sentence has before it counts the rest.
const maxListed = 6

// joinedWithAnd gives "a, b and c".
func joinedWithAnd(words []string) string { return joined(words, "and") }

func joined(words []string, conjunction string) string {
	if len(words) > maxListed {
		return fmt.Sprintf("%s %s %d more", strings.Join(words[:maxListed-1], ", "), conjunction, len(words)-maxListed+1)
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// slugs makes distinct names for links and files, such as jelly-solve-random.
type slugs map[string]int

func (used slugs) of(words ...string) string {
	isGap := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	}
	const longest = 200 // file systems allow 255 bytes
	stem := strings.Join(strings.FieldsFunc(strings.ToLower(strings.Join(words, " ")), isGap), "-")
	stem = stem[:min(len(stem), longest)]
	if stem == "" {
		stem = "benchmark"
	}
	slug := stem
	for used[slug] > 0 {
		used[stem]++
		slug = stem + "-" + strconv.Itoa(used[stem])
	}
	used[slug] = 1
	return slug
}

// unitWords is what a reader calls a unit.
func unitWords(unit string) string {
	if words, known := plainUnits[unit]; known {
		return words
	}
	return unit
}

var plainUnits = map[string]string{"ns/op": "time", "peak-B": "peak memory"}

// describeMethods takes the names of the benchmarks that were measured in each way.
func describeMethods(methods ordered.Map[string, []string], join func(names []string) string) (lines []string) {
	for _, method := range methods.Keys {
		names := join(slices.Compact(methods.Get(method)))
		if len(methods.Keys) == 1 {
			names = "each benchmark"
		}
		if method != "" {
			lines = append(lines, "Measured "+names+": "+method)
		}
	}
	return lines
}
