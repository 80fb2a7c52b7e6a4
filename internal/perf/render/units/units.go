// Package units formats measurements for people.
package units

import (
	"math"
	"strconv"
	"strings"
)

// Number gives about three significant digits, with an exponent only for the tiny and the huge.
func Number(value float64) string {
	if size := math.Abs(value); size >= 1e15 || size > 0 && size < 1e-4 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	decimals := 0
	if size := math.Abs(value); size > 0 && size < 99.95 {
		decimals = min(2-int(math.Floor(math.Log10(size*1.0005))), 6)
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Seconds formats a time.
func Seconds(seconds float64) string { return scaled(seconds*1e9, 1000, " ns", " µs", " ms", " s") }

// Bytes formats an amount of memory.
func Bytes(bytes float64) string {
	if math.Abs(bytes) < 1024 {
		return strconv.FormatFloat(math.Round(bytes), 'f', 0, 64) + " B"
	}
	return scaled(bytes, 1024, " B", " KiB", " MiB", " GiB")
}

// Ratio formats a factor.
func Ratio(ratio float64) string { return Number(ratio) + "×" }

// IsTime reports whether a unit of go test, such as ns/op or p99-ns, counts nanoseconds.
func IsTime(unit string) bool {
	return unit == "ns/op" || unit == "ns" || strings.HasSuffix(unit, "-ns")
}

// IsMemory reports whether a unit of go test, such as B/op or peak-B, counts bytes.
func IsMemory(unit string) bool {
	return unit == "B/op" || unit == "B" || strings.HasSuffix(unit, "-B")
}

// Value formats a value in a unit of go test, for a place where that unit is named.
func Value(value float64, unit string) string {
	switch {
	case IsTime(unit):
		return Seconds(value / 1e9)
	case IsMemory(unit):
		return Bytes(value)
	case value == math.Trunc(value) && math.Abs(value) < 1e15:
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return Number(value)
}

// Labelled is [Value] with the unit after it, unless it is a time or an amount of memory.
func Labelled(value float64, unit string) string {
	if IsTime(unit) || IsMemory(unit) {
		return Value(value, unit)
	}
	return Value(value, unit) + " " + unit
}

// Change formats a fraction as a signed percentage.
func Change(fraction float64) string {
	percent := 100 * fraction
	text := strconv.FormatFloat(math.Abs(percent), 'f', 1, 64)
	if math.Abs(percent) >= 99.95 {
		text = Number(math.Abs(percent))
	}
	switch {
	case text == "0.0":
		return "0.0%"
	case percent < 0:
		return "-" + text + "%"
	}
	return "+" + text + "%"
}

func scaled(value, step float64, suffixes ...string) string {
	for len(suffixes) > 1 && math.Abs(value) >= step-0.5 {
		value, suffixes = value/step, suffixes[1:]
	}
	return Number(value) + suffixes[0]
}
