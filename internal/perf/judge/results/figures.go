package results

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// TrailingFigures returns the count of iterations and the measurements with which
// a line ends, or "". Whatever a benchmark printed may stand before them. To be told
// from such output they need go test's tab after the count, or else a time and the whole line.
func TrailingFigures(line string) string {
	if !strings.Contains(line, Time) && !strings.Contains(line, "\t") {
		return ""
	}
	fields := strings.Fields(line)
	first := len(fields) // of the measurements
	for first >= 3 && isNumber(fields[first-2]) && !isNumber(fields[first-1]) {
		first -= 2
		if isCount(fields[first-1]) && fields[first+1] == Time {
			break
		}
	}
	if first == len(fields) {
		return ""
	}
	// A count of eight digits has no padding to part it from earlier output.
	word := fields[first-1]
	count := word[len(strings.TrimRightFunc(word, unicode.IsDigit)):]
	glued := count != word
	hasTab := strings.Contains(line, count+"\t")
	switch {
	case !isCount(count), glued && (!hasTab || len(count) < 8):
		return ""
	case !hasTab && (first > 1 || !slices.Contains(fields[first:], Time)):
		return ""
	}
	return count + " " + strings.Join(fields[first:], " ")
}

// areFigures reports whether the fields are a count and then values with their units.
func areFigures(fields []string) bool {
	if len(fields) < 3 || len(fields)%2 == 0 || !isCount(fields[0]) {
		return false
	}
	for i := 1; i < len(fields); i += 2 {
		if !isNumber(fields[i]) || isNumber(fields[i+1]) {
			return false
		}
	}
	return true
}

func isCount(word string) bool {
	count, err := strconv.Atoi(word)
	return err == nil && count >= 0
}

func isNumber(word string) bool {
	if !strings.Contains("0123456789+-.NI", word[:1]) { // most units, without the cost of an error
		return false
	}
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}

// A Sample is the figures of one result.
type Sample struct {
	Iterations int
	Values     []Value
}

// A Value is a measurement, with its unit spelled as go test prints it.
type Value struct {
	Value float64
	Unit  string
}

// Value returns the sample's value in a unit.
func (s Sample) Value(unit string) (value float64, found bool) {
	for _, v := range s.Values {
		if v.Unit == unit {
			return v.Value, true
		}
	}
	return 0, false
}
