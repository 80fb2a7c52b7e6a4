// Package units formats measurements for people.
package units

import (
	"math"
	"strconv"
)

// Number gives about three significant digits, and no exponent.
func Number(value float64) string {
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

func scaled(value, step float64, suffixes ...string) string {
	for len(suffixes) > 1 && math.Abs(value) >= step-0.5 {
		value, suffixes = value/step, suffixes[1:]
	}
	return Number(value) + suffixes[0]
}
